// One answer in the chat: its text as it streams, then its report.
import type { Report } from 'streamgauge';
import { GrowingText } from 'streamgauge/simulate';
import { describeFinding } from 'streamgauge/views';
import { button, fill, h, hint, setText } from '../ui/dom.js';
import { reportFigures } from '../ui/report.js';
import { type Rendering, atOnce } from './renderings.js';

export interface Answer {
  element: HTMLElement;
  readonly text: string;
  add(answer: string, reasoning: string): void;
  /** Resolves once all the text is on the page. */
  finish(problem?: string): Promise<void>;
  /** Gives up any slow rendering, and shows the rest at once. */
  hurry(): void;
  /** Says something of how the answer came, beside its source. */
  remark(words: string): void;
  showReport(report: Report, on: { replay(): void; save(): void }): void;
}

/** `change` runs each change to the page, so that the chat can keep its scroll position. */
export function createAnswer(
  source: string,
  rendering: Rendering,
  change: (draw: () => void) => void,
): Answer {
  const state = h('span', {}, 'waiting');
  const heading = hint(source, state);
  const remarks = new Set<string>();
  const thoughts = h('p', { class: 'reasoning', hidden: true });
  const body = h('div', { class: 'markdown' });
  const problemLine = h('p', { class: 'field-error', role: 'alert' });
  const footer = h('div', { class: 'answer-report' });
  const markdown = new GrowingText(body);
  let text = '';
  let reasoning = '';
  let isWhole = false;
  let frame: number | undefined;
  let caughtUp: (() => void) | undefined;

  function draw(): void {
    const length = rendering(text.length);
    change(() => {
      thoughts.hidden = reasoning === '';
      setText(thoughts, reasoning);
      markdown.show(text.slice(0, length), { isWhole: isWhole && length === text.length });
    });
    frame = length < text.length ? requestAnimationFrame(draw) : undefined;
    if (frame === undefined) caughtUp?.();
  }

  return {
    element: h('div', { class: 'answer' }, heading, thoughts, body, problemLine, footer),
    get text() {
      return text;
    },
    add(moreText, moreReasoning) {
      text += moreText;
      reasoning += moreReasoning;
      if (text || reasoning) setText(state, text ? 'answering' : 'reasoning');
      frame ??= requestAnimationFrame(draw);
    },
    async finish(problem = '') {
      change(() => setText(problemLine, problem));
      isWhole = true;
      frame ??= requestAnimationFrame(draw);
      await new Promise<void>((resolve) => (caughtUp = resolve));
      state.remove();
    },
    hurry() {
      rendering = atOnce();
    },
    remark(words) {
      if (!remarks.has(words)) heading.append(h('span', {}, h('b', {}, words)));
      remarks.add(words);
    },
    showReport(report, { replay, save }) {
      const actions = h('div', { class: 'row' }, button('Replay', replay), button('Save report', save));
      const findings = report.diagnosis.findings
        .map(describeFinding)
        .map(({ title, evidence }) => h('p', { class: 'finding' }, h('b', {}, `${title}. `), evidence));
      change(() => fill(footer, reportFigures(report), findings, actions));
    },
  };
}
