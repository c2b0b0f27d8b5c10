// With `data-debug`: why the Send, the request and the element were chosen, and the file that shows a fault.
import type { Report } from '../generated/report.js';
import { scriptTagLibrary } from '../overlay/library.js';
import { type Child, h } from '../views/dom.js';
import { note, section } from './parts.js';

export function reasonsSection(report: Report): Child {
  const library = scriptTagLibrary();
  const reasons = library?.explain?.(report);
  const onclick = (): void => library?.saveObservations?.();
  return (
    reasons &&
    section(
      'Why these were chosen',
      h('button', { class: 'action', id: 'save-observations', onclick }, 'Save observations'),
      h(
        'div',
        { class: 'reasons' },
        reasons.map((reason) => note(reason)),
      ),
    )
  );
}
