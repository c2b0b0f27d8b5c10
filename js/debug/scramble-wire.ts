// Scrambles what a channel carried, and keeps its framing, the words of its format and its length in bytes.
import { type Scrambler, isProtocolName } from './scramble-text.js';

const LINE = /[^\r\n\u001e]+/g; // eslint-disable-line no-control-regex -- SignalR ends its messages so.
/** An event's field, a row's id or a packet's type. */
const PREFIX = /^(?:(data: ?)|((?:event|id|retry): ?)|(?:[\da-z]{1,2}:|\d{1,3})(?=["[{]))?/;
const STRING_OR_NUMBER = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|-?\d[\d.e+-]*/gi;
const CHARACTER_AS_WRITTEN = /\\u....|\\.|[^]/g;
const MAY_BE_NAME = /^[!-~]+$/;
/** A count of tokens, or an offset in a text. */
const LONGEST_COUNT = 6;

function isJson(text: string): boolean {
  try {
    return /^\s*["[{]/.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** Writes a string's new content with the escapes that the old had. */
function rewrite(source: string, change: (text: string) => string): string {
  const text = JSON.parse(`"${source}"`) as string;
  const changed = change(text);
  let index = -1;
  return source.replace(CHARACTER_AS_WRITTEN, (written) => {
    if (changed[++index] === text[index]) return written;
    return written.length > 1
      ? `\\u${changed.charCodeAt(index).toString(16).padStart(4, '0')}`
      : changed.charAt(index);
  });
}

export class WireScrambler {
  readonly #scrambler: Scrambler;
  /** What the page drew is text, even where it could be a name. */
  readonly #drawn: Set<string>;
  /** So is every string under a key that has held text. It takes a first pass to know them all. */
  readonly #textKeys = new Set<string>();

  constructor(scrambler: Scrambler, drawn: string[]) {
    this.#scrambler = scrambler;
    this.#drawn = new Set(drawn.map((text) => text.trim()));
  }

  scramble(wire: string): string {
    return isJson(wire) ? this.#json(wire) : wire.replace(LINE, (line) => this.#line(line));
  }

  #line(line: string): string {
    const [prefix = '', data, field] = PREFIX.exec(line) ?? [];
    const rest = line.slice(prefix.length);
    if (field) return field + this.#scrambler.name(rest);
    if (data && rest === '[DONE]') return line;
    if (isJson(rest)) return prefix + this.#json(rest);
    return data ? data + this.#scrambler.text(rest) : this.#scrambler.text(line);
  }

  #json(json: string): string {
    let [key, count] = ['', 0];
    return json.replace(STRING_OR_NUMBER, (token, source?: string, colon?: string) => {
      if (source === undefined)
        return token.length <= LONGEST_COUNT && isProtocolName(key)
          ? token
          : token.replace(/\d+/g, (digits) => this.#scrambler.text(digits));
      if (!colon) return `"${rewrite(source, (text) => this.#value(text, `${key} ${count++}`))}"`;
      [key, count] = [source, 0];
      return `"${rewrite(source, (name) => this.#scrambler[MAY_BE_NAME.test(name) ? 'name' : 'text'](name))}"${colon}`;
    });
  }

  #value(text: string, key: string): string {
    if (/^[[{]/.test(text) && isJson(text)) return this.#json(text);
    if (text && (!MAY_BE_NAME.test(text) || this.#drawn.has(text))) this.#textKeys.add(key);
    return this.#textKeys.has(key) ? this.#scrambler.text(text) : this.#scrambler.name(text);
  }
}
