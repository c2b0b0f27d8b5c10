// The panels as they stand, as a file for someone who does not have the reports.
import { h } from '../ui/dom.js';

/** With each choice as text, each chart as a picture, and no controls. */
function stillCopy(view: HTMLElement): HTMLElement {
  const copy = view.cloneNode(true) as HTMLElement;
  const selects = view.querySelectorAll('select');
  copy.querySelectorAll('select').forEach((select, index) => {
    const { labels, value, selectedOptions } = selects[index] as HTMLSelectElement;
    select.parentElement?.replaceWith(
      value ? h('p', {}, `${labels[0]?.textContent}: ${selectedOptions[0]?.text}`) : '',
    );
  });
  const areas = view.querySelectorAll<HTMLElement>('.chart-area');
  const background = getComputedStyle(view).getPropertyValue('--surface');
  copy.querySelectorAll('.chart-area').forEach((area, index) => {
    const src = areas[index]?.querySelector('canvas')?.toDataURL();
    area.replaceWith(h('img', { src, alt: area.ariaLabel ?? '', style: { width: '100%', background } }));
  });
  for (const control of copy.querySelectorAll('.filter, th button'))
    control.replaceWith(h('p', {}, control.textContent));
  for (const element of copy.querySelectorAll('button, [hidden], .unsaved')) element.remove();
  for (const panel of copy.querySelectorAll('.panel'))
    if (panel.textContent === panel.firstChild?.textContent) panel.remove();
  return copy;
}

export function toHtml(view: HTMLElement): string {
  const page = document.implementation.createHTMLDocument('Field data · streamgauge');
  const css = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
  page.documentElement.lang = 'en';
  page.head.prepend(
    h('meta', { charset: 'utf-8' }),
    h('meta', { name: 'viewport', content: 'width=device-width' }),
  );
  page.head.append(h('style', {}, css.join('\n')));
  page.body.append(h('main', {}, stillCopy(view)));
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

/** Text stays text: no cell break, markup, HTML, mention or link. */
function inline(element: Element): string {
  for (const small of element.querySelectorAll('small')) small.replaceWith(` (${small.textContent})`);
  for (const part of element.querySelectorAll('p, dd'))
    part.before(part.previousSibling?.nodeName === 'DT' ? ': ' : ' ');
  element.querySelector('.kind')?.append(':');
  const text = (element.textContent ?? '').replace(/[^\S\u00a0]+/g, ' ').trim();
  return text.replace(/[\\`*_[\]<>|~&$@#]|:(?=\/\/)|(?<=\bwww)\./gi, '\\$&');
}

function blocksOf(element: Element): string[] {
  const { localName: tag, children } = element;
  if (/^h\d$/.test(tag)) return [`${'#'.repeat(Number(tag[1]))} ${inline(element)}`];
  if (tag === 'p') return [inline(element)];
  if (tag === 'ul' || tag === 'dl') return [[...children].map((item) => `- ${inline(item)}`).join('\n')];
  if (element instanceof HTMLTableElement) {
    const [head = [], ...rows] = [...element.rows].map((row) => [...row.cells].map(inline));
    const rule = head.map((_, column) => (column === 0 ? '---' : '---:'));
    return [[head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')];
  }
  return [...children].flatMap(blocksOf);
}

export function toMarkdown(view: HTMLElement): string {
  const copy = stillCopy(view);
  copy.querySelector('.chart')?.closest('.panel')?.remove();
  return `${blocksOf(copy).filter(Boolean).join('\n\n')}\n`;
}
