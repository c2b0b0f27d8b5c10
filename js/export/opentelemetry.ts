import type { SavedReport } from '../common/saved.js';
import type { ProviderTokens } from '../generated/report.js';
import { type Attributes, commonAttributes, errorAttributes } from './attributes.js';
import { type Meter, createInstruments } from './instruments.js';
import { watchLeaving } from './leaving.js';

export type { Meter };

export interface OpenTelemetryOptions {
  /** `gen_ai.provider.name`, where the host and the stream's format do not tell it. */
  provider?: string;
  /** The labels that become attributes. Name only those with few values: never a trace id. */
  labels?: readonly string[];
  /** Called when the page is hidden or closing with something recorded: `() => provider.forceFlush()`. */
  flush?: () => unknown;
  includeSimulated?: boolean;
}

// The SDK hashes the attributes for each value, so a long stream's gaps would otherwise make a long task.
const GAPS_A_TASK = 1000;

/** The times between chunks, without those in which a tool ran. A merged trace no longer has them. */
function chunkGaps({ trace, limits }: SavedReport): number[] {
  if (!trace || limits.includes('trace')) return [];
  const times = [...new Set(trace.chunks.map(([atMs]) => atMs))];
  const waitMiddles = trace.toolWaits.map(({ atMs, durationMs }) => atMs + durationMs / 2);
  return times.slice(1).flatMap((end, index) => {
    const start = times[index] as number;
    return waitMiddles.some((middle) => start < middle && middle < end) ? [] : [end - start];
  });
}

/** The conventions count cached tokens as input and reasoning as output. Some providers keep them apart. */
function wholeUsage({ tokens: { provider }, request: { format } }: SavedReport): ProviderTokens | null {
  if (!provider) return null;
  const { input, cachedInput, output, reasoning } = provider;
  const cachedApart = format === 'anthropic' || format === 'bedrock' ? (cachedInput ?? 0) : 0;
  const reasoningApart = format === 'gemini' ? (reasoning ?? 0) : 0;
  return {
    ...provider,
    input: input === null ? null : input + cachedApart,
    output: output === null ? reasoningApart || null : output + reasoningApart,
  };
}

/** Records each report into your own Meter. Pass the result as `onReport`. */
export function toOpenTelemetry(
  meter: Meter,
  options: OpenTelemetryOptions = {},
): (report: SavedReport) => void {
  if (typeof meter?.createHistogram !== 'function') {
    throw new TypeError(
      "streamgauge: toOpenTelemetry needs a Meter, such as provider.getMeter('streamgauge')",
    );
  }
  const record = createInstruments(meter);
  const waitingGaps: [gapMs: number, Attributes][] = [];
  let unflushed = false;

  function recordGaps(most: number): void {
    for (const gap of waitingGaps.splice(0, most)) record.perChunk(...gap);
    if (waitingGaps.length > 0) setTimeout(() => recordGaps(GAPS_A_TASK));
  }

  function flush(): void {
    recordGaps(Infinity);
    if (!unflushed) return;
    unflushed = false;
    // A collector that is down must not show up as an error of the page.
    (async () => options.flush?.())().catch(() => undefined);
  }

  const cannotWait = watchLeaving(flush);

  return (report) => {
    if (report.simulated && !options.includeSimulated) return;
    const { timing, tokens, cadence, diagnosis } = report;
    const common = commonAttributes(report, options.provider);
    for (const name of options.labels ?? []) {
      if (Object.hasOwn(report.labels, name)) common[`streamgauge.label.${name}`] = `${report.labels[name]}`;
    }
    if (report.simulated) common['streamgauge.simulated'] = 'true';
    const ended = { ...common, ...errorAttributes(report) };

    // An abort is neither a whole response nor an error.
    if (report.outcome !== 'aborted') record.duration(timing.endMs, ended);
    record.firstChunk(timing.firstOutputMs, common);

    // The conventions want billable tokens, which only the provider knows. It does not say of which modality.
    const usage = wholeUsage(report);
    const anyModality = { ...common, 'gen_ai.token.modality': 'unknown' };
    record.inputTokens(usage?.input, common);
    record.outputTokens(usage?.output, common);
    record.inputUsage(usage?.input, anyModality);
    record.outputUsage(usage?.output, anyModality);
    record.cachedUsage(usage?.cachedInput, anyModality);
    record.reasoningUsage(usage?.reasoning || null, common);

    if (!report.page.hidden) {
      record.visibleLatency(timing.visibleLatencyMs, common);
      for (const { name, durationMs } of diagnosis.phases) {
        record.phase(durationMs, { ...common, 'streamgauge.phase': name });
      }
    }
    record.firstAnswer(timing.firstAnswerMs, common);
    record.readerWait(cadence.readerWaitMs, common);
    record.rate(report.speed.tokensPerSecond, { ...common, 'streamgauge.token.source': tokens.source });
    record.stalls(cadence.stalls.length, common);
    record.requests(1, {
      ...ended,
      'streamgauge.outcome': report.outcome,
      'streamgauge.delivery': diagnosis.delivery,
    });

    for (const gapMs of chunkGaps(report)) waitingGaps.push([gapMs, common]);
    unflushed = true;
    if (cannotWait(report)) flush();
    else recordGaps(GAPS_A_TASK);
  };
}
