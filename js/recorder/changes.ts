// Notes the text that each frame draws. Text that cannot be seen yet waits here until it can.
import type { Change } from '../generated/session.js';
import { type Edit, type Slice, difference, eachTextBack, isUnshown } from './edits.js';
import { type Place, Places } from './places.js';
import {
  type Visibility,
  isDrawn,
  parentOf,
  settingOf,
  visibilityOf,
  visibilityOfBox,
} from './visibility.js';

/** Text that was in view is taken to be so for this long, which spares most frames a look at the layout. */
const IN_VIEW_HOLDS_MS = 100;
/** Of a large insertion only the two ends are looked at. An answer starts at one and is scrolled to the other. */
const LOOKS_AT_EACH_END = 24;
const MOST_WAITING = 128;
/** Hidden text is given up once the page has shown this much after it: it is a copy, or a button for later. */
const GIVE_UP_CHARS = 200;
/** Text that ends in the same so many characters is the same text, drawn again. */
const SAME_ENDING = 8;
const TAIL_CHARS = 48;
const LONGEST_TEXT = 1 << 16;

interface Drawn extends Slice {
  place: Place;
  text: string;
}

interface Waiting extends Drawn {
  /** What it ends, and so where to look if the node has been replaced by one that reads the same. */
  parent?: Node;
  shownChars: number;
}

const endingOf = (text: string): string => text.trim().slice(-SAME_ENDING);

/** Whether a line break or another block comes just before a text node. */
function startsLine(node: Text, block: Element): boolean {
  if (node.previousSibling) return node.previousSibling.nodeName === 'BR';
  for (let inner = node.parentElement; inner && inner !== block; inner = inner.parentElement) {
    const previous = inner.previousSibling;
    if (previous) return (previous.lastChild ?? previous).nodeName === 'BR';
  }
  return true;
}

export class Changes {
  readonly placeNames = new Places();
  /** When text last began out of view, and so may be about to slide in. Its further paragraphs do not count. */
  wentOffscreenAt = -Infinity;
  hasScrolled = false;
  #checkedOffscreenAt = 0;
  #changes: Change[] = [];
  #waiting: Waiting[] = [];
  /** The newest text of each place, where that is out of view. */
  readonly #offscreen = new Map<Place, Drawn>();
  /** The text that the last frame noted last. */
  #newest: Drawn | undefined;
  #shownChars = 0;
  #now = 0;

  get isWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  get hasOffscreen(): boolean {
    return this.#offscreen.size > 0;
  }

