// Which element is the whole of a message. The recorder knows where text was last drawn, and that may be one
// paragraph of it. Only letters are compared, since markup and white space differ from the wire to the page.

/** A run is five letters: each new one shifts the oldest out of the hash. */
const RUN_HASH_BITS = 15;
const BITS_A_LETTER = 3;

export const lettersOf = (text: string | null): string =>
  (text ?? '').replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();

/** The node, and then each of its ancestors, through shadow roots. */
export function pathOf(node: Node | null | undefined): Node[] {
  return node ? [node, ...pathOf(node.parentNode ?? (node instanceof ShadowRoot ? node.host : null))] : [];
}

function eachRun(letters: string, visit: (run: number) => void): void {
  for (let at = 0, run = 0; at < letters.length; at++) {
    run = ((run << BITS_A_LETTER) ^ letters.charCodeAt(at)) & (2 ** RUN_HASH_BITS - 1);
    visit(run);
  }
}

/** Gives the function that counts how many of an element's runs of letters are the answer's, and how many are not. */
function comparerWith(answer: string): (letters: string) => { shared: number; foreign: number } {
  const runs = new Uint16Array(2 ** RUN_HASH_BITS);
  eachRun(answer, (run) => (runs[run] as number)++);
  return (letters) => {
    const left = runs.slice();
    let shared = 0;
    eachRun(letters, (run) => {
      if (!left[run]) return;
      left[run]--;
      shared++;
    });
    return { shared, foreign: letters.length - shared };
  };
}

/** Of a block and what lies around it, innermost first, the element that has most of the answer and least else. */
export function messageAmong(path: Node[], answerText: string): Element | undefined {
  const answer = lettersOf(answerText);
  const compare = comparerWith(answer);
  let best: { element: Element; shared: number; score: number } | undefined;
  let innerLength = 0;
  for (const element of path.filter((node) => node instanceof Element)) {
    if (best?.shared === answer.length) break;
    const letters = lettersOf(element.textContent);
    if (letters.length === innerLength) continue;
    // The conversation may be long, so it is not compared where it could not win even with all of the answer.
    const leastForeign = letters.length - answer.length;
    if (innerLength > 0 && answer.length - leastForeign <= (best?.score ?? -answer.length)) break;
    innerLength = letters.length;
    const { shared, foreign } = compare(letters);
    if (shared > 0 && (!best || shared - foreign > best.score))
      best = { element, shared, score: shared - foreign };
  }
  if (!best) return undefined;

  // The block may have been a toolbar or a time stamp, drawn anew with the answer beside it.
  const { shared } = best;
  const hasItAll = ({ textContent }: Element): boolean =>
    textContent.length >= shared && compare(lettersOf(textContent)).shared >= shared;
  const innermost = (outer: Element): Element => {
    const child = [...outer.children].findLast(hasItAll);
    return child ? innermost(child) : outer;
  };
  return innermost(best.element);
}
