// One answer in the chat: its text as it streams, then its report.
import type { Report } from 'streamgauge';
import { saveJson } from '../files/save.js';
import { button, fill, h, hint, setText } from '../ui/dom.js';
import { reportFigures } from '../ui/report.js';
import { markdownRenderer } from './markdown.js';
import type { Scenario } from './scenarios.js';

export interface Answer {
  element: HTMLElement;
  readonly text: string;
  add(answer: string, reasoning: string): void;
  /** Resolves once all the text is on the page. */
  finish(problem?: string): Promise<void>;
  /** Gives up any slow rendering, and shows the rest at once. */
  hurry(): void;
  showReport(report: Report, replay: () => void): void;
}

/** `change` runs each change to the page, so that the chat can keep its scroll position. */
export function createAnswer(
  source: string,
  rendering: Scenario['rendering'],
  change: (draw: () => void) => void,
): Answer {
  const state = h('span', {}, 'waiting');
  const thoughts = h('p', { class: 'reasoning', hidden: true });
  const body = h('div', { class: 'markdown' });
  const problemLine = h('p', { class: 'field-error', role: 'alert' });
  const footer = h('div', { class: 'answer-report' });
  const render = markdownRenderer(body);
  let text = '';
  let reasoning = '';
  let firstTextAt: number | undefined;
  let frame: number | undefined;
  let caughtUp: (() => void) | undefined;

  function dueLength(): number {
    if (!rendering || firstTextAt === undefined) return text.length;
    const typingMs = performance.now() - firstTextAt - rendering.delayMs;
    return Math.max(0, Math.floor((typingMs * rendering.charactersPerSecond) / 1000));
  }
  function draw(): void {
    const length = dueLength();
    change(() => {
      thoughts.hidden = reasoning === '';
      setText(thoughts, reasoning);
      render(text.slice(0, length));
    });
    frame = length < text.length ? requestAnimationFrame(draw) : undefined;
    if (frame === undefined) caughtUp?.();
  }

  return {
    element: h('div', { class: 'answer' }, hint(source, state), thoughts, body, problemLine, footer),
    get text() {
      return text;
    },
    add(moreText, moreReasoning) {
      text += moreText;
      reasoning += moreReasoning;
      if (text) firstTextAt ??= performance.now();
      if (text || reasoning) setText(state, text ? 'answering' : 'reasoning');
      frame ??= requestAnimationFrame(draw);
    },
    async finish(problem = '') {
      change(() => setText(problemLine, problem));
      if (frame !== undefined) await new Promise<void>((resolve) => (caughtUp = resolve));
      state.remove();
    },
    hurry() {
      rendering = undefined;
    },
    showReport(report, replay) {
      const actions = h(
        'div',
        { class: 'row' },
        button('Replay', replay),
        button('Save report', () => saveJson('report', report)),
      );
      change(() => fill(footer, reportFigures(report), actions));
    },
  };
}
