import type { Report } from '../generated/report.js';
import { h, setText } from '../views/dom.js';

const CONFIRMATION_MS = 2000;

/** Copies the report as JSON. Where the page may not use the clipboard, it hands `fallback` a box to copy from. */
export function copyButton(
  report: Report,
  say: (text: string) => void,
  fallback: (box: HTMLTextAreaElement) => void,
): HTMLElement {
  const button = h('button', { class: 'action', id: 'copy', onclick: copy }, 'Copy report');

  async function copy(): Promise<void> {
    const json = JSON.stringify(report);
    try {
      // There is no clipboard on plain HTTP, and a frame may be refused it.
      await navigator.clipboard.writeText(json);
      say('Report copied');
      setText(button, 'Copied');
      setTimeout(() => setText(button, 'Copy report'), CONFIRMATION_MS);
    } catch {
      const box = h('textarea', { readonly: true, rows: 4, 'aria-label': 'The report as JSON' }, json);
      fallback(box);
      box.focus();
      box.select();
    }
  }

  return button;
}
