// Who is observing, and which of them a request is for.
import type { Observer } from '../common/link.js';
import type { Options, UrlPattern } from '../common/options.js';
import { warnOnce } from '../common/warn-once.js';

/** Those who observe the whole page. They share one measurement of each request. */
export const pageObservers = new Set<Observer>();

/** One draw serves a page load, so that a visit is measured whole or not at all. */
const drawOfVisit = Math.random();

/** Where there is no page, as on a server, there are no visits, and each request has a draw of its own. */
export function isVisitDrawn({ sampleRate = 1 }: Options): boolean {
  if (!(sampleRate >= 0 && sampleRate <= 1)) warnOnce('sampleRate must be from 0 to 1');
  return !globalThis.document || drawOfVisit < sampleRate;
}

export function matches(pattern: UrlPattern | undefined, url: string): boolean {
  if (!pattern || !url) return false;
  try {
    if (typeof pattern === 'function') return pattern(url);
    return typeof pattern === 'string' ? url.includes(pattern) : url.search(pattern) >= 0;
  } catch (error) {
    warnOnce('your match or ignore threw.', error);
    return false;
  }
}

/** Those who want to hear of a request. Our own views have no `ignore`, and follow the page's. */
export function observersOf(url: string, own?: Observer): Observer[] {
  const draw = globalThis.document ? drawOfVisit : Math.random();
  const everyone = own ? [own, ...pageObservers] : [...pageObservers];
  const drawn = everyone.filter(({ options }) => draw < (options.sampleRate ?? 1));
  const ignoring = drawn.filter(({ options }) => matches(options.ignore, url));
  return drawn.filter((observer) =>
    observer.options.widget ? ignoring.length === 0 : !ignoring.includes(observer),
  );
}
