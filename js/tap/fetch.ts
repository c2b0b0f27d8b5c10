import { type Capture, Ending, Kind, type Observer } from './capture.js';
import { measure, stamp } from './engine-link.js';
import { intercept } from './patch.js';
import { capture, isStreaming } from './requests.js';
import { stampFailure, tapResponse } from './response.js';

/** One of our taps is calling the `fetch` beneath it, which may be another of ours. */
let isInside = false;
/** Where a wrapper between two of our taps is asynchronous, they meet again at the result. */
const results = new WeakMap<object, [Capture, tap: unknown]>();

/** A Request's body can only be read from a copy. A `no-cors` Request refuses a stream, which we must not read. */
function readBody(request: Request): Promise<string> | undefined {
  let copy: Request | undefined;
  try {
    return new Request((copy = request.clone()), { mode: 'no-cors' }).text().catch(String);
  } catch {
    copy?.body?.cancel().catch(String);
  }
}

export function tapFetch(inner: typeof fetch, own?: Observer): typeof fetch {
  const tap = intercept(inner, (send, self, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const request = (input as Partial<Request> | undefined)?.url ? (input as Request) : undefined;
    // A keepalive request is a beacon, such as our own exporter's.
    const captured =
      !isInside &&
      !init?.keepalive &&
      capture('fetch', request?.url ?? input, init?.method ?? request?.method, own);
    if (!captured) return send();

    const signal = init?.signal === undefined ? request?.signal : init.signal;
    const reroute =
      captured.interest && captured.observers.find(({ options }) => options.reroute)?.options.reroute;
    captured.headers = init?.headers ?? request?.headers;
    captured.body = init?.body ?? (request && captured.interest && readBody(request));

    const claim = <T>(result: T, replacement = result): T => {
      const [beneath, itsTap] = results.get(result as object) ?? [];
      if (beneath && itsTap !== tap) beneath.dropped = true;
      results.set(Object(replacement) as object, [captured, tap]);
      return replacement;
    };
    const onResponse = (response: Response): Response => {
      try {
        const header = (name: string): string | null => response.headers.get(name);
        // An opaque response has no status, and shows us nothing.
        if (response.status && (captured.interest || isStreaming(header))) {
          stamp(captured, [Kind.Headers, response.status, header]);
          if (!captured.interest) measure(captured);
          if (response.ok && response.body && !captured.dropped) {
            return claim(response, tapResponse(response, captured, signal));
          }
          stamp(captured, [Kind.End, Ending.Closed]);
          return claim(response);
        }
      } catch {
        // Not a Response that we can read, so it is left alone.
      }
      captured.dropped = true;
      return response;
    };

    let sent: Promise<Response>;
    isInside = true;
    try {
      sent = (reroute ? reroute(inner).apply(self, args as [string]) : send()) as Promise<Response>;
    } finally {
      isInside = false;
    }
    if (captured.interest) measure(captured);
    return Promise.resolve(sent).then(onResponse, (error: unknown) => {
      stampFailure(captured, signal);
      throw claim(error);
    });
  });
  return tap;
}
