// A channel is one request or socket. Until the recorder has come, only those that may be a model's are noted.
import { type Channel, type Observer, type RawFact, isExpected, routeOf } from '../common/link.js';
import { quietly } from '../common/zone.js';
import type { Transport } from '../generated/report.js';
import type { ChannelFact } from '../generated/session.js';
import { flushAction } from './actions.js';
import { noteAddress } from './addresses.js';
import { recorder, tap } from './log.js';
import { matches, observersOf } from './observers.js';

const MODEL_PATH =
  /^POST .*(\/(completions?|responses|v1\/messages|api\/(chat|generate)|converse-stream|invoke-with-response-stream)|:streamGenerateContent)\/?$/;
const STREAMING_TYPE = /event-?stream|nd-?json|json-?(l|seq)|stream\+json/i;

/** A request that is being made now. It throws for a URL that the browser will refuse. */
export function openChannel(transport: Transport, target: string, method = 'GET', own?: Observer): Channel {
  const openedAt = performance.now();
  const isManual = transport === 'manual';
  const url = globalThis.document && !isManual ? new URL(target, document.baseURI).href : target;
  const observers = observersOf(url, own);
  const channel: Channel = {
    transport,
    url,
    method: method.toUpperCase(),
    openedAt,
    observers,
    event: globalThis.event,
    interest: 'streamingType',
  };
  const route = routeOf(channel);
  if (isManual || observers.some(({ options }) => matches(options.match, url)))
    channel.interest = 'requested';
  else if (tap.modelRoutes.has(route)) channel.interest = 'provenRoute';
  else if (MODEL_PATH.test(route)) channel.interest = 'knownRoute';
  noteAddress();
  return channel;
}

export const isObserved = (channel: Channel): boolean => channel.observers.length > 0;

/** Whether it may be a model's, by its URL or by its response's type. */
export const isCandidate = (channel: Channel): boolean =>
  isObserved(channel) && (isExpected(channel) || channel.response?.isStream === true);

/** Whether a read or a message is worth copying. */
export const isCopied = (channel: Channel): boolean => tap.recording?.wants(channel) ?? isCandidate(channel);

export function tell(channel: Channel, fact: ChannelFact | RawFact, at = performance.now()): void {
  if (channel.isDropped || !(tap.recording || isCandidate(channel))) return;
  quietly(() => {
    flushAction();
    recorder.take([at, fact, channel]);
  });
}

/** Takes a response's headers. */
export function respond(
  channel: Channel,
  status: number,
  headers: Headers | string,
  type: string | null,
  at = performance.now(),
): void {
  channel.response = { at, status, headers, type, isStream: STREAMING_TYPE.test(type ?? '') };
  tell(channel, 'headers', at);
}
