// Replaces letters and digits, each always by the same other one, so that texts still match as they did.
// Several letters share one replacement, so no table can turn them back.

/** The words that the engine's readers look for. The build takes them from their source. */
declare const PROTOCOL_WORDS: string;

const KNOWN = new Set(PROTOCOL_WORDS.split(' '));
const ENDINGS = ['', 's', 'd', 'ed', 'ing'];
/** No word is spelt with these alone. */
const CONSONANTS = 'bdfghjkq';
/** The first of eight letters for each length in UTF-8, with the scripts that have no spaces apart. */
const ALPHABETS: [below: number, first: number][] = [
  [0x800, 0x250],
  [0x2e80, 0x1681],
  [0x10000, 0x3400],
  [Infinity, 0x20000],
];
/** The marks that HTML escapes are no text. */
const TEXT =
  /&(?:amp;)?(?:amp|lt|gt|quot|apos|nbsp|#39|#x27);|([\p{L}\p{N}]|(?![\u20d0-\u20ff]|[\ufe00-\ufe2f])\p{M})/gu;
const NAME_PARTS = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^]/gu;
/** A version or an index. */
const SHORT_NUMBER = /^\d{1,3}$/;

function isKnown(word: string): boolean {
  const lower = word.toLowerCase();
  return ENDINGS.some(
    (ending) => lower.endsWith(ending) && KNOWN.has(lower.slice(0, lower.length - ending.length)),
  );
}

export const isProtocolName = (name: string): boolean =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).every(isKnown);

export class Scrambler {
  readonly #drawn = new Map<string, number>();
  readonly #start = Math.floor(Math.random() * CONSONANTS.length);

  text(text: string): string {
    return text.replace(TEXT, (escape, letter?: string) => (letter ? this.#replace(letter) : escape));
  }

  /** For a key, an event's name or a path, in which the words of a format must stay. */
  name(name: string): string {
    return name.replace(NAME_PARTS, (part) =>
      isKnown(part) || SHORT_NUMBER.test(part) ? part : this.text(part),
    );
  }

  #replace(letter: string): string {
    const code = letter.codePointAt(0) as number;
    // No digit stays itself, and none becomes a zero, with which no number may begin.
    if (/\d/.test(letter)) return `${(Number(letter) < 5 ? 6 : 1) + (this.#draw(letter) % 3)}`;
    const index = this.#draw(letter.toLowerCase());
    if (code >= 0x80)
      return String.fromCodePoint((ALPHABETS.find(([below]) => code < below)?.[1] ?? 0) + index);
    const consonant = CONSONANTS[index] as string;
    return letter < 'a' ? consonant.toUpperCase() : consonant;
  }

  /** In turn rather than at random, so that the replacements are used evenly and few texts match by chance. */
  #draw(letter: string): number {
    if (!this.#drawn.has(letter))
      this.#drawn.set(letter, (this.#start + this.#drawn.size) % CONSONANTS.length);
    return this.#drawn.get(letter) as number;
  }
}
