// Keeps what is recorded until the engine takes it. The engine is loaded only on evidence of a streamed answer.
import { QUEUED_BYTES } from '../common/limits.js';
import {
  type Engine,
  type Entry,
  type Late,
  type Link,
  type Observer,
  type Tap,
  hasScreen,
} from '../common/link.js';
import { Evidence } from './evidence.js';
import { QUESTION_MS, Questions } from './questions.js';
import { ScreenWatch } from './screen-watch.js';

/** How long an action is followed where nothing suggests that an answer is still to come. */
const IDLE_MS = 10_000;
/** Time alone can be evidence, or end the wait for it. */
const REVIEW_MS = 500;

/** What is recorded while there is no evidence yet. */
interface Held {
  entries: Entry[];
  evidence: Evidence;
  heldBytes: number;
  since: number;
  reviews: ReturnType<typeof setInterval>;
}

export class Log implements Link {
  readonly questions = new Questions();
  screenWatch: ScreenWatch | undefined;
  engine: Engine | undefined;
  isFollowing = false;
  readonly #tap: Tap;
  readonly #entries: Late<Entry>;
  /** There has been evidence, so the engine is wanted. */
  #wantsEngine = false;
  #held: Held | undefined;
  #followedAt = 0;

  constructor(tap: Tap) {
    this.#tap = tap;
    this.#entries = tap.lateEntries(async (failures) => {
      const { connect } = await tap.importers.engine(failures);
      if (!this.#wantsEngine) return;
      const engine = await connect(this, tap);
      return (entry) => engine.take(entry);
    });
    if (hasScreen()) addEventListener('visibilitychange', () => this.#noteVisibility(), true);
  }

  record(...entry: Entry): Entry {
    const held = this.#held;
    if (entry.length === 3) this.screenWatch?.expectText();
    if (this.#wantsEngine) this.#entries.take(entry);
    else if (held) {
      held.entries.push(entry);
      held.heldBytes += this.#tap.sizeOf(entry);
      held.evidence.take(entry);
      if (held.evidence.isEnough) this.loadEngine();
      else if (held.heldBytes > QUEUED_BYTES) this.unfollow();
    }
    return entry;
  }

  /** Loads the engine. It is false where that has failed, and nothing is to be recorded. */
  loadEngine(): boolean {
    this.#wantsEngine = true;
    if (!this.#entries.start()) {
      this.unfollow();
      return false;
    }
    for (const entry of this.#takeHeld()) this.#entries.take(entry);
    this.#awaitText();
    return true;
  }

  /** Watches the screen and every channel, until no answer can follow. Once it has come, the engine says when. */
  follow(observers: Observer[]): void {
    const now = performance.now();
    this.#followedAt = now;
    if (!this.#wantsEngine) {
      this.#held ??= {
        entries: [],
        evidence: new Evidence(this.questions),
        heldBytes: 0,
        since: now,
        reviews: setInterval(() => this.#review(), REVIEW_MS),
      };
    } else if (!this.loadEngine()) return;
    const wasFollowing = this.isFollowing;
    this.isFollowing = true;
    if (!hasScreen()) return;
    if (!wasFollowing) this.#noteVisibility();
    const root = observers.find(({ options }) => options.root !== undefined)?.options.root;
    if (root !== null) (this.screenWatch ??= new ScreenWatch(this, this.#tap)).watchRoot(root);
    this.#awaitText();
  }

  /** Forgets what is held. A channel that is still open is recorded anew if it is of use later. */
  unfollow(): void {
    for (const [, , channel] of this.#takeHeld()) if (channel) channel.isRecorded = false;
    this.screenWatch?.stop();
    this.screenWatch = undefined;
    this.isFollowing = false;
  }

  /** Before a new action, so that a user who keeps clicking does not keep the oldest entries for ever. */
  forgetIfStale(): void {
    if (this.#held && performance.now() - this.#held.since > QUESTION_MS && !this.questions.isAnyAsked)
      this.unfollow();
  }

  /** The last observer of the whole page has stopped. */
  rest(): void {
    if (this.engine) return this.engine.stop();
    const { waiting } = this.#entries;
    if (waiting.some(([, , channel]) => channel?.observers.some(({ onReport }) => onReport))) return;
    for (const [, , channel] of waiting.splice(0)) if (channel) channel.isRecorded = false;
    this.#wantsEngine = false;
    this.unfollow();
  }

  #review(): void {
    const { evidence } = this.#held as Held;
    if (evidence.isEnough) this.loadEngine();
    else if (performance.now() - this.#followedAt > (evidence.isPending ? QUESTION_MS : IDLE_MS))
      this.unfollow();
    else this.#awaitText();
  }

  /** Until the engine can say, so that text which fades in late is dated as well in a first answer as in the next. */
  #awaitText(): void {
    if (!this.engine) this.screenWatch?.awaitText(this.#wantsEngine || this.questions.isAnyInConversation);
  }

  #noteVisibility(): void {
    if (this.isFollowing) this.record(performance.now(), { hidden: document.hidden });
    this.screenWatch?.readNextFrame();
  }

  #takeHeld(): Entry[] {
    const { entries = [], reviews } = this.#held ?? {};
    this.#held = undefined;
    clearInterval(reviews);
    return entries;
  }
}