  /** Most frames only lengthen the newest text, in view. This gives the change of such a frame, with no search. */
  readGrowth(records: MutationRecord[], now: number): Change[] | undefined {
    if (!this.#newest || this.isWaiting || this.hasOffscreen || document.hidden) return;
    const { node, place } = this.#newest;
    const before = records[0]?.oldValue;
    if (!before || records.some(({ target }) => target !== node) || !node.data.startsWith(before)) return;
    const text = node.substringData(before.length, LONGEST_TEXT);
    const drawn = { node, start: before.length, end: node.length, place, text };
    this.#changes = [];
    this.#now = now;
    if (!text || this.#visibilityOf(drawn) !== 'inView') return;
    this.#note(drawn, 'inView');
    return this.#changes;
  }

  /** Gives a frame's changes, and whether some were left out. */
  read(edits: Edit[], now: number): [Change[], isCut: boolean] {
    this.#changes = [];
    this.#now = now;
    this.#newest = undefined;
    const earlier = this.#waiting
      .splice(0)
      .filter(({ shownChars }) => this.#shownChars - shownChars < GIVE_UP_CHARS);
    const shownBefore = this.#shownChars;
    for (const waiting of earlier) {
      // Words that fade in one after another wait for their turn.
      waiting.shownChars += this.#shownChars - shownBefore;
      this.#lookAgain(waiting);
    }
    const isCut = edits.filter((edit) => this.#readEdit(edit)).length > 0;
    this.#lookOffscreen();
    return [this.#changes, isCut];
  }

  /** The change for text that the page has added to a text area's value. */
  readTextArea(area: Element, text: string): Change {
    const isInView = !document.hidden && visibilityOfBox(area, area.getBoundingClientRect()) === 'inView';
    const place = this.placeNames.take(area, area);
    const position = place.isAnnounced ? undefined : this.placeNames.positionOf(place, area);
    place.isAnnounced = true;
    return { place: place.id, text, isInView, position };
  }

  /** The newest text is looked at in each frame, each message's start now and then, and the rest after a scroll. */
  #lookOffscreen(): void {
    const isDue = this.#now - this.#checkedOffscreenAt > IN_VIEW_HOLDS_MS;
    if (isDue) this.#checkedOffscreenAt = this.#now;
    const newest = [...this.#offscreen.keys()].at(-1);
    for (const [place, drawn] of this.#offscreen) {
      const isNoted = this.#changes.some((change) => change.place === place.id);
      if (!drawn.node.isConnected || this.#offscreen.size > LOOKS_AT_EACH_END) this.#offscreen.delete(place);
      else if (
        (place === newest || (isDue && !place.goesOnOffscreen) || this.hasScrolled) &&
        !isNoted &&
        !document.hidden &&
        visibilityOf(drawn) === 'inView'
      )
        this.#note({ ...drawn, text: '' }, 'inView');
    }
    this.hasScrolled = false;
  }

  #readEdit(edit: Edit): boolean {
    const { slices, removed, isCut } = difference(edit);
    const replaced = this.placeNames.replacedBy(edit);
    // Only one block takes the old one's name, or a redrawn list would make one place of all its messages.
    let spare = replaced;
    const firstChange = this.#changes.length;
    let visibility: Visibility = 'offscreen';
    for (const [index, slice] of slices.entries()) {
      const { node, start, end } = slice;
      const parent = parentOf(node);
      const text = node.substringData(start, Math.min(end - start, LONGEST_TEXT));
      if (!parent || isUnshown(parent)) continue;
      const setting = settingOf(parent);
      const isBlank = !/\S/.test(text);
      if (isBlank && !this.placeNames.of(setting.block)) continue;
      const place = this.placeNames.take(setting.block, node, spare);
      if (place === spare) spare = undefined;
      place.around = edit.parent;
      const drawn = {
        ...slice,
        place,
        text: !start && place.tail && startsLine(node, setting.block) ? `\n${text}` : text,
      };
      if (document.hidden) visibility = 'offscreen';
      else if (isBlank)
        visibility = !place.tail ? 'hidden' : this.#offscreen.has(place) ? 'offscreen' : 'inView';
      else if (index < LOOKS_AT_EACH_END || index >= slices.length - LOOKS_AT_EACH_END)
        visibility = this.#visibilityOf(drawn);
      if (visibility !== 'hidden') this.#note(drawn, visibility);
      else if (!isBlank || this.isWaiting) this.#wait(drawn, edit.parent);
      if (visibility !== 'hidden' && !isBlank)
        for (const waiting of this.#waiting) if (waiting.parent === edit.parent) waiting.parent = undefined;
    }
    if (replaced) this.#passOn(replaced, edit.nodes);
    if (/\S/.test(removed)) {
      const change = this.#changes[firstChange] ?? { place: replaced?.id ?? 0, text: '', isInView: false };
      this.#changes[firstChange] = { ...change, removed: removed.slice(-LONGEST_TEXT) };
    }
    return isCut;
  }

  #visibilityOf(drawn: Drawn): Visibility {
    const { place, node } = drawn;
    const isKnown =
      place.shownIn === parentOf(node) && this.#now - (place.inViewAt as number) < IN_VIEW_HOLDS_MS;
    if (isKnown && isDrawn(settingOf(place.shownIn as Element))) return 'inView';
    const visibility = visibilityOf(drawn);
    if (visibility === 'inView') place.inViewAt = this.#now;
    return visibility;
  }

  /** The last of the text that was drawn again, in new nodes, keeps its name. */
  #passOn(place: Place, nodes: Node[]): void {
    const last = nodes.findLast((node) => /\S/.test(node.textContent as string));
    if (!last) return;
    eachTextBack(last, (node) => {
      const parent = /\S/.test(node.data) && parentOf(node);
      return parent && this.placeNames.take(settingOf(parent).block, node, place);
    });
  }

  #wait(drawn: Drawn, parent: Node): void {
    const { place, node } = drawn;
    // Text that was shown here has been hidden with the new.
    if (place.shownIn === parentOf(node)) {
      this.#changes.push({ place: place.id, text: '', removed: place.tail, isInView: false });
      drawn.text = place.tail + drawn.text;
      place.shownIn = undefined;
    }
    const last = this.#waiting.findLast((other) => other.place === place);
    const isSame =
      last && (!last.node.isConnected || last.node.parentNode === node.parentNode || !/\S/.test(drawn.text));
    if (last && (isSame || this.#waiting.length >= MOST_WAITING)) {
      last.text = (last.text + drawn.text).slice(0, LONGEST_TEXT);
      if (!last.node.isConnected) Object.assign(last, { node, start: 0, end: node.length, parent });
    } else if (this.#waiting.length < MOST_WAITING)
      this.#waiting.push({ ...drawn, parent, shownChars: this.#shownChars });
  }

  #lookAgain(waiting: Waiting): void {
    if (waiting.parent && !waiting.node.isConnected) {
      eachTextBack(waiting.parent.isConnected ? waiting.parent : waiting.place.block, (node) => {
        const ending = endingOf(node.data);
        if (ending && (waiting.text.includes(ending) || node.data.includes(endingOf(waiting.text)))) {
          Object.assign(waiting, { node, start: 0, end: node.length });
          this.placeNames.take(settingOf(parentOf(node) as Element).block, node, waiting.place);
        }
        return ending;
      });
    }
    const visibility = document.hidden ? 'hidden' : visibilityOf(waiting);
    if (visibility === 'hidden') this.#waiting.push(waiting);
    else this.#note(waiting, visibility);
  }

  #note(drawn: Drawn, visibility: Visibility): void {
    const { place, text, node } = drawn;
    const isInView = visibility === 'inView';
    const last = this.#changes.at(-1);
    if (last?.place === place.id && last.isInView === isInView && last.text) last.text += text;
    else if (place.isAnnounced) this.#changes.push({ place: place.id, text, isInView });
    else {
      const position = this.placeNames.positionOf(place, node);
      this.#changes.push({ place: place.id, text, isInView, position });
      const before = this.placeNames.get(position.after as number);
      place.goesOnOffscreen = this.#now - (before?.offscreenAt as number) < IN_VIEW_HOLDS_MS;
      if (!isInView && !place.goesOnOffscreen) this.wentOffscreenAt = this.#now;
    }

    if (isInView) this.#offscreen.delete(place);
    else if (/\S/.test(text)) {
      this.#offscreen.set(place, drawn);
      place.offscreenAt = this.#now;
    }
    this.#newest = drawn;
    this.#shownChars += isInView ? text.length : 0;
    place.isAnnounced = true;
    place.shownIn = parentOf(node) ?? undefined;
    place.tail = (place.tail + text).slice(-TAIL_CHARS);
  }
}
