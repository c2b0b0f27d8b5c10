// Passes on what the browser itself measures: requests, long frames, layout shifts and the answer to input.
import type { Link } from '../common/link.js';
import { outsideZone } from '../common/zone.js';
import type { LongFrame, ResourceTiming } from '../generated/session.js';

type Measured = PerformanceEntry &
  LongFrame &
  ResourceTiming & { initiatorType: string; hadRecentInput?: boolean; value: number };

const INPUTS = ['keydown', 'pointerdown'];

export class Measurements {
  readonly #link: Link;
  #observer: PerformanceObserver | undefined;
  #isObserving = false;
  #since = 0;
  #shownOrHiddenAt = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Call it when a watch begins, and when the page is hidden or shown. */
  start(since: number): void {
    this.#shownOrHiddenAt = since;
    if (this.#isObserving) return;
    this.#isObserving = true;
    this.#since = since;
    // A visit's first answer begins before the engine has come, so the browser's buffers are asked too.
    const buffered = !this.#observer;
    this.#observer = outsideZone(() => new PerformanceObserver((list) => this.#record(list.getEntries())));
    for (const type of INPUTS)
      outsideZone(() => addEventListener(type, this.#onInput, { capture: true, passive: true }));
    for (const type of ['resource', 'long-animation-frame', 'layout-shift'])
      if (PerformanceObserver.supportedEntryTypes.includes(type)) this.#observer.observe({ type, buffered });
  }

  flush(): void {
    this.#record(this.#observer?.takeRecords() ?? []);
  }

  stop(): void {
    if (!this.#isObserving) return;
    this.#isObserving = false;
    this.#observer?.disconnect();
    for (const type of INPUTS) removeEventListener(type, this.#onInput, true);
  }

  /** A task that is posted from a frame's callback runs once that frame has been drawn. */
  readonly #onInput = ({ timeStamp }: Event): void => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      // The key may have led to another tab, and a hidden page has no frames.
      if (timeStamp > this.#shownOrHiddenAt) this.#link.record(performance.now(), { responded: timeStamp });
      port1.close();
    };
    requestAnimationFrame(() => port2.postMessage(0));
  };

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
