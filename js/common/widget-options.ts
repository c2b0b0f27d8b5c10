import type { Interest } from '../generated/session.js';
import type { Call } from './debugging.js';
import type { Options } from './options.js';

/** What a view may read of a channel. The build gives its other members short names. */
export interface SeenChannel {
  interest: Interest;
  isRecorded?: boolean;
}

export type Reroute = (inner: typeof fetch, channel: SeenChannel) => typeof fetch;

/** What only our own views pass to `observe`. */
export interface WidgetOptions extends Options {
  /**
   * The observer is a view of ours. It follows the page's `ignore`, a phone counts exactly for it, and its
   * `onUpdate` is called for each batch and not for each frame.
   */
  widget?: boolean;
  /** Replaces the `fetch` beneath the tap. It must leave alone what is no model's stream. */
  reroute?: Reroute;
  /** The script tag's `data-debug`: the console is told what `onUnanswered` is. */
  debug?: string;
  /** Hears all that the session is told, the page's text too. */
  onCall?: (call: Call) => void;
  /** Called for a Send that gave no report, with whole sentences on what was seen and what to try. */
  onUnanswered?: (explanation: string) => void;
}
