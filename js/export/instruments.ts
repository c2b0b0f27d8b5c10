// Names, units and buckets: `gen_ai.*` as the OpenTelemetry GenAI conventions have them, `streamgauge.*` for the rest.
import type { Attributes } from './attributes.js';

interface InstrumentOptions {
  description?: string;
  unit?: string;
  advice?: { explicitBucketBoundaries?: number[] };
}

/** The part of `@opentelemetry/api`'s Meter that is used. */
export interface Meter {
  createHistogram(
    name: string,
    options?: InstrumentOptions,
  ): { record(value: number, attributes?: Attributes): void };
  createCounter(
    name: string,
    options?: InstrumentOptions,
  ): { add(value: number, attributes?: Attributes): void };
}

/** Records nothing for a value that is not known. */
type Instrument = (value: number | null | undefined, attributes: Attributes) => void;

const series = (first: number, factor: number) => Array.from({ length: 14 }, (_, at) => first * factor ** at);
const SECONDS = series(0.01, 2);
const TOKENS = series(1, 4);
// 0.3, 0.6 and 1 are the edges of the ratings.
const WAITS = [0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1, 1.5, 2, 3, 5, 10, 20, 40, 80];
const RATES = [5, 10, 15, 20, 30, 45, 60, 80, 100, 150, 200, 300, 500, 750, 1000, 2000, 3000, 5000];
// 0.1 and 0.25 are the thresholds of Cumulative Layout Shift.
const SHIFTS = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 1];

const INFERENCE = 'gen_ai.client.inference';

type Name =
  | 'duration'
  | 'firstChunk'
  | 'perChunk'
  | 'inputTokens'
  | 'outputTokens'
  | `${'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'reasoning'}Usage`
  | 'visibleLatency'
  | 'lastVisible'
  | 'total'
  | 'backendStep'
  | 'findings'
  | 'firstAnswer'
  | 'gaveUpAfter'
  | 'phase'
  | 'readerWait'
  | 'rate'
  | 'stalls'
  | 'requests'
  | `screen${'Lag' | 'Gap' | 'Rate'}`
  | 'longestFreeze'
  | 'flickers'
  | 'layoutShift'
  | 'inputDelay'
  | 'offscreen';

export type Instruments = Record<Name, Instrument>;

/** Times go in as milliseconds, and are recorded as seconds. */
export function createInstruments(meter: Meter): Instruments {
  function histogram(name: string, unit: string, buckets: number[], description: string): Instrument {
    const made = meter.createHistogram(name, {
      unit,
      description,
      advice: { explicitBucketBoundaries: buckets },
    });
    return (value, attributes) => {
      if (value != null) made.record(unit === 's' ? value / 1000 : value, attributes);
    };
  }

  function counter(name: string, unit: string, description: string): Instrument {
    const made = meter.createCounter(name, { unit, description });
    return (value, attributes) => {
      if (value != null) made.add(value, attributes);
    };
  }

  const time = (name: string, what: string) => histogram(`${INFERENCE}.${name}`, 's', SECONDS, what);
  const size = (name: string, what: string) =>
    histogram(`${INFERENCE}.operation.${name}`, '{token}', TOKENS, what);
  const usage = (name: string, what: string) => counter(`${INFERENCE}.usage.${name}`, '{token}', what);
  const wait = (name: string, what: string, buckets = WAITS) =>
    histogram(`streamgauge.${name}`, 's', buckets, what);

  return {
    duration: time('duration', 'From the request to the end of the response'),
    firstChunk: time('time_to_first_chunk', 'From the request to the first output'),
    perChunk: time('time_per_output_chunk', 'From one chunk of output to the next'),
    inputTokens: size('input_tokens', 'Input tokens of one request'),
    outputTokens: size('output_tokens', 'Output tokens of one request'),
    inputUsage: usage('input_tokens', 'Input tokens, cached ones included'),
    outputUsage: usage('output_tokens', 'Output tokens, reasoning included'),
    cacheReadUsage: usage('cache_read.input_tokens', 'Input tokens read from the cache'),
    cacheWriteUsage: usage('cache_write.input_tokens', 'Input tokens written to the cache'),
    reasoningUsage: usage('reasoning.output_tokens', 'Output tokens spent on reasoning'),
    visibleLatency: wait('visible_latency', "From the user's action to the first answer text on screen"),
    lastVisible: wait('time_to_last_visible', 'From the request to the end of the answer on screen'),
    total: wait('total_time', "From the user's action to the end of the answer on screen"),
    backendStep: wait('backend_step.duration', 'One step that the backend named', SECONDS),
    findings: counter('streamgauge.findings', '{reply}', 'Replies that had a finding'),
    gaveUpAfter: wait('gave_up_after', 'How long a user waited who stopped or left before any answer text'),
    firstAnswer: wait('time_to_first_answer', 'From the request to the first answer text'),
    phase: wait('phase.duration', 'One part of the time to the last visible text', SECONDS),
    readerWait: wait('reader_wait', 'Time in which a reader had nothing left to read', [0, ...WAITS]),
    rate: histogram(
      'streamgauge.output_rate',
      '{token}/s',
      RATES,
      'Per request, without the time to first token',
    ),
    stalls: counter('streamgauge.stalls', '{stall}', 'Long gaps in the output'),
    requests: counter('streamgauge.requests', '{request}', 'Requests, however they ended'),
    screenLag: wait('screen.lag', "An answer's median time from a token's arrival to its frame", SECONDS),
    screenGap: wait('screen.update_gap', "An answer's median time between frames with new text", SECONDS),
    screenRate: histogram('streamgauge.screen.output_rate', '{token}/s', RATES, 'Tokens shown a second'),
    longestFreeze: wait('screen.longest_freeze', "An answer's longest freeze, or 0", [0, ...WAITS]),
    flickers: counter(
      'streamgauge.screen.flickers',
      '{flicker}',
      'Times that shown text vanished and came back',
    ),
    layoutShift: histogram('streamgauge.screen.layout_shift', '1', SHIFTS, 'Layout shift during an answer'),
    inputDelay: wait('screen.input_delay', 'The longest wait from an input to the next frame', SECONDS),
    offscreen: wait('screen.offscreen', "Time in which an answer's newest text was out of view", [
      0,
      ...WAITS,
    ]),
  };
}
