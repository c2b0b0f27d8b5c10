// Keeps what is recorded until the engine takes it, and loads the engine when it is due.
import {
  type Engine,
  type Entry,
  type Late,
  type Link,
  type Observer,
  type Recorder,
  type Tap,
  hasScreen,
} from '../common/link.js';
import { pageWatch } from './page-watch.js';

export class Log implements Link {
  readonly recorder: Recorder | undefined;
  engine: Engine | undefined;
  isFollowing = false;
  /** Someone has typed or asked, so the engine is wanted. */
  isAwake = false;
  readonly #entries: Late<Entry>;

  constructor(tap: Tap) {
    this.recorder = hasScreen() ? pageWatch(this) : undefined;
    this.#entries = tap.lateEntries(async (failures) => {
      const { connect } = await tap.importers.engine(failures);
      if (!this.isAwake) return;
      const engine = await connect(this, tap);
      return (entry) => engine.take(entry);
    });
  }

  record(...entry: Entry): Entry {
    if (this.isAwake) this.#entries.take(entry);
    return entry;
  }

  /** Loads the engine. It is false where that has failed, and nothing is to be recorded. */
  wake(): boolean {
    this.isAwake = true;
    if (this.#entries.start()) return true;
    this.#unfollow();
    return false;
  }

  /** Watches the screen and every channel, until the engine says that it has seen enough. */
  follow(observers: Observer[]): void {
    this.isFollowing = true;
    this.recorder?.watch(observers);
  }

  /** The last observer of the whole page has stopped. */
  rest(): void {
    if (this.engine) return this.engine.stop();
    const { waiting } = this.#entries;
    if (waiting.some(([, , channel]) => channel?.observers.some(({ onReport }) => onReport))) return;
    for (const [, , channel] of waiting.splice(0)) if (channel) channel.isDropped = true;
    this.isAwake = false;
    this.#unfollow();
  }

  #unfollow(): void {
    this.isFollowing = false;
    this.recorder?.stop();
  }
}
