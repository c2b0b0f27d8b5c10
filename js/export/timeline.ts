// Where a report's parts lie in time, for the exporters that draw them.
import type { SavedReport } from '../common/saved.js';
import type { Interval, Phase } from '../generated/report.js';

export interface Stretch extends Interval {
  name: Phase;
}

/** Each phase was rounded, so one that is shorter may be no time at all. */
const SHORTEST_MS = 0.5;

export const endOf = ({ atMs, durationMs }: Interval): number => atMs + durationMs;

const total = (parts: { durationMs: number }[]): number =>
  parts.reduce((sum, { durationMs }) => sum + durationMs, 0);

/** A report with no role is counted as a reply, as it is in the statistics. */
export const isReply = ({ turn }: SavedReport): boolean => (turn?.role ?? 'reply') === 'reply';

export const precedesRequest = ({ name }: Stretch): boolean => name === 'page' || name === 'earlier-requests';

/** When the user had the whole answer, or else when the request ended. */
export const finishOf = ({ timing }: SavedReport): number =>
  Math.max(timing.lastVisibleMs ?? 0, timing.endMs ?? timing.lastOutputMs ?? 0);

/**
 * The phases in the order in which they happened. A report gives each phase's sum, but a tool that runs in the
 * middle of an answer cuts `streaming` in two, and is followed by a second stretch of `server`.
 */
export function stretchesOf({ timing, diagnosis: { phases } }: SavedReport): Stretch[] {
  let atMs = timing.userActionMs ?? 0;
  const lastMs = atMs + total(phases);
  const within = (name: Phase, intervals: Interval[] = []): Stretch[] =>
    intervals
      .filter((wait) => wait.atMs < lastMs)
      .map((wait) => ({ name, atMs: wait.atMs, durationMs: Math.min(wait.durationMs, lastMs - wait.atMs) }));
  const modelWaits = within('server', timing.modelWaits);
  const waits = [...within('tool', timing.toolWaits), ...modelWaits].sort((a, b) => a.atMs - b.atMs);

  const stretches = [...waits];
  let next = 0;
  for (const { name, durationMs } of phases.filter(({ name }) => name !== 'tool')) {
    let leftMs = name === 'server' ? durationMs - total(modelWaits) : durationMs;
    for (let wait; (wait = waits[next]) && wait.atMs < atMs + leftMs; next++) {
      stretches.push({ name, atMs, durationMs: wait.atMs - atMs });
      leftMs -= wait.atMs - atMs;
      atMs = endOf(wait);
    }
    stretches.push({ name, atMs, durationMs: leftMs });
    atMs += leftMs;
  }
  return stretches.filter(({ durationMs }) => durationMs >= SHORTEST_MS).sort((a, b) => a.atMs - b.atMs);
}
