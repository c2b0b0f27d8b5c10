// Watches the page's text, and the user's scrolling, for as long as one Send or several are followed.
import type { Link, Tap } from '../common/link.js';
import type { Options } from '../common/options.js';
import type { Change } from '../generated/session.js';
import { Changes } from './changes.js';
import { type Edit, editsOf } from './edits.js';
import { dateFrame } from './frame-dates.js';
import { Frames } from './frames.js';
import type { Place } from './places.js';
import { onShadowRoots } from './shadow-roots.js';
import { takeNewText, writtenByPage } from './text-areas.js';
import { parentOf, settingOf } from './visibility.js';

type Root = Exclude<Options['root'], null>;

const MUTATIONS = { subtree: true, childList: true, characterData: true, characterDataOldValue: true };
/** The bounds on one frame's cost. */
const MOST_RECORDS = 10_000;
const MOST_EDITS = 128;
/** How long text may take to fade in or to be scrolled into view, where the engine does not say that it waits. */
const SHOWING_MS = 300;

function checked(root: Root): Root {
  try {
    if (root !== undefined && !(root instanceof Node)) document.querySelector(root);
    return root;
  } catch {
    // The whole document is watched, and the engine warns.
  }
}

export class ScreenWatch {
  readonly #link: Link;
  readonly #changes = new Changes();
  readonly #frames = new Frames(() => this.#readFrame());
  readonly #observer = new MutationObserver((records) => this.#collect(records));
  readonly #listening = new AbortController();
  readonly #roots = new Set<Root>();
  #records: MutationRecord[] = [];
  #mutatedAt = -Infinity;
  #polledFrom = -Infinity;
  #awaitsText = false;
  #isCut = false;

  constructor(link: Link, tap: Tap) {
    this.#link = link;
    this.#observe(document);
    onShadowRoots(tap, (root) => this.#observe(root), this.#listening.signal);
    const noteScroll = ({ timeStamp }: Event): unknown => link.record(timeStamp, 'scrolled');
    for (const type of ['wheel', 'touchmove']) this.#listen(window, type, noteScroll);
    // The visual viewport changes as a phone's keyboard comes and goes.
    for (const target of [window, visualViewport as VisualViewport])
      for (const type of ['resize', 'scroll']) this.#listen(target, type, this.#onScroll);
    writtenByPage().forEach(takeNewText);
    link.record(performance.now(), 'watching');
  }

  watchRoot(root: Root): void {
    this.#roots.add(checked(root));
    // A closed shadow root is seen only where the page names it.
    if (root instanceof Node && root.getRootNode() !== document) this.#observe(root.getRootNode());
  }

  awaitText(isAwaited: boolean): void {
    this.#awaitsText = isAwaited;
    if (isAwaited && this.#changes.isWaiting) this.readNextFrame();
  }

  /** Something has come that the page may put in a text area, so those are looked at in the next frames. */
  expectText(): void {
    const now = performance.now();
    if (now - this.#polledFrom < SHOWING_MS / 2) return;
    this.#polledFrom = now;
    if (writtenByPage().length > 0) this.readNextFrame();
  }

  readNextFrame(): void {
    this.#frames.request();
  }

  placeOf(id: number): Place | undefined {
    return this.#changes.placeNames.get(id);
  }

  stop(): void {
    this.#observer.disconnect();
    this.#listening.abort();
    this.#frames.stop();
  }

  #listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
    target.addEventListener(type, listener, { capture: true, passive: true, signal: this.#listening.signal });
  }

  readonly #onScroll = (): void => {
    this.#changes.hasScrolled = true;
    if (this.#changes.hasOffscreen) this.readNextFrame();
  };

  #observe(root: Node): void {
    this.#observer.observe(root, MUTATIONS);
  }

  /** A scroll inside a shadow root is not heard outside it. */
  #listenToScrollers({ place, position }: Change): void {
    const block = position && this.placeOf(place)?.block;
    if (block)
      for (const clipper of settingOf(block).clippers) this.#listen(clipper, 'scroll', this.#onScroll);
  }

  #collect(records: MutationRecord[]): void {
    for (const record of records) this.#records.push(record);
    if (this.#records.length > MOST_RECORDS) {
      this.#records = this.#records.slice(-MOST_RECORDS / 2);
      this.#isCut = true;
    }
    this.readNextFrame();
  }

  #isWatched({ parent, nodes }: Pick<Edit, 'parent' | 'nodes'>): boolean {
    if (this.#roots.has(undefined)) return true;
    for (const root of this.#roots) {
      const isRoot = (node: Node): boolean =>
        typeof root === 'string'
          ? (node as Element).matches?.(root)
          : node === root || node.parentNode === root;
      for (let node: Node | null = parent; node; node = parentOf(node)) if (isRoot(node)) return true;
      // What a selector names may itself be new.
      if (
        typeof root === 'string' &&
        nodes.some((node) => isRoot(node) || (node as Element).querySelector?.(root))
      )
        return true;
    }
    return false;
  }

  #readEdits(records: MutationRecord[], now: number): Change[] {
    const edits = editsOf(records).filter((edit) => this.#isWatched(edit));
    // Text that only grew is likelier to be an answer than a figure that changed.
    const hasGrown = ({ nodes, before }: Edit): boolean =>
      (nodes[0]?.textContent?.length ?? 0) > before.length + 1;
    const kept = edits.length > MOST_EDITS ? edits.filter(hasGrown).slice(-MOST_EDITS) : edits;
    const [changes, isCut] = this.#changes.read(kept, now);
    this.#isCut ||= isCut || kept !== edits;
    return changes;
  }

  #readTextArea(area: HTMLElement, now: number): Change[] {
    const text = takeNewText(area);
    if (!text || !this.#isWatched({ parent: area, nodes: [] })) return [];
    this.#polledFrom = now;
    return [this.#changes.readTextArea(area, text)];
  }

  #readFrame(): void {
    const now = performance.now();
    if (this.#records.length > 0) this.#mutatedAt = now;
    try {
      const records = this.#records.splice(0);
      const changes = this.#changes.readGrowth(records, now) ?? this.#readEdits(records, now);
      const areas = now - this.#polledFrom < SHOWING_MS ? writtenByPage() : [];
      for (const area of areas) changes.push(...this.#readTextArea(area, now));
      for (const change of changes) this.#listenToScrollers(change);
      if (this.#isCut) this.#link.record(now, 'overflow');
      this.#isCut = false;
      if (changes.length > 0) {
        const hasNewPlace = changes.some(({ position, isInView }) => position && isInView);
        dateFrame(this.#link.record(now, { frame: changes }), hasNewPlace);
      }

      const mayShow = this.#changes.isWaiting && (this.#awaitsText || now - this.#mutatedAt < SHOWING_MS);
      const mayScroll = this.#changes.hasOffscreen && now - this.#changes.wentOffscreenAt < SHOWING_MS;
      if ((mayShow || mayScroll || areas.length > 0) && !document.hidden) this.#frames.requestNext();
    } catch {
      // A fault of ours must not reach the page's error handlers.
      this.#link.record(now, 'overflow');
    }
  }
}
