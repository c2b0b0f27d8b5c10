// Runs some work after layout, where it sees just what will be painted: in this frame if one is being made, or else
// in the next. That is when a ResizeObserver reports an element that it has just been given.
//
// Within one frame each element must lie deeper than the last that was reported, ours or the page's, or the browser
// raises an error in the page. So ours lie deeper than any parser nests a page, which is 512, and are taken in turn.

const LEAST_DEPTH = 896;
const MOST_DEPTH = 1020;

/** By depth. They are in no document. */
let nested: NodeListOf<Element> | undefined;

function elementAt(depth: number): Element {
  if (!nested) {
    const root = document.createElement('div');
    // Doubling takes ten calls, where one for each element would hold up the frame that follows Send.
    for (let count = 1; count < MOST_DEPTH; count *= 2)
      (root.querySelector(':empty') ?? root).append(root.cloneNode(true));
    nested = root.querySelectorAll('*');
  }
  return nested[depth] as Element;
}

export class Frames {
  readonly #work: () => void;
  readonly #afterLayout = new ResizeObserver(() => this.#onLayout());
  #depth = LEAST_DEPTH;
  #isRequested = false;
  #nextFrame = 0;

  constructor(work: () => void) {
    this.#work = work;
  }

  request(): void {
    // A hidden tab has no frames.
    if (document.hidden) return this.#work();
    if (!this.#isRequested) this.#afterLayout.observe(elementAt(this.#depth++));
    this.#isRequested = true;
  }

  /** For the work itself, to which `request` would mean the same frame again. */
  requestNext(): void {
    this.#isRequested = true;
    this.#nextFrame ||= requestAnimationFrame(() => {
      this.#depth = LEAST_DEPTH;
      this.#isRequested = false;
      this.#nextFrame = 0;
      this.request();
    });
  }

  stop(): void {
    cancelAnimationFrame(this.#nextFrame);
    this.#afterLayout.disconnect();
  }

  #onLayout(): void {
    this.#afterLayout.disconnect();
    this.#isRequested = false;
    if (this.#depth > MOST_DEPTH) this.requestNext();
    this.#work();
  }
}
