// A long table is shown a page at a time, so that every row can be reached.
import { formatNumber } from 'streamgauge/views';
import { type Child, button, h } from '../ui/dom.js';

export const PAGE_ROWS = 50;

export interface Page<Row> {
  rows: Row[];
  /** The place of the first row among all of them. */
  start: number;
  count: number;
}

export function pager({ rows, start, count }: Page<unknown>, goTo: (start: number) => void): Child {
  const last = Math.floor((count - 1) / PAGE_ROWS) * PAGE_ROWS;
  const places = {
    First: 0,
    Previous: Math.max(start - PAGE_ROWS, 0),
    Next: Math.min(start + PAGE_ROWS, last),
    Last: last,
  };
  const buttons = Object.entries(places).map(([label, place]) =>
    button(label, () => goTo(place), { disabled: place === start }),
  );
  const shown = `Groups ${formatNumber(start + 1)} to ${formatNumber(start + rows.length)} of ${formatNumber(count)}.`;
  return count > PAGE_ROWS && h('div', { class: 'row' }, buttons, h('p', { class: 'hint' }, shown));
}
