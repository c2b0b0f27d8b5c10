// A stream as it came, as the user saw it, and as it could have been.
import type { Report, Trace } from 'streamgauge';
import { type Reveal, type Sample, type Timeline, type WhatIf, timeline, whatIf } from 'streamgauge/simulate';
import { formatMs } from 'streamgauge/views';
import type { Choice } from '../input/settings.js';
import type { Track } from '../simulate/playback.js';
import type { Stream } from './streams.js';

type Change = Exclude<WhatIf, 'ideal'>;

export const WHAT_IF: Choice<Change> = {
  label: 'What if',
  options: { 'no-buffering': 'No buffering', 'half-ttft': 'Half the TTFT', 'double-rate': 'Twice the rate' },
};

const CHANGES: Record<WhatIf, string> = {
  ideal: 'the same first and last token, evenly between',
  'no-buffering': 'an estimate: each burst is spread over the silence before it',
  'half-ttft': 'the same stream, begun in half the time',
  'double-rate': 'the same stream, with every gap after the first token halved',
};
const FRAME_MS = 17;
/** Reads that span less than this may all be one burst, and say little of the model's rate. */
const LONE_BURST_MS = 300;

const spanOf = ({ chunks }: Trace): number => (chunks.at(-1)?.[0] ?? 0) - (chunks[0]?.[0] ?? 0);

/** From the user's Send to the request. A report's first visible text includes it, and so the lanes do. */
export function leadOf(report?: Report): number {
  const { visibleLatencyMs, firstVisibleMs } = report?.timing ?? {};
  return visibleLatencyMs == null || firstVisibleMs == null
    ? 0
    : Math.max(visibleLatencyMs - firstVisibleMs, 0);
}

function delayed(trace: Trace, byMs: number): Trace {
  return {
    ...trace,
    headersMs: trace.headersMs === null ? null : trace.headersMs + byMs,
    endMs: trace.endMs === null ? null : trace.endMs + byMs,
    chunks: trace.chunks.map(([atMs, ...rest]) => [atMs + byMs, ...rest]),
    toolWaits: trace.toolWaits.map((wait) => ({ ...wait, atMs: wait.atMs + byMs })),
    painted: trace.painted.map(([atMs, tokens]) => [atMs + byMs, tokens]),
  };
}

/** A report knows more than its trace: which tokens were markup, and when a blocked page could not read. */
function asReported(run: Timeline, report: Report): Timeline {
  const { firstVisibleMs } = report.timing;
  const painted = {
    ...run.views['as-painted'],
    firstVisibleMs: firstVisibleMs === null ? null : firstVisibleMs + leadOf(report),
  };
  return { ...run, views: { ...run.views, 'as-painted': painted }, screen: () => report.screen };
}

/** A busy page reads in bursts too, and then no proxy is to blame. */
function wasBusy({ diagnosis }: Report): boolean {
  const isBusy = diagnosis.findings.some(
    ({ code, evidence }) => code === 'busy-main-thread' || evidence.thread === 'busy',
  );
  return isBusy || diagnosis.delivery === 'main-thread';
}

/** The title of the stream without its bursts. It names only a cause that the report found. */
function titleWithoutBursts(report?: Report): string {
  const isBuffered = report?.diagnosis.delivery === 'buffered';
  if (report && wasBusy(report)) return isBuffered ? 'No buffering, idle page' : 'With an idle page';
  return isBuffered ? WHAT_IF.options['no-buffering'] : 'No bursts';
}

function describeEstimate(run: Timeline, measured: Timeline, show: Reveal): string {
  if (spanOf(measured.trace) >= LONE_BURST_MS) return CHANGES['no-buffering'];
  const [best, worst] = [run, measured].map(({ views }) => formatMs(views[show].firstVisibleMs));
  return `an estimate of the best case: from one burst, the first text can lie between ${best} and ${worst}`;
}

function looksTheSame(a: Timeline, b: Timeline): boolean {
  const keepsUp = (one: Timeline, other: Timeline): boolean =>
    one.steps().every(([atMs, tokens]) => other.at(atMs + FRAME_MS).answerTokens >= tokens);
  return keepsUp(a, b) && keepsUp(b, a);
}

function whyUnchanged(change: WhatIf, measured: Timeline): string {
  const cameAtOnce = spanOf(measured.trace) <= 2 * FRAME_MS;
  if (measured.answerTokens === 0) return 'this stream has no answer text';
  if (change === 'half-ttft') return 'the first token came at once';
  if (change === 'no-buffering') return 'nothing held this stream back';
  if (cameAtOnce) return 'all the text came in one burst, which hides the model’s rate. Try “No buffering”';
  return change === 'ideal' ? 'the rate was constant already' : 'the answer came too fast to tell';
}

export async function lanesOf(
  { trace, report }: Stream,
  { whatif, show, text }: { whatif: Change; show: Reveal; text: Sample },
): Promise<Omit<Track, 'letter' | 'player'>[]> {
  const play = (played: Trace) => timeline(delayed(played, leadOf(report)), { sample: text });
  const measured = await play(trace);
  const isBusy = report !== undefined && wasBusy(report);
  const wasNotHeld = !isBusy && ['smooth', 'batched'].includes(report?.diagnosis.delivery ?? '');

  async function changed(change: WhatIf, title: string) {
    const isEstimate = change === 'no-buffering';
    const run = isEstimate && wasNotHeld ? measured : await play(await whatIf(trace, change));
    const isSame = looksTheSame(run, measured);
    const what = isEstimate ? describeEstimate(run, measured, show) : CHANGES[change];
    const subtitle = isSame ? `No change: ${whyUnchanged(change, measured)}.` : what;
    const note = isSame ? 'no change' : isEstimate ? 'estimate' : '';
    return { title, subtitle, note, timeline: run, reveal: show };
  }
  const arrived = {
    title: trace.simulated ? 'Simulated' : 'As measured',
    subtitle: isBusy
      ? 'each chunk when the page, which was busy, read it'
      : 'each chunk at the time that it came',
    timeline: measured,
    reveal: show,
  };
  const seen = {
    title: 'As the user saw it',
    subtitle: 'each frame in which the page showed more text',
    timeline: report ? asReported(measured, report) : measured,
    reveal: 'as-painted' as const,
  };
  return [
    arrived,
    ...(trace.painted.length > 0 ? [seen] : []),
    await changed('ideal', 'Constant rate'),
    await changed(whatif, whatif === 'no-buffering' ? titleWithoutBursts(report) : WHAT_IF.options[whatif]),
  ];
}
