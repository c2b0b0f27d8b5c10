// The layer that holds the captions, and when they are drawn. They follow their answers in each frame in which the
// page has changed. New figures and a search for room wait for a review, four times a second at most. Everything is
// measured after the browser's own layout, so that none is forced.
import { type Subject, isReport } from '../overlay/subject.js';
import { h, styleSheet } from '../views/dom.js';
import type { StreamgaugeWidget } from '../widget/element.js';
import { Anchor } from './anchor.js';
import { Caption } from './caption.js';
import css from './layer.css';
import { PageChanges } from './page-changes.js';
import { deservesCaption } from './text.js';

const REVIEW_INTERVAL_MS = 250;
/** A running answer's figures change this often, since each change takes a search for room. */
const LIVE_INTERVAL_MS = 750;
/** Each holds its report, for the widget to open. */
const MAX_CAPTIONS = 200;

const findWidget = () =>
  document.querySelector<StreamgaugeWidget>('streamgauge-widget:defined:not([hidden])');

export class Layer {
  readonly #elementOf: (subject: Subject) => Element | undefined;
  readonly #host = document.createElement('streamgauge-captions');
  readonly #surface = h('div', { class: 'layer', lang: 'en', dir: 'ltr', popover: 'manual' });
  /** By the id of the report, oldest first. */
  readonly #captions = new Map<string, Caption>();
  /** Those with new figures. */
  readonly #heard = new Set<Caption>();
  /** A growing answer matters only when it takes a new line, which this tells. */
  readonly #sizes = new ResizeObserver(() => this.#follow(new Set()));
  #sized = new Set<Element>();
  #afterLayout: ResizeObserver | undefined;
  #changes: PageChanges | undefined;
  #frame: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isReviewDue = false;
  #hasPageChanged = false;

  constructor(elementOf: (subject: Subject) => Element | undefined) {
    this.#elementOf = elementOf;
    const root = this.#host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [styleSheet(css)];
    root.append(this.#surface);
  }

  hear(subject: Subject): void {
    const known = this.#captions.get(subject.id);
    if (!deservesCaption(subject)) return known && this.#forget(known);
    const caption = known ?? this.#add(new Caption(subject));
    const now = performance.now();
    if (!isReport(subject) && caption.anchor && now - caption.heardAt < LIVE_INTERVAL_MS) return;
    [caption.subject, caption.heardAt] = [subject, now];
    this.#heard.add(caption);
    if (!known || isReport(subject)) this.#reviewNow();
    else this.#reviewLater();
  }

  remove(): void {
    this.#changes?.stop();
    this.#sizes.disconnect();
    this.#afterLayout?.disconnect();
    clearTimeout(this.#timer);
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#captions.clear();
    this.#host.remove();
  }

  #add(caption: Caption): Caption {
    const { node } = caption;
    this.#captions.set(caption.subject.id, caption);
    const [oldest] = this.#captions.values();
    if (oldest && this.#captions.size > MAX_CAPTIONS) this.#forget(oldest);
    // A click from the keyboard has no count, and takes the focus along.
    node.addEventListener('click', ({ detail }) => {
      if (isReport(caption.subject)) findWidget()?.show(caption.subject, detail === 0 ? caption : undefined);
    });
    // A click leaves the caret in the page's message box, and the wheel turns the chat beneath.
    node.addEventListener('mousedown', (event) => event.preventDefault());
    node.addEventListener('wheel', (event) => caption.anchor?.scrollAsIfOver(event), { passive: false });
    this.#surface.append(node);

    this.#changes ??= new PageChanges(
      () => this.#changed(),
      (changed) => this.#isInRunningAnswer(changed),
    );
    // Outside the body, so that the page's selectors and renderers do not meet it.
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
    // Shown anew, it is above a dialog that holds the chat.
    this.#surface.togglePopover?.(false);
    this.#surface.togglePopover?.(true);
    return caption;
  }

  #forget(caption: Caption): void {
    this.#captions.delete(caption.subject.id);
    this.#heard.delete(caption);
    caption.node.remove();
  }

  #isInRunningAnswer(node: Node): boolean {
    for (const { isRunning, anchor } of this.#captions.values())
      if (isRunning && anchor?.element.contains(node)) return true;
    return false;
  }

  #changed(): void {
    this.#hasPageChanged = true;
    this.#requestFrame();
    this.#reviewLater();
  }

  #reviewNow(): void {
    this.#isReviewDue = true;
    this.#requestFrame();
  }

  #reviewLater(): void {
    this.#timer ??= setTimeout(() => this.#reviewNow(), REVIEW_INTERVAL_MS);
  }

  /** Observers are given their elements before layout. Later in a frame, that can raise an error in the page. */
  #requestFrame(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      const reviewed = this.#isReviewDue ? this.#beginReview() : new Set<Caption>();
      this.#watchSizes();
      // An observer reports after layout what it has just been given. A new one does so after the recorder's, and
      // so once it is known where this frame has drawn the answers.
      this.#afterLayout = new ResizeObserver((_, observer) => {
        observer.disconnect();
        this.#findElements(reviewed);
        this.#follow(reviewed);
      });
      this.#afterLayout.observe(this.#surface);
    });
  }

  /** Writes the new figures, and gives the captions that are to look for room. */
  #beginReview(): Set<Caption> {
    clearTimeout(this.#timer);
    const affected = [...this.#captions.values()].filter(
      (caption) =>
        this.#heard.has(caption) || (this.#hasPageChanged && (caption.isNearView || !caption.anchor)),
    );
    [this.#timer, this.#isReviewDue, this.#hasPageChanged] = [undefined, false, false];
    this.#heard.clear();
    const hasWidget = findWidget() !== null;
    for (const caption of affected) caption.write(hasWidget && !caption.isRunning);
    return new Set(affected);
  }

  #watchSizes(): void {
    const elements = new Set([...this.#captions.values()].flatMap(({ anchor }) => anchor?.element ?? []));
    for (const element of this.#sized) if (!elements.has(element)) this.#sizes.unobserve(element);
    for (const element of elements) if (!this.#sized.has(element)) this.#sizes.observe(element);
    this.#sized = elements;
  }

  /** What is out of view and has been drawn anew is left for the next review. */
  #findElements(reviewed: Set<Caption>): void {
    const taken = new Set<Element | undefined>();
    // Where answers share an element, its caption is that of the newest.
    for (const caption of [...this.#captions.values()].reverse()) {
      const known = caption.anchor?.element;
      const isLost = known?.isConnected === false;
      const isAsked = reviewed.has(caption) || caption.isRunning || (isLost && caption.isNearView);
      const found = isAsked ? this.#elementOf(caption.subject) : isLost ? undefined : known;
      const element = taken.has(found) ? undefined : found;
      taken.add(element);
      if (element === known) continue;
      caption.anchor = element && new Anchor(element, this.#host);
      for (const ancestor of caption.anchor?.lineage ?? []) this.#changes?.include(ancestor.getRootNode());
      // The next frame begins to watch its size.
      this.#requestFrame();
    }
  }

  #follow(reviewed: Set<Caption>): void {
    for (const caption of this.#captions.values()) {
      // An answer that has been drawn anew keeps its caption where it is until its element has been looked for.
      if (caption.anchor?.element.isConnected === false) continue;
      // A transition moves an answer with no event, so what has moved is looked at again.
      if (caption.follow(reviewed.has(caption)) && !caption.isRunning) this.#changed();
    }
  }
}
