import { type Channel, type Observer, isExpected } from '../common/link.js';
import { outsideZone, quietly } from '../common/zone.js';
import { requestMember, urlText } from './builtins.js';
import { isCandidate, isObserved, openChannel, respond, tell } from './channels.js';
import { tap } from './log.js';
import { intercept } from './patch.js';
import { failureOf } from './relay.js';
import { tapResponse } from './response.js';

/** The request for which one of our taps is calling the `fetch` beneath it, which may be another of ours. */
let sending: Channel | undefined;
/** Where a wrapper between two of our taps is asynchronous, they meet again at the response or the error. */
const results = new WeakMap<object, [Channel, tap: unknown]>();

/** Of two taps on one request the outer one measures, for the observers of both. */
function absorb(outer: Channel, inner: Channel): void {
  outer.observers.push(...inner.observers);
  if (!isExpected(outer)) outer.interest = inner.interest;
  // A tracer between the two has added its own.
  outer.headers = inner.headers;
  tell(inner, 'dropped');
}

/** A Request's body can only be read from a copy. A `no-cors` Request refuses a stream, which we must not read. */
function readBody(request: Request): Promise<string> | undefined {
  if (!/json|text/.test(requestMember(request, 'headers')?.get('content-type') ?? '')) return;
  let copy: Request | undefined;
  try {
    copy = Request.prototype.clone.call(request);
    return new Request(copy, { mode: 'no-cors' }).text().catch(String);
  } catch {
    copy?.body?.cancel().catch(String);
  }
}

/** It throws for arguments that `fetch` will refuse in its own way. */
function channelOf([input, init]: unknown[], own?: Observer): Channel | undefined {
  const request = input instanceof Request ? input : undefined;
  const member = <Key extends 'method' | 'headers' | 'signal'>(key: Key): Request[Key] | undefined => {
    const given = requestMember(init, key);
    return given === undefined ? requestMember(request, key) : given;
  };
  const channel = openChannel(
    'fetch',
    requestMember(request, 'url') ?? urlText(input),
    member('method'),
    own,
  );
  // A keepalive request is most often a beacon, such as an exporter's, which no `match` is meant for.
  if (requestMember(init, 'keepalive') && !channel.interest.endsWith('Route')) return;
  channel.signal = member('signal');
  channel.headers = member('headers');
  channel.body = requestMember(init, 'body');
  if (request && isCandidate(channel)) channel.body ??= readBody(request);
  return channel;
}

/** Gives the response that the page is to get, or nothing for one that must be left alone. */
function take(response: Response, channel: Channel): Response | undefined {
  // What another wrapper has added to a response would be missing from ours.
  const isSubclass = response instanceof Response && response.constructor !== Response;
  if (isSubclass || Object.keys(response).length > 0) return;
  const { status, headers, ok, body } = response;
  // An opaque response has no status, and shows us nothing.
  if (!status) return;
  respond(channel, status, headers, headers.get('content-type'));
  if (!ok || !body || channel.isDropped) tell(channel, { ended: 'closed' });
  else if (isCandidate(channel) || tap.recording?.mustRelay(response, channel))
    return tapResponse(response, channel);
  return response;
}

export function tapFetch(inner: typeof fetch, own?: Observer): typeof fetch {
  /** Absorbs the tap beneath that gave `result`, and leaves what we give for a tap above to find. */
  function claim(channel: Channel, result: unknown, given = result): void {
    const [beneath, itsTap] = results.get(result as object) ?? [];
    if (beneath && itsTap !== tapped) absorb(channel, beneath);
    results.set(Object(given) as object, [channel, tapped]);
  }

  function follow(channel: Channel, sent: Promise<Response>): Promise<Response> {
    const onResponse = (response: Response): Response => {
      const given = quietly(() => take(response, channel));
      if (given) claim(channel, response, given);
      else tell(channel, 'dropped');
      return given ?? response;
    };
    const onFailure = (error: unknown): never => {
      tell(channel, failureOf(channel));
      claim(channel, error);
      throw error;
    };
    return outsideZone(() => Promise.resolve(sent).then(onResponse, onFailure));
  }

  const tapped = intercept(inner, (send, self, args) => {
    const channel = quietly(() => channelOf(args, own));
    if (channel && sending) absorb(sending, channel);
    if (!channel || sending) return send();

    const reroute = channel.observers.find(({ options }) => options.reroute)?.options.reroute;
    let sent: unknown;
    sending = channel;
    try {
      sent = reroute ? Reflect.apply(reroute(inner, channel), self, args) : send();
    } finally {
      sending = undefined;
    }
    tell(channel, 'opened');
    // A promise of ours would be rejected a microtask later than the browser's.
    if (channel.signal?.aborted) {
      claim(channel, channel.signal);
      tell(channel, failureOf(channel));
      return sent;
    }
    return isObserved(channel) ? follow(channel, sent as Promise<Response>) : sent;
  });
  return tapped;
}
