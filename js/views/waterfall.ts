// The phases of a wait, end to end. Its look is in `waterfall.css`, which the caller includes.
import type { Outcome, Phase, PhaseDuration, Report } from '../generated/report.js';
import { h } from './dom.js';
import { formatMs } from './format.js';
import { PHASES } from './wording.js';

/** A report's phase, or a step with a label of the caller's own. */
export type WaterfallStep = PhaseDuration | { name: string; label: string; durationMs: number };

/** One row for each step that took any time, with `dominant` in the accent colour. */
export function waterfall(steps: WaterfallStep[], dominant: string | null = null): HTMLTableElement {
  const totalMs = steps.reduce((sum, step) => sum + step.durationMs, 0);
  const share = (ms: number) => `${(100 * ms) / totalMs}%`;
  let endMs = 0;
  const rows = steps
    .filter((step) => step.durationMs > 0)
    .map((step) => {
      const { name, durationMs } = step;
      const term = PHASES[name as Phase] as (typeof PHASES)[Phase] | undefined;
      const bar = h('span', { style: { '--start': share(endMs), '--length': share(durationMs) } });
      endMs += durationMs;
      return h(
        'tr',
        { class: name === dominant && 'dominant', 'data-phase': name },
        h('th', { scope: 'row', title: term?.meaning }, 'label' in step ? step.label : (term?.label ?? name)),
        h('td', { class: 'track' }, bar),
        h('td', {}, formatMs(durationMs)),
      );
    });
  return h('table', { class: 'waterfall', 'aria-label': 'Phases, in order' }, h('tbody', {}, rows));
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
export function reportWaterfall({ diagnosis, timing, outcome }: Report): HTMLTableElement {
  const { phases, dominantPhase } = diagnosis;
  const isAnswered = timing.firstAnswerMs !== null || timing.firstVisibleMs !== null;
  const isToolRound = (outcome === 'complete' || outcome === 'unknown') && timing.firstOutputMs !== null;
  if (isAnswered || isToolRound || timing.endMs === null) return waterfall(phases, dominantPhase);
  const phasesEndMs = phases.reduce((sum, phase) => sum + phase.durationMs, timing.userActionMs ?? 0);
  const rest = { name: 'unanswered', label: UNANSWERED[outcome], durationMs: timing.endMs - phasesEndMs };
  // Each phase was rounded.
  if (rest.durationMs < 1) return waterfall(phases, dominantPhase);
  const steps = [...phases, rest];
  return waterfall(steps, steps.reduce((a, b) => (b.durationMs > a.durationMs ? b : a)).name);
}
