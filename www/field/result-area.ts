import { messageOf } from '../input/error.js';
import { type Child, fill, h, hint } from '../ui/dom.js';

export interface ResultArea {
  element: HTMLElement;
  /**
   * Shows the answer to `asked`. Another question takes the last answer away at once, so that it never stands under
   * the wrong one. The same question is worked out again only for more `reports`, and its answer stays meanwhile.
   */
  show<Result>(
    asked: unknown,
    reports: number,
    work: () => Promise<Result>,
    draw: (result: Result) => Child,
  ): Promise<void>;
}

export function resultArea(): ResultArea {
  const element = h('div', { class: 'stack' });
  let latest: { key: string; reports: number; done: Promise<void> } | undefined;
  let focused = -1;
  const buttons = (): Element[] => [...element.querySelectorAll('button')];

  /** What the user had opened or focused is replaced, so its successor takes that over. */
  function replace(content: Child, minHeight = ''): void {
    if (document.activeElement !== document.body)
      focused = buttons().indexOf(document.activeElement as Element);
    const wasOpen = element.querySelector('details')?.open ?? false;
    element.style.minHeight = minHeight;
    fill(element, content);
    element.querySelector('details')?.toggleAttribute('open', wasOpen);
    const successor = buttons()[focused] as HTMLElement | undefined;
    successor?.focus({ preventScroll: true });
    if (!minHeight) focused = -1;
  }

  return {
    element,
    show(asked, reports, work, draw) {
      const key = JSON.stringify(asked);
      if (latest?.key === key && latest.reports === reports) return latest.done;
      // It keeps its height meanwhile, so that what is below does not jump.
      if (latest?.key !== key) replace(hint('Working…'), `${element.offsetHeight}px`);
      const settle = (content: () => Child): void => void (latest?.done === done && replace(content()));
      const done: Promise<void> = work().then(
        (result) => settle(() => draw(result)),
        (error: unknown) => settle(() => h('p', { class: 'field-error' }, messageOf(error))),
      );
      latest = { key, reports, done };
      return done;
    },
  };
}
