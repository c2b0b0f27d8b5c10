// The phases of a wait, end to end. Its look is in `waterfall.css`, which the caller includes.
import type { Outcome, Phase, PhaseDuration, Report, ServerTimingEntry } from '../generated/report.js';
import { h } from './dom.js';
import { formatMs } from './format.js';
import { PHASES } from './wording.js';

/** A report's phase, or a step with a label of the caller's own. */
export type WaterfallStep = PhaseDuration | { name: string; label: string; durationMs: number };

/** A step of the backend's. It says how long it took and not when, so its bar starts with the server's. */
function backendRow({ name, durationMs }: ServerTimingEntry, start: string, length: string): HTMLElement {
  return h(
    'tr',
    { class: 'backend-step', 'data-step': name },
    h('th', { scope: 'row', title: `${name}: a step that the backend named` }, name),
    h('td', { class: 'track' }, h('span', { style: { '--start': start, '--length': length } })),
    h('td', {}, formatMs(durationMs)),
  );
}

/** One row for each step that took any time, with `dominant` in the accent colour, and `backend` under the server's. */
export function waterfall(
  steps: WaterfallStep[],
  dominant: string | null = null,
  backend: ServerTimingEntry[] = [],
): HTMLTableElement {
  const totalMs = steps.reduce((sum, step) => sum + step.durationMs, 0);
  const share = (ms: number) => `${(100 * ms) / totalMs}%`;
  let endMs = 0;
  const rows = steps
    .filter((step) => step.durationMs > 0)
    .flatMap((step) => {
      const { name, durationMs } = step;
      const term = PHASES[name as Phase] as (typeof PHASES)[Phase] | undefined;
      const bar = h('span', { style: { '--start': share(endMs), '--length': share(durationMs) } });
      const inside = (name === 'server' ? backend : []).map((each) =>
        backendRow(each, share(endMs), share(Math.min(each.durationMs, totalMs - endMs))),
      );
      endMs += durationMs;
      const row = h(
        'tr',
        { class: name === dominant && 'dominant', 'data-phase': name },
        h('th', { scope: 'row', title: term?.meaning }, 'label' in step ? step.label : (term?.label ?? name)),
        h('td', { class: 'track' }, bar),
        h('td', {}, formatMs(durationMs)),
      );
      return [row, ...inside];
    });
  return h('table', { class: 'waterfall', 'aria-label': 'Phases, in order' }, h('tbody', {}, rows));
}

const LISTED_BACKEND_STEPS = 6;

/** The longest of the steps that a report's backend named, in its own order. One that ran several times took their sum. */
export function backendStepsOf({ network }: Pick<Report, 'network'>): ServerTimingEntry[] {
  const totals = new Map<string, number>();
  for (const { name, durationMs } of network.serverTiming ?? [])
    if (durationMs > 0) totals.set(name, (totals.get(name) ?? 0) + durationMs);
  const steps = [...totals].map(([name, durationMs]) => ({ name, durationMs }));
  const longest = [...steps].sort((a, b) => b.durationMs - a.durationMs).slice(0, LISTED_BACKEND_STEPS);
  return steps.filter((step) => longest.includes(step));
}

const UNANSWERED: Record<Outcome, string> = {
  complete: 'Until the end',
  unknown: 'Until the end',
  aborted: 'Until stopped',
  truncated: 'Until cut short',
  error: 'Until it failed',
};

/**
 * A report's phases. A wait that none of them covers, as for a reply with no output, gets a row of its own:
 * without one, the page's few milliseconds would fill the picture.
 */
export function reportWaterfall(report: Report): HTMLTableElement {
  const { diagnosis, timing, outcome } = report;
  const backend = backendStepsOf(report);
  const { phases, dominantPhase } = diagnosis;
  const isAnswered = timing.firstAnswerMs !== null || timing.firstVisibleMs !== null;
  const isToolRound = (outcome === 'complete' || outcome === 'unknown') && timing.firstOutputMs !== null;
  if (isAnswered || isToolRound || timing.endMs === null) return waterfall(phases, dominantPhase, backend);
  const phasesEndMs = phases.reduce((sum, phase) => sum + phase.durationMs, timing.userActionMs ?? 0);
  const rest = { name: 'unanswered', label: UNANSWERED[outcome], durationMs: timing.endMs - phasesEndMs };
  // Each phase was rounded.
  if (rest.durationMs < 1) return waterfall(phases, dominantPhase, backend);
  const steps = [...phases, rest];
  return waterfall(steps, steps.reduce((a, b) => (b.durationMs > a.durationMs ? b : a)).name, backend);
}
