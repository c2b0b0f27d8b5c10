// Passes on what the browser itself measures: requests, long frames and layout shifts.
import type { Link } from '../common/link.js';
import { outsideZone } from '../common/zone.js';
import type { LongFrame, ResourceTiming } from '../generated/session.js';

type Measured = PerformanceEntry &
  LongFrame &
  ResourceTiming & { initiatorType: string; hadRecentInput?: boolean; value: number };

export class Measurements {
  readonly #link: Link;
  #observer: PerformanceObserver | undefined;
  #isObserving = false;
  #since = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  /** `since` is when the watch began. */
  start(since: number): void {
    if (this.#isObserving) return;
    this.#isObserving = true;
    this.#since = since;
    // A visit's first answer begins before the engine has come, so the browser's buffers are asked too.
    const buffered = !this.#observer;
    this.#observer = outsideZone(() => new PerformanceObserver((list) => this.#record(list.getEntries())));
    for (const type of ['resource', 'long-animation-frame', 'layout-shift'])
      if (PerformanceObserver.supportedEntryTypes.includes(type)) this.#observer.observe({ type, buffered });
  }

  flush(): void {
    this.#record(this.#observer?.takeRecords() ?? []);
  }

  stop(): void {
    this.#isObserving = false;
    this.#observer?.disconnect();
  }

  #record(entries: PerformanceEntry[]): void {
    for (const entry of entries as Measured[]) {
      if (entry.startTime + entry.duration < this.#since) continue;
      if (entry.scripts) this.#link.record(entry.startTime, { longFrame: entry });
      else if (/^(fetch|xmlhttprequest|other)$/.test(entry.initiatorType))
        this.#link.record(entry.startTime, { resource: entry });
      else if (entry.hadRecentInput === false) this.#link.record(entry.startTime, { shifted: entry.value });
    }
  }
}
