// Finds a request's Resource Timing entry. An observer sees them even after the page's own buffer is full.
import type { Stream } from '../../build/wasm/engine.js';
import type { Network } from '../generated/report.js';

/** The browser starts a request within this of the page's call; its clock may be a step behind ours. */
const START_WINDOW_MS = [-2, 50] as const;
const END_WINDOW_MS = 1000;

/** In the order of `ResourceTiming` in src/meter/network.rs. */
const MOMENTS = [
  'domainLookupStart',
  'domainLookupEnd',
  'connectStart',
  'secureConnectionStart',
  'connectEnd',
  'requestStart',
] as const;

const watches = new Set<ResourceWatch>();
let observer: PerformanceObserver | undefined;

function offer(entries: PerformanceEntry[]): void {
  for (const watch of watches) watch.consider(entries);
}

export class ResourceWatch {
  readonly #url: string;
  readonly #startedAt: number;
  readonly #candidates: PerformanceResourceTiming[] = [];

  constructor(url: string, startedAt: number) {
    this.#url = url;
    this.#startedAt = startedAt;
    this.consider(performance.getEntriesByName(url, 'resource'));
    if (watches.size === 0) {
      observer = new PerformanceObserver((list) => offer(list.getEntries()));
      observer.observe({ type: 'resource' });
    }
    watches.add(this);
  }

  consider(entries: PerformanceEntry[]): void {
    for (const entry of entries) {
      const delay = entry.startTime - this.#startedAt;
      if (entry.name === this.#url && delay >= START_WINDOW_MS[0] && delay <= START_WINDOW_MS[1]) {
        this.#candidates.push(entry as PerformanceResourceTiming);
      }
    }
  }

  /** Requests to one URL that began together are told apart by when they ended. */
  entry(endedAt: number): PerformanceResourceTiming | undefined {
    offer(observer?.takeRecords() ?? []);
    const distance = (entry: PerformanceResourceTiming): number =>
      Math.abs(entry.startTime - this.#startedAt) + Math.abs(entry.responseEnd - endedAt);
    return this.#candidates
      .filter((entry) => distance(entry) < END_WINDOW_MS)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Gives the stream the entry's moments, and returns the facts that need no computing. */
  read(stream: Stream, endedAt: number): Partial<Network> {
    const entry = this.entry(endedAt);
    if (!entry) return {};
    stream.resource(
      Float64Array.from(MOMENTS, (name) => (entry[name] ? entry[name] - this.#startedAt : NaN)),
    );
    if (entry.encodedBodySize > 0 && entry.encodedBodySize < entry.decodedBodySize) stream.compressed(true);
    // Missing on a page that is not a secure context.
    const serverTiming = entry.requestStart
      ? (entry.serverTiming as readonly PerformanceServerTiming[] | undefined)
      : undefined;
    return {
      protocol: entry.nextHopProtocol || null,
      serverTiming: serverTiming?.map(({ name, duration }) => ({ name, durationMs: duration })) ?? null,
    };
  }

  stop(): void {
    if (watches.delete(this) && watches.size === 0) observer?.disconnect();
  }
}
