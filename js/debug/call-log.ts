// Keeps what the session was told since it was last at rest, which is all that a replay needs.
import type { Call, SavedCall } from '../common/debugging.js';
import type { ChannelFact, Fact, Step } from '../generated/session.js';

/** A page that never comes to rest must not fill its memory. */
const MOST_CALLS = 500_000;

/** A copy in plain data, since the page may reuse a buffer, and the browser's entries are no plain objects. */
function copyOf(fact: Fact): Fact {
  const asText = (_: string, value: unknown): unknown =>
    value instanceof Uint8Array ? Array.from(value, (byte) => String.fromCharCode(byte)).join('') : value;
  return JSON.parse(JSON.stringify(fact, asText)) as Fact;
}

const channelOf = (fact: Fact): [number, ChannelFact | 'opened'] | undefined => {
  if (typeof fact === 'string') return undefined;
  return 'opened' in fact ? [fact.opened[0], 'opened'] : 'channel' in fact ? fact.channel : undefined;
};

export class CallLog {
  #calls: SavedCall[] = [];
  /** The calls up to the last rest that had a report or a notice in them. */
  #earlier: SavedCall[] = [];
  #hasResult = false;
  /** The answers whose counts were asked for, in order. */
  #counted: number[] = [];
  /** What a new session must be told first: the page's state, under 0, and each channel that is still open. */
  readonly #lasting = new Map<number, SavedCall[]>();

  add(call: Call): void {
    if ('observations' in call) for (const [at, fact] of call.observations) this.#observe(at, copyOf(fact));
    else if ('step' in call) this.#step(call.at, call.step);
    else {
      const ends = call.tokenEnds.map((ends) => [...ends]);
      this.#calls.push(['count', this.#counted.indexOf(call.answer), ends]);
    }
  }

  latest(): SavedCall[] {
    return this.#hasResult || this.#earlier.length === 0 ? this.#calls : this.#earlier;
  }

  #observe(at: number, fact: Fact): void {
    const call: SavedCall = ['observe', at, fact];
    const [id = 0, told] = channelOf(fact) ?? [];
    this.#calls.push(call);
    if (told === 'opened' || (typeof fact === 'object' && 'page' in fact)) this.#lasting.set(id, [call]);
    if (typeof told === 'object' && 'headers' in told) this.#lasting.get(id)?.push(call);
  }

  #step(at: number, { updates, wakeAt }: Step): void {
    this.#calls.push(['step', at]);
    for (const update of updates) {
      if ('count' in update) this.#counted.push(update.count[1]);
      if ('released' in update) this.#lasting.delete(update.released);
      this.#hasResult ||= 'report' in update || 'notice' in update;
    }
    if (wakeAt !== null && this.#calls.length < MOST_CALLS) return;
    if (this.#hasResult) this.#earlier = this.#calls;
    [this.#calls, this.#counted, this.#hasResult] = [[...this.#lasting.values()].flat(), [], false];
  }
}
