// Remembers where each answer is on the page, and finds it again after the page has drawn it anew. Where it cannot
// tell an answer from another, it gives no element.
import { REMEMBERED_ELEMENTS } from '../common/limits.js';
import type { DrawnPlace } from '../common/link.js';
import { quietly } from '../common/zone.js';
import { lettersOf, messageAmong, pathOf } from './message-element.js';

/** This much of what comes before an answer, which is mostly its question, tells it from one that reads the same. */
const LEAD_LETTERS = 48;
/** A shorter answer, such as "Yes", may be anyone's, and is found again only after its own question. */
const DISTINCT_LETTERS = 40;
/** How much of a message the page may add or take away later, as with a "Copy" label or a typeset formula. */
const EDITED_SHARE = 0.5;

/** An answer that is still being drawn. Its element is looked for only if someone asks. */
interface Running {
  place: DrawnPlace;
  text: string;
  element?: Element;
}

interface Finished {
  /** The element, and then the ancestors in which it may be drawn anew. */
  path: WeakRef<Node>[];
  letters: string;
  lead: string;
}

/** A block that a re-render has removed is cut off from its ancestors, which are those of where it was drawn. */
function pathOfPlace({ block, around }: DrawnPlace): Node[] {
  return [...new Set([...pathOf(block), ...(block.isConnected ? [] : pathOf(around))])];
}

/** The last letters that come before a node in the page. */
function lettersBefore(node: Node, count: number): string {
  let letters = '';
  for (const ancestor of pathOf(node)) {
    for (let at = ancestor.previousSibling; at && letters.length < count; at = at.previousSibling)
      if (!(at instanceof Comment)) letters = lettersOf(at.textContent) + letters;
  }
  return letters.slice(-count);
}

/** Whether one text is the other with a little added. Where a letter was changed, it is another message. */
function isEdited(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  let matched = 0;
  for (let at = 0; at < long.length; at++) if (long[at] === short[matched]) matched++;
  return matched === short.length && long.length <= short.length * (1 + EDITED_SHARE);
}

/** `around` is where the element was drawn, if it has left the page. */
function describe(element: Element, around?: Node): Finished {
  return {
    path: [...pathOf(element), ...pathOf(around)].map((node) => new WeakRef(node)),
    letters: lettersOf(element.textContent),
    lead: lettersBefore(element, LEAD_LETTERS),
  };
}

const scopeOf = ({ path }: Finished): Node | undefined =>
  path.map((node) => node.deref()).find((node) => node?.isConnected);

export class Elements {
  readonly #running = new Map<string, Running>();
  /** Those of them that are over, and wait for a task of their own. */
  readonly #ended = new Set<string>();
  /** Oldest first. */
  readonly #finished = new Map<string, Finished>();
  readonly #letters = new Map<Node, string>();

  /** Takes the last place in which a running answer was drawn, and its text so far. */
  follow(id: string, place: DrawnPlace, text: string): void {
    this.#running.set(id, { element: this.#running.get(id)?.element, place, text });
  }

  /** The answer is over, whether or not it gave a report. A long one takes as long to find as its report took. */
  end(id: string): void {
    if (this.#running.has(id) && this.#ended.add(id).size === 1)
      setTimeout(() => quietly(() => this.#settleEnded()));
  }

  #settleEnded(): void {
    for (const id of this.#ended) this.#settle(id);
  }

  #settle(id: string): void {
    const running = this.#running.get(id);
    this.#ended.delete(id);
    this.#running.delete(id);
    const element = running && messageAmong(pathOfPlace(running.place), running.text);
    if (!element) return;
    const answer = describe(element, element.isConnected ? undefined : running.place.around);
    // Answers that read the same are told apart by their order. If the earlier ones do not come before this one,
    // it has replaced them or the list has the newest first.
    const twins = this.#twinsOf(answer);
    if (twins.length > 0 && element.isConnected && !lettersBefore(element, Infinity).includes(answer.letters))
      for (const twin of twins) twin.path.length = 1;
    this.#finished.set(id, answer);
    if (this.#finished.size > REMEMBERED_ELEMENTS)
      this.#finished.delete(this.#finished.keys().next().value as string);
  }

  of(id: string): Element | undefined {
    this.#settleEnded();
    const running = this.#running.get(id);
    if (running) {
      const { place, text, element } = running;
      if (!element?.isConnected || !element.contains(place.block))
        running.element = messageAmong(pathOfPlace(place), text);
      return running.element?.isConnected ? running.element : undefined;
    }
    const answer = this.#finished.get(id);
    return answer && (this.#held(answer) ?? this.#findAgain(answer) ?? this.#edited(answer));
  }

  #twinsOf({ letters }: Finished): Finished[] {
    return [...this.#finished.values()].filter((other) => other.letters === letters);
  }

  /** The remembered element, unless it has gone, or a list has used it for another message. */
  #held({ path, letters }: Finished): Element | undefined {
    const element = path[0]?.deref() as Element | undefined;
    return element?.isConnected && lettersOf(element.textContent) === letters ? element : undefined;
  }

  #edited({ path, letters }: Finished): Element | undefined {
    const element = path[0]?.deref() as Element | undefined;
    if (!element?.isConnected) return undefined;
    const now = lettersOf(element.textContent);
    const isAnothers = [...this.#finished.values()].some((other) => other.letters === now);
    return !isAnothers && isEdited(letters, now) ? element : undefined;
  }

  /** Pairs the answers that have lost their elements with the elements that read the same, if they are as many. */
  #findAgain(answer: Finished): Element | undefined {
    const scope = scopeOf(answer);
    if (!scope) return undefined;
    const twins = this.#twinsOf(answer);
    const taken = twins.map((twin) => this.#held(twin));
    const lost = twins.filter((twin, at) => !taken[at] && scopeOf(twin) === scope);
    const free = this.#readingAs(answer.letters, scope).filter((element) => !taken.includes(element));
    const pair = (answers: Finished[], elements: Element[]): Element | undefined =>
      answers.length === elements.length ? elements[answers.indexOf(answer)] : undefined;
    const leads = free.map((element) => lettersBefore(element, LEAD_LETTERS));
    let found = pair(
      lost.filter(({ lead }) => lead === answer.lead),
      free.filter((_, at) => leads[at] === answer.lead),
    );
    // What comes before an answer may have changed, as a time stamp does.
    if (!found && answer.letters.length >= DISTINCT_LETTERS) {
      found = pair(
        lost.filter(({ lead }) => !leads.includes(lead)),
        free.filter((_, at) => !lost.some(({ lead }) => lead === leads[at])),
      );
    }
    if (found) answer.path = describe(found).path;
    return this.#held(answer);
  }

  /** The innermost elements that have just these letters, in the page's order. */
  #readingAs(letters: string, outer: Node): Element[] {
    const own = this.#lettersIn(outer);
    if (!own.includes(letters)) return [];
    const inner = [...(outer as Element).children].flatMap((child) => this.#readingAs(letters, child));
    return inner.length === 0 && own === letters && outer instanceof Element ? [outer] : inner;
  }

  /** After a redraw every answer is searched for at once, so they share one reading of the page. */
  #lettersIn(node: Node): string {
    if (this.#letters.size === 0) queueMicrotask(() => this.#letters.clear());
    const letters = this.#letters.get(node) ?? lettersOf(node.textContent);
    this.#letters.set(node, letters);
    return letters;
  }
}
