// One caption. It moves by a translation and hides by its visibility, neither of which is a layout shift.
import { type Subject, isReport } from '../overlay/subject.js';
import { h, setText } from '../views/dom.js';
import type { Anchor } from './anchor.js';
import { type Box, boxAt, boxOf, intersection, overlaps } from './boxes.js';
import { CAPTION_HEIGHT_PX, REACH_PX } from './spots.js';
import { captionText } from './text.js';

export class Caption {
  readonly node = h('button', { type: 'button', disabled: true, 'aria-hidden': 'true' });
  subject: Subject;
  /** When its figures were last taken. */
  heardAt = 0;
  anchor: Anchor | undefined;
  #width = 0;
  /** From the bottom left corner of the answer, so that it holds as the page scrolls and as the answer grows. */
  #spot: { x: number; y: number } | undefined;
  /** The answer's box when it was last followed. */
  #answerBox = new DOMRect();

  constructor(subject: Subject) {
    this.subject = subject;
  }

  get isRunning(): boolean {
    return !isReport(this.subject);
  }

  /** As it was when it was last followed. */
  get isNearView(): boolean {
    const { height, top, bottom } = this.#answerBox;
    return height > 0 && top < innerHeight && bottom + REACH_PX > 0;
  }

  /** Brings the words and the look up to date. */
  write(opensWidget: boolean): void {
    const { node } = this;
    setText(node, captionText(this.subject));
    if (node.disabled !== opensWidget) return;
    node.disabled = !opensWidget;
    // Away from its answer in the reading order, it is of use to a screen reader only as a way to the report.
    node.setAttribute('aria-hidden', String(!opensWidget));
    node.title = opensWidget ? 'Time to the first text, and speed. Open the report.' : '';
  }

  /** The panel that it opened may have covered it, and what is hidden takes no focus. */
  focus(): void {
    const isShown = this.node.classList.contains('shown');
    this.node.classList.add('shown');
    this.node.focus({ preventScroll: true });
    this.node.classList.toggle('shown', isShown);
  }

  /**
   * Moves with the answer, and says whether that had moved. It looks for a new spot when `thorough`, or if a finished
   * answer has changed its size.
   */
  follow(thorough: boolean): boolean {
    const { anchor, isNearView: wasNearView } = this;
    const before = this.#answerBox;
    const box = (this.#answerBox = anchor ? boxOf(anchor.element) : new DOMRect());
    const hasResized = Math.abs(box.width - before.width) + Math.abs(box.height - before.height) > 0.5;
    const hasMoved = hasResized || box.x !== before.x || box.y !== before.y;
    if (!anchor || !this.isNearView) {
      this.node.classList.remove('shown');
      return false;
    }
    // Out of view, a list may have used the element for another message. The next review will tell.
    if (!wasNearView) this.#spot = undefined;
    const mustSearch = thorough || (wasNearView && hasResized && !this.isRunning);
    if (mustSearch) this.#search(anchor, box);
    if (mustSearch || hasMoved) this.#draw(anchor, box);
    return hasMoved;
  }

  #search(anchor: Anchor, answerBox: Box): void {
    this.#width = this.node.offsetWidth;
    const found = this.#width > 0 ? anchor.findSpot(this.#width, this.isRunning) : undefined;
    this.#spot = found && { x: found.box.left - answerBox.left, y: found.box.top - answerBox.bottom };
    if (found) this.node.style.color = found.ink;
  }

  #draw(anchor: Anchor, answerBox: Box): void {
    const spot = this.#spot;
    const box =
      spot && boxAt(answerBox.left + spot.x, answerBox.bottom + spot.y, this.#width, CAPTION_HEIGHT_PX);
    const clip = anchor.clip(answerBox);
    const seen = box && overlaps(box, clip) && intersection(box, clip);
    const isShown = seen && !anchor.isCovered(seen);
    this.node.classList.toggle('shown', Boolean(isShown));
    if (!isShown) return;
    const insets = [
      seen.top - box.top,
      box.right - seen.right,
      box.bottom - seen.bottom,
      seen.left - box.left,
    ];
    this.node.style.translate = `${Math.round(box.left)}px ${Math.round(box.top)}px`;
    this.node.style.clipPath = insets.some(Boolean) ? `inset(${insets.join('px ')}px)` : '';
  }
}
