// A Response that behaves as the native one, while we read its body first.
import type { Channel } from '../common/link.js';
import { relay } from './relay.js';

type BodyMethod = (this: Response) => Promise<unknown>;

const BODY_METHODS = ['text', 'json', 'blob', 'bytes', 'arrayBuffer', 'formData'];

/**
 * Browsers do not pass on why a constructed body failed, so an abort would look like a network error, or the
 * reverse. Only Chromium's "Failed to fetch", for a network error, is what it says natively.
 */
function withNativeErrors(read: BodyMethod, copy: Response, channel: Channel): BodyMethod {
  return function () {
    const wasUsed = this.bodyUsed;
    const isUntouched = this === copy && !wasUsed && !this.body?.locked;
    // After an abort browsers refuse at once, and leave the body unused.
    if (isUntouched && channel.signal?.aborted) return channel.refuse?.() as Promise<unknown>;
    return read.call(this).catch((error: unknown) => {
      const isNative = wasUsed || (/to fetch/.test(error as string) && !channel.signal?.aborted);
      throw isNative ? error : (channel.error ?? error);
    });
  };
}

/** Gives a constructed Response what only a fetched one has, through a prototype of its own. */
function disguise(copy: Response, { url, type, redirected, headers }: Response, channel: Channel): Response {
  const mask: Record<string, unknown> = {
    __proto__: Response.prototype,
    url,
    type,
    redirected,
    headers,
    // The browser blames our read for the work of the page's read loop, so we note where that loop begins.
    get body(): unknown {
      channel.reader = Error();
      return super.body;
    },
    clone(this: Response) {
      return disguise(Response.prototype.clone.call(this), this, channel);
    },
  };
  // Chromium blames the work after `await response.json()` on whoever called the native method, so there it is
  // wrapped only where an abort needs that.
  if (channel.signal || !('PerformanceScriptTiming' in globalThis))
    for (const key of BODY_METHODS) mask[key] &&= withNativeErrors(mask[key] as BodyMethod, copy, channel);
  return Object.setPrototypeOf(copy, mask) as Response;
}

export function tapResponse(native: Response, channel: Channel): Response {
  // Whatever can throw comes before the body is locked, so that the page can still have the native one.
  // Chromium gives a 204 a body, which no constructed 204 may have.
  new Response('', native);
  return disguise(new Response(relay(native, channel), native), native, channel);
}
