// Watches one root for changes, and shows each frame's to the answers that are waiting to appear there.
import type { Options } from '../common/options.js';
import { guarded } from '../engine/runtime.js';
import { warnOnce } from '../engine/warnings.js';
import { type FreshText, changedSpots, freshTexts } from './changes.js';
import { type Inspection, inspectNextFrame } from './frame.js';
import { isContent, textNodesIn, textUpToEndOf } from './texts.js';

/** Frames stop in an iframe that is out of sight, while mutations go on. */
const MOST_RECORDS = 20_000;
/** Where only the end of a growing answer matters, so do only the last of a task's changes. */
const LATEST_RECORDS = 32;

export type Root = NonNullable<Options['root']> | undefined;
export type Scenes = Map<Root, Scene>;

/** What one frame changed. Each part is worked out at most once, and only if someone asks. */
export interface Frame {
  /** NaN until it has been painted. */
  paintedAt: number;
  fresh(): FreshText[];
  spots(): Node[];
  textUpTo(spot: Node): string;
}

export interface Viewer {
  /** Whether mutations matter yet. */
  readonly hasAnswer: boolean;
  /** Whether a frame with no mutation could still change anything, as when text fades or scrolls in. */
  readonly needsFrames: boolean;
  /** Whether it needs to know which text is new, which costs far more than knowing where text changed. */
  readonly seeksOpening: boolean;
  prepare(): void;
  /** Looks at the laid-out page, and returns what to do once the frame's time is known. */
  inspect(frame: Frame): () => void;
}

function validSelector(root: Root): string | undefined {
  if (root === undefined || root instanceof Node) return;
  try {
    document.querySelector(root);
    return root;
  } catch {
    warnOnce('root must be an element, a shadow root or a CSS selector. The whole document is watched.');
  }
}

export class Scene {
  readonly viewers = new Set<Viewer>();
  readonly #scenes: Scenes;
  readonly #root: Root;
  readonly #node: Node;
  /** What it selects may come and go, so the document is watched and the changes are filtered. */
  readonly #selector: string | undefined;
  readonly #observer = new MutationObserver(guarded((records) => this.#collect(records)));
  #records: MutationRecord[] = [];
  #isScheduled = false;
  #seeksOpening: boolean | undefined;

  static join(scenes: Scenes, root: Root, viewer: Viewer): Scene {
    const scene = scenes.get(root) ?? new Scene(scenes, root);
    scene.viewers.add(viewer);
    scene.#observe(true);
    return scene;
  }

  private constructor(scenes: Scenes, root: Root) {
    this.#scenes = scenes;
    this.#root = root;
    this.#node = root instanceof Node ? root : document;
    this.#selector = validSelector(root);
    scenes.set(root, this);
  }

  leave(viewer: Viewer): void {
    if (!this.viewers.delete(viewer) || this.viewers.size > 0) return;
    this.#observer.disconnect();
    this.#records = [];
    this.#scenes.delete(this.#root);
  }

  /** Every text node there is. This is slow on a large page, and is for rare cases. */
  allTexts(): Text[] {
    return textNodesIn(this.#node).filter((node) => isContent(node) && this.#isInside(node));
  }

  requestFrame(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    inspectNextFrame(() => this.#inspect());
  }

  #observe(seeksOpening: boolean): void {
    if (seeksOpening === this.#seeksOpening) return;
    this.#seeksOpening = seeksOpening;
    this.#observer.observe(this.#node, {
      subtree: true,
      childList: true,
      characterData: true,
      characterDataOldValue: seeksOpening,
    });
  }

  #collect(records: MutationRecord[]): void {
    // Kept until the frame even before there is an answer: with XHR the page may see the text before we do.
    if (this.#records.length > MOST_RECORDS) this.#records = [];
    for (const record of this.#seeksOpening ? records : records.slice(-LATEST_RECORDS))
      this.#records.push(record);
    this.requestFrame();
  }

  #isInside(node: Node): boolean {
    const selector = this.#selector;
    if (!selector) return true;
    const element = node instanceof Element ? node : node.parentElement;
    return Boolean(element?.closest(selector) ?? (element === node && element.querySelector(selector)));
  }

  #inspect(): Inspection {
    const records = [...this.#records.splice(0), ...this.#observer.takeRecords()];
    this.#isScheduled = false;
    let fresh: FreshText[] | undefined;
    let spots: Node[] | undefined;
    const texts = new Map<Node, string>();
    const frame: Frame = {
      paintedAt: NaN,
      fresh: () => (fresh ??= freshTexts(records).filter(({ node }) => this.#isInside(node))),
      spots: () => (spots ??= changedSpots(records).filter((node) => this.#isInside(node))),
      textUpTo: (spot) => texts.get(spot) ?? (texts.set(spot, textUpToEndOf(spot)).get(spot) as string),
    };
    for (const viewer of this.viewers) viewer.prepare();
    const viewers = [...this.viewers].filter((viewer) => viewer.hasAnswer);
    const awaitsPaint = viewers.some((viewer) => viewer.needsFrames);
    const afterPaint = viewers.map((viewer) => viewer.inspect(frame));
    if (this.viewers.size > 0) this.#observe([...this.viewers].some((viewer) => viewer.seeksOpening));
    if (viewers.some((viewer) => viewer.needsFrames)) this.requestFrame();
    const painted = (at: number): void => {
      frame.paintedAt = at;
      for (const work of afterPaint) work();
    };
    return { awaitsPaint, painted };
  }
}
