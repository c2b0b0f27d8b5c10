// The layout that the panel's views share.
import { type Child, h } from '../views/dom.js';
import { type Figure, type Figures, quantity } from './figures.js';

export function section(title: string, aside: Child, ...content: Child[]): HTMLElement {
  return h('div', { class: 'section' }, h('div', { class: 'title' }, h('h3', {}, title), aside), content);
}

export const note = (...text: Child[]): HTMLElement => h('p', { class: 'note' }, text);

export const tag = (text: string): HTMLElement => h('span', { class: 'tag' }, text);

export const notice = (title: string, text: string): HTMLElement =>
  h('div', { class: 'notice' }, h('b', {}, title), h('p', {}, text));

export function headline({ visible, firstToken, speed, lag }: Figures): HTMLElement {
  const figure = (label: string, figure: Figure) =>
    h(
      'div',
      {},
      h('dt', {}, label),
      h('dd', { class: 'value', 'data-rating': figure.rating }, quantity(figure.quantity)),
      h('dd', {}, figure.note),
    );
  return h(
    'dl',
    { class: 'headline' },
    figure('First visible text', visible),
    figure('First token', firstToken),
    figure('Speed', speed),
    lag && figure('Lag', lag),
  );
}

/** Labelled values; a row without a value is left out. */
export function facts(
  kind: 'across' | 'down',
  rows: [label: string, value: string | null | false][],
): HTMLElement {
  return h(
    'dl',
    { class: `facts ${kind}` },
    rows.map(([label, value]) => value && h('div', {}, h('dt', {}, label), h('dd', {}, value))),
  );
}

export function table(
  label: string,
  columns: string[],
  rows: [label: string, ...cells: string[]][],
): HTMLElement {
  return h(
    'table',
    { class: 'numbers', 'aria-label': label },
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        h('td'),
        columns.map((column) => h('th', { scope: 'col' }, column)),
      ),
    ),
    h(
      'tbody',
      {},
      rows.map(([name, ...cells]) =>
        h(
          'tr',
          {},
          h('th', { scope: 'row' }, name),
          cells.map((cell) => h('td', {}, cell)),
        ),
      ),
    ),
  );
}
