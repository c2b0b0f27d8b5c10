// Choosing a grouping and one of its values adds a filter. Each filter is a button that removes it.
import type { Group } from 'streamgauge';
import { formatNumber } from 'streamgauge/views';
import { messageOf } from '../input/error.js';
import { showProblem } from '../shell/notices.js';
import { button, fill, h } from '../ui/dom.js';
import { latestOnly } from '../ui/latest.js';
import { createChoice } from './choice.js';
import { groupingLabel } from './figures.js';
import type { Filters } from './question.js';

export interface FilterControls {
  element: HTMLElement;
  show(where: Filters, groupings: [string, string][]): void;
}

export function createFilters(
  groupsOf: (where: Filters, by: string) => Promise<Group[]>,
  onChange: (where: Filters) => void,
): FilterControls {
  const buttons = h('div', { class: 'row' });
  let where: Filters = {};
  let by: string | undefined;

  const grouping = createChoice('Filter by', (next) => {
    by = next;
    value.element.hidden = !by;
    value.offer([[undefined, 'Working…']]);
    if (by) void listValues();
  });
  const value = createChoice('Value', (name) => change({ ...where, [by as string]: name as string }));
  const listValues = latestOnly(
    () => groupsOf(where, by as string),
    (groups) =>
      value.offer([
        [undefined, 'Choose…'],
        ...groups.map(({ name, requests }): [string, string] => [
          name,
          `${name} (${formatNumber(requests)})`,
        ]),
      ]),
    (error) => showProblem(messageOf(error)),
  );

  function change(next: Filters): void {
    // The control that has the focus is about to go.
    grouping.element.querySelector('select')?.focus();
    onChange(next);
  }

  function remover([removed, name]: [string, string]): HTMLElement {
    const text = `${groupingLabel(removed)} is ${name}`;
    const others = Object.fromEntries(Object.entries(where).filter(([key]) => key !== removed));
    return button(text, () => change(others), {
      class: 'filter',
      'aria-label': `Remove the filter: ${text}`,
    });
  }

  return {
    element: h(
      'div',
      { class: 'toolbar' },
      h('div', { class: 'toolbar unsaved' }, grouping.element, value.element),
      buttons,
    ),
    show(next, groupings) {
      if (next !== where) {
        [where, by, value.element.hidden] = [next, undefined, true];
        fill(buttons, Object.entries(where).map(remover));
      }
      grouping.offer([[undefined, 'Nothing'], ...groupings], by);
    },
  };
}
