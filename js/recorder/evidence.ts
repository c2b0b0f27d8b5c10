// Whether a page has shown enough of a streamed answer to be worth loading the engine for. It takes any two of:
//
// - the question is in the conversation;
// - an answer seems on its way, since a channel brings pieces, or a request is slow or fails;
// - text grows on the screen.
//
// A search has at most the second, a comment form the first, and a banner that types itself the third.
import type { Channel, Entry } from '../common/link.js';
import type { Change } from '../generated/session.js';
import type { Questions } from './questions.js';

/** What a stream in a published format has, which is evidence enough by itself. */
const MODEL_EVENT = /"(choices|delta|candidates|parts|model)":/;
const SLOW_REQUEST_MS = 2000;

type ChannelEntry = Extract<Entry, { length: 3 }>;

/** The text of a read or a message that came in. It is empty for one that is binary. */
function incomingText(fact: ChannelEntry[1]): string | undefined {
  if (typeof fact === 'string' || 'isSent' in fact) return;
  if ('bytes' in fact) return new TextDecoder().decode(fact.bytes);
  if ('message' in fact) return fact.message[0];
  if ('text' in fact) return fact.text;
  if ('binary' in fact || 'parsed' in fact) return '';
}

export class Evidence {
  readonly #questions: Questions;
  readonly #routesHeard = new Set<string>();
  readonly #placesDrawn = new Set<number>();
  /** Requests that have told the server something, and have failed or have yet to end. */
  readonly #unanswered = new Set<Channel>();
  #hasModelEvent = false;
  #hasPieces = false;
  #hasGrown = false;

  constructor(questions: Questions) {
    this.#questions = questions;
  }

  get isEnough(): boolean {
    const isSlow = ({ openedAt }: Channel): boolean => performance.now() - openedAt > SLOW_REQUEST_MS;
    const isOnItsWay = this.#hasPieces || [...this.#unanswered].some(isSlow);
    if (this.#hasModelEvent) return true;
    if (this.#questions.isAnyInConversation) return isOnItsWay || this.#hasGrown;
    // Text that grows while the user types is most often a search's suggestions.
    return isOnItsWay && this.#hasGrown && !this.#questions.isTyping;
  }

  /** An answer may yet come. */
  get isPending(): boolean {
    return this.#unanswered.size > 0 || this.#questions.isAnyAsked;
  }

  take(entry: Entry): void {
    if (entry.length === 3) return this.#takeFromChannel(entry);
    const [, fact] = entry;
    if (typeof fact === 'object' && 'frame' in fact) this.#takeFrame(fact.frame);
  }

  #takeFromChannel([, fact, channel]: ChannelEntry): void {
    const { method, response, url } = channel;
    const { isStream = false, status = 0 } = response ?? {};
    const text = incomingText(fact);
    if (text !== undefined) {
      const route = url.split('?')[0] as string;
      this.#hasModelEvent ||= isStream && MODEL_EVENT.test(text);
      this.#hasPieces ||= isStream || this.#routesHeard.has(route);
      this.#routesHeard.add(route);
    } else if (typeof fact === 'string') {
      if (method !== 'GET' || isStream) this.#unanswered.add(channel);
    } else if ('ended' in fact && fact.ended === 'closed' && status < 400) {
      this.#unanswered.delete(channel);
    }
  }

  #takeFrame(changes: Change[]): void {
    for (const { text } of changes) this.#questions.markShown(text);
    const added = changes.filter(({ text, removed }) => !removed && /\p{L}/u.test(text));
    this.#hasGrown ||= added.some(({ place }) => this.#placesDrawn.has(place));
    for (const { place } of added) this.#placesDrawn.add(place);
  }
}
