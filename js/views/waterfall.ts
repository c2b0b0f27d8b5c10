// The phases of a wait, end to end. Its look is in `waterfall.css`, which the caller includes.
import type { Phase, PhaseDuration } from '../generated/report.js';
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
