// Names the blocks in which text changes, so that a name outlasts the page's re-renders.
import type { DrawnPlace } from '../common/link.js';
import type { Position } from '../generated/session.js';
import { type Edit, eachTextBack } from './edits.js';
import { parentOf } from './visibility.js';

/** How many text nodes back another place is looked for. */
const REACH = 300;
const ASIDE = 'nav,aside,header,a,button,[role=button],[role=navigation],[role=complementary]';
const MOST_PLACES = 4096;

export interface Place extends DrawnPlace {
  id: number;
  isAnnounced?: boolean;
  /** The element that holds its newest visible text, and when that was last found to be in view. */
  shownIn?: Element;
  inViewAt?: number;
  /** When it last grew out of view. */
  offscreenAt?: number;
  /** It began as the place before it grew out of view, so it is no message's start. */
  goesOnOffscreen?: boolean;
  /** The end of its visible text. */
  tail: string;
}

let count = 0;

export class Places {
  readonly #byId = new Map<number, Place>();
  readonly #byNode = new WeakMap<Node, Place>();
  readonly #numbers = new WeakMap<Node, number>();

  get(id: number): Place | undefined {
    return this.#byId.get(id);
  }

  of(block: Node): Place | undefined {
    return this.#byNode.get(block);
  }

  /** The place of some text in `block`. Text that takes the place of other text takes its name too. */
  take(block: Element, node: Node, replaced?: Place): Place {
    const place = this.#byNode.get(block) ?? replaced ?? { id: ++count, block, tail: '' };
    place.block = block;
    this.#byNode.set(block, place).set(node, place);
    if (this.#byId.set(place.id, place).size > MOST_PLACES)
      this.#byId.delete(this.#byId.keys().next().value as number);
    return place;
  }

  /** The place whose nodes an edit removed. */
  replacedBy({ gone }: Edit): Place | undefined {
    for (const node of gone.slice(-3).reverse()) {
      const place = this.#nearest(node);
      if (place) return place;
    }
  }

  positionOf(place: Place, node: Node): Position {
    const ancestors: number[] = [];
    for (let element = parentOf(place.block); element; element = parentOf(element)) {
      if (!this.#numbers.has(element)) this.#numbers.set(element, ++count);
      ancestors.unshift(this.#numbers.get(element) as number);
    }
    const after = this.#nearest(document, node, place)?.id ?? null;
    return { after, ancestors, isAside: place.block.closest(ASIDE) !== null };
  }

  #nearest(root: Node, from?: Node, except?: Place): Place | undefined {
    let found: Place | undefined;
    let steps = 0;
    const visit = (node: Text): unknown => {
      const place = this.#byNode.get(node) ?? this.#byNode.get(node.parentNode as Node);
      if (place !== except && (place?.isAnnounced || !from)) found = place;
      return found ?? ++steps > REACH;
    };
    eachTextBack(root, visit, from);
    return found;
  }
}
