import { type Capture, Ending, Interest, Kind, type Observer } from './capture.js';
import { drop, measure, stamp } from './engine-link.js';
import { intercept } from './patch.js';
import { capture, isStreaming } from './requests.js';
import { stampFailure, tapResponse } from './response.js';

/** The request for which one of our taps is calling the `fetch` beneath it, which may be another of ours. */
let sending: Capture | undefined;
/** Where a wrapper between two of our taps is asynchronous, they meet again at the result. */
const results = new WeakMap<object, [Capture, tap: unknown]>();

/** Of two taps on one request the outer one measures, for the observers of both. */
function absorb(outer: Capture, inner: Capture): void {
  outer.observers.push(...inner.observers);
  outer.interest ||= inner.interest;
  // A tracer between the two has added its own.
  outer.headers = inner.headers;
  drop(inner);
}

/** A Request's body can only be read from a copy. A `no-cors` Request refuses a stream, which we must not read. */
function readBody(request: Request): Promise<string> | undefined {
  let copy: Request | undefined;
  if (!/json|text/.test(request.headers.get('content-type') as string)) return;
  try {
    return new Request((copy = request.clone()), { mode: 'no-cors' }).text().catch(String);
  } catch {
    copy?.body?.cancel().catch(String);
  }
}

export function tapFetch(inner: typeof fetch, own?: Observer): typeof fetch {
  const tap = intercept(inner, (send, self, args) => {
    let found: Capture | undefined;
    try {
      const [input, init] = args as Parameters<typeof fetch>;
      const request = (input as Partial<Request>).url ? (input as Request) : undefined;
      found = capture('fetch', request?.url ?? input, init?.method ?? request?.method, own);
      if (found) {
        // A keepalive request is most often a beacon, such as an exporter's, which no `match` is meant for.
        if (init?.keepalive) found.interest &= ~Interest.Requested;
        found.signal = init?.signal === undefined ? request?.signal : init.signal;
        found.headers = init?.headers ?? request?.headers;
        found.body = init?.body ?? (request && found.interest && readBody(request));
      }
    } catch {
      // Arguments that `fetch` will refuse in its own way.
    }
    const captured = found;
    if (captured && sending) absorb(sending, captured);
    if (!captured || sending) return send();

    const reroute =
      captured.interest && captured.observers.find(({ options }) => options.reroute)?.options.reroute;
    const claim = <T>(result: T, replacement = result): T => {
      const [beneath, itsTap] = results.get(result as object) ?? [];
      if (beneath && itsTap !== tap) absorb(captured, beneath);
      results.set(Object(replacement) as object, [captured, tap]);
      return replacement;
    };
    const onResponse = (response: Response): Response => {
      try {
        const { status, headers } = response;
        // An opaque response has no status, and shows us nothing. What another wrapper has added to a
        // response would be missing from ours.
        if (
          status &&
          !Object.keys(response)[0] &&
          (captured.interest || isStreaming(headers.get('content-type')))
        ) {
          stamp(captured, [Kind.Headers, status, headers]);
          if (!captured.interest) measure(captured);
          if (response.ok && response.body && !captured.dropped) {
            return claim(response, tapResponse(response, captured));
          }
          stamp(captured, [Kind.End, Ending.Closed]);
          return claim(response);
        }
      } catch {
        // Not a Response that we can read, so it is left alone.
      }
      drop(captured);
      return response;
    };

    let sent: Promise<Response>;
    sending = captured;
    try {
      sent = (reroute ? reroute(inner).apply(self, args as [string]) : send()) as Promise<Response>;
    } finally {
      sending = undefined;
    }
    if (captured.interest) measure(captured);
    return Promise.resolve(sent).then(onResponse, (error: unknown) => {
      stampFailure(captured, error);
      throw claim(error);
    });
  });
  return tap;
}
