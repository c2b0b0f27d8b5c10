// Decides which requests are looked at, and for whom.
import type { UrlPattern } from '../common/options.js';
import { routeOf } from '../common/route.js';
import type { Transport } from '../generated/report.js';
import { lastAction } from './actions.js';
import { type Capture, Interest, type Observer } from './capture.js';
import { failure, modelRoutes, warn } from './engine-link.js';

const MODEL_PATH =
  /^POST .*(\/(completions?|responses|v1\/messages|api\/(chat|generate)|converse-stream|invoke-with-response-stream)|:streamGenerateContent)\/?$/;
const STREAMING_TYPE = /event-?stream|nd-?json|json-?(l|seq)|stream\+json/i;

/** Those who observe the whole page. They share one capture of each request. */
export const pageObservers = new Set<Observer>();

let hasWarned = false;

function matches(pattern: UrlPattern | undefined, url: string): unknown {
  try {
    if (typeof pattern === 'function') return pattern(url);
    return pattern && (typeof pattern === 'string' ? url.includes(pattern) : url.search(pattern) >= 0);
  } catch (error) {
    if (!hasWarned) warn('your match or ignore threw.', error);
    hasWarned = true;
  }
}

/** A capture of a request that is being made now, unless nobody wants one. It never throws. */
export function capture(
  transport: Transport,
  target: unknown,
  method = 'GET',
  own?: Observer,
): Capture | undefined {
  const startedAt = performance.now();
  try {
    const page = globalThis.document as Document | undefined;
    const url = page && target ? new URL(target as string, page.baseURI).href : `${target as string}`;
    const draw = lastAction?.draw ?? Math.random();
    const everyone = own ? [own, ...pageObservers] : [...pageObservers];
    const ignored = everyone.filter(({ options }) => url && matches(options.ignore, url));
    // The widget has no `ignore` of its own, and follows the page's.
    const observers = everyone.filter(
      (observer) =>
        !(observer.options.widget ? ignored[0] : ignored.includes(observer)) &&
        draw < (observer.options.sampleRate ?? 1),
    );
    method = method.toUpperCase();
    const route = routeOf(method, url);
    const interest =
      transport === 'manual' || observers.some(({ options }) => url && matches(options.match, url))
        ? Interest.Requested
        : MODEL_PATH.test(route) || modelRoutes.has(route)
          ? Interest.KnownRoute
          : Interest.StreamingType;
    if (observers[0] && !(failure && url)) {
      return {
        transport,
        url,
        method,
        startedAt,
        action: lastAction,
        hidden: page?.hidden,
        interest,
        observers,
        queue: [],
      };
    }
  } catch {
    // A URL that the browser will refuse too.
  }
}

export function isStreaming(contentType: string | null): boolean {
  return STREAMING_TYPE.test(contentType as string);
}
