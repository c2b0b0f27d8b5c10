// Follows an answer on the page from its first visible text to its last.
import type { Stream } from '../../build/wasm/engine.js';
import type { Frame } from './scene.js';

const RECENT_SPOTS = 8;
/** While output flows, this often is enough for a chart of what was painted. */
const SAMPLE_MS = 100;

interface Snapshot {
  at: number;
  texts: string[];
  answerLength: number;
}

export class Progress {
  readonly #stream: Stream;
  readonly #startedAt: number;
  #recentSpots: Node[] = [];
  /** The last frame's text. It can be the answer's end only if no more answer comes, so judging it waits. */
  #unjudged: Snapshot | undefined;
  #judgedAt = -Infinity;

  constructor(stream: Stream, startedAt: number) {
    this.#stream = stream;
    this.#startedAt = startedAt;
  }

  remember(frame: Frame): void {
    const spots = frame.spots();
    this.#recentSpots = this.#recentSpots
      .filter((spot) => !spots.includes(spot))
      .concat(spots)
      .slice(-RECENT_SPOTS);
  }

  /**
   * Reads the places that changed, and returns what to do once the frame is painted. Text that a style
   * reveals changes no node, so with `again` the last places that did change are read too.
   */
  read(frame: Frame, again: boolean): () => void {
    const spots = again ? new Set([...this.#recentSpots, ...frame.spots()]) : frame.spots();
    const texts: string[] = [];
    for (const spot of spots) {
      const text = spot.isConnected && frame.textUpTo(spot);
      if (text && !texts.includes(text)) texts.push(text);
    }
    const answerLength = this.#stream.answerLength();
    return () => {
      if (texts.length === 0) return;
      const last = this.#unjudged;
      if (last && (last.answerLength === answerLength || last.at - this.#judgedAt >= SAMPLE_MS)) this.judge();
      this.#unjudged = { at: frame.paintedAt, texts, answerLength };
    };
  }

  judge(): void {
    if (!this.#unjudged) return;
    const { at, texts } = this.#unjudged;
    this.#unjudged = undefined;
    this.#judgedAt = at;
    for (const text of texts) this.#stream.follow(at - this.#startedAt, text);
  }
}
