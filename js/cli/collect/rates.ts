import { RATE_WINDOW_S, SENDER_RATE, TOTAL_RATE } from './limits.js';

/** The lines that each sender has posted in the present window of time. An unknown sender has only the total limit. */
export class Rates {
  readonly #lines = new Map<string, number>();
  #total = 0;
  #windowEnd = 0;

  /** Counts the lines if there is room for them, and says whether there is. */
  take(sender: string | undefined, lines: number): boolean {
    const now = performance.now();
    if (now >= this.#windowEnd) {
      this.#windowEnd = now + RATE_WINDOW_S * 1000;
      this.#total = 0;
      this.#lines.clear();
    }
    const own = sender ? (this.#lines.get(sender) ?? 0) + lines : 0;
    if (own > SENDER_RATE * RATE_WINDOW_S || this.#total + lines > TOTAL_RATE * RATE_WINDOW_S) return false;
    if (sender) this.#lines.set(sender, own);
    this.#total += lines;
    return true;
  }
}
