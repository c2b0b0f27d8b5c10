import * as wasm from '../../build/wasm/sim.js';
import type { Trace } from '../generated/report.js';
import type { RevealFigures } from '../generated/sim.js';
import { readChoice } from './fields.js';
import { type Sample, type TextOptions, loadScript, readTextOptions } from './script.js';
import { type Source, readSource, tagged } from './sources.js';
import { Steps } from './steps.js';

export const reveals = ['as-it-comes', 'smoothed', 'by-sentence', 'when-complete'] as const;
export type Reveal = (typeof reveals)[number];

export interface Moment {
  stage: 'waiting' | 'reasoning' | 'tool' | 'answering' | 'ended';
  /** `answer.slice(0, answerLength)` is on show. */
  answerLength: number;
  reasoningLength: number;
  answerTokens: number;
}

/** A whole run, worked out ahead, to play, pause and scrub. */
export interface Timeline {
  answer: string;
  reasoning: string;
  answerTokens: number;
  reasoningTokens: number;
  /** `null` for the caller's own text. */
  sample: Sample | null;
  trace: Trace;
  endMs: number;
  views: Record<Reveal, RevealFigures>;
  at(atMs: number, reveal?: Reveal): Moment;
  /** When the answer on show grows, and to how many tokens. */
  steps(reveal?: Reveal): [atMs: number, tokens: number][];
}

export async function timeline(source: Source, options: TextOptions = {}): Promise<Timeline> {
  const played = tagged(readSource(source));
  const textOptions = readTextOptions(options);
  const script = await loadScript(textOptions);
  const run = new wasm.Timeline(played, script);
  const [answer, reasoning, trace] = [run.text('answer'), run.text('reasoning'), run.trace() as Trace];
  const reasoned = new Steps(run.arrivals('reasoning'));
  const shown = {} as Record<Reveal, Steps>;
  const views = {} as Timeline['views'];
  for (const reveal of reveals) {
    const [steps, figures] = run.view(reveal) as [Float64Array, RevealFigures];
    [shown[reveal], views[reveal]] = [new Steps(steps), figures];
  }
  run.free();
  const arrived = shown['as-it-comes'];
  const stepsOf = (reveal: Reveal) => shown[readChoice(reveal, 'reveal', reveals)];

  function stageAt(atMs: number, reveal: Reveal): Moment['stage'] {
    if (atMs >= views[reveal].totalMs) return 'ended';
    if (trace.toolWaits.some((wait) => atMs >= wait.atMs && atMs < wait.atMs + wait.durationMs))
      return 'tool';
    if (arrived.indexAt(atMs) >= 0) return 'answering';
    return reasoned.indexAt(atMs) >= 0 ? 'reasoning' : 'waiting';
  }

  return {
    answer,
    reasoning,
    answerTokens: arrived.get(arrived.count - 1).tokens,
    reasoningTokens: reasoned.get(reasoned.count - 1).tokens,
    sample: script.isSample ? (textOptions.sample ?? null) : null,
    trace,
    endMs: trace.endMs ?? 0,
    views,
    at(atMs, reveal = 'as-it-comes') {
      const steps = stepsOf(reveal);
      const { length, tokens } = steps.get(steps.indexAt(atMs));
      const reasoningLength = reasoned.get(reasoned.indexAt(atMs)).length;
      return { stage: stageAt(atMs, reveal), answerLength: length, reasoningLength, answerTokens: tokens };
    },
    steps(reveal = 'as-it-comes') {
      const steps = stepsOf(reveal);
      return Array.from({ length: steps.count }, (_, index) => [
        steps.get(index).atMs,
        steps.get(index).tokens,
      ]);
    },
  };
}
