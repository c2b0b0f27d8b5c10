// A response that is neither a stream nor a model's by its URL may still hold the answer, as a poll's does.
import { MESSAGE_BYTES } from '../common/limits.js';
import type { Channel, RawFact } from '../common/link.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import { quietly } from '../common/zone.js';
import type { ChannelFact } from '../generated/session.js';
import type { Channels } from './channels.js';
import type { Questions } from './questions.js';

/** Content types that may hold an answer's text, as a response with none may. */
const LEGIBLE = /^$|json|text\/(plain|html|x-|vnd)|proto|msgpack|octet/;
/** While a copy is read, the page cannot close the connection by cancelling. So a slow one is given up. */
const COPY_MS = 300;

async function readCopy(response: Response): Promise<Uint8Array | Blob> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let room = MESSAGE_BYTES;
  const reader = (response.clone().body as ReadableStream<Uint8Array<ArrayBuffer>>).getReader();
  const giveUp = (): unknown => reader.cancel().catch(String);
  const timer = setTimeout(giveUp, COPY_MS);
  for (let read; room > 0 && !(read = await reader.read()).done; room -= read.value.length)
    parts.push(read.value);
  clearTimeout(timer);
  giveUp();
  return parts.length === 1 ? (parts[0] as Uint8Array) : new Blob(parts);
}

/** Whether a response may be a stream, though its type is no stream's. */
function mayGoOn({ headers }: Response, type: string, channel: Channel, questions: Questions): boolean {
  // The widget slows a response, and leaves its length.
  if (headers.has(SIMULATED_HEADER)) return true;
  if (headers.has('content-length')) return false;
  if (questions.isAnyAsked) return true;
  // Much ordinary JSON has no stated length, so it takes a question too.
  if (channel.method !== 'GET') return !/json/.test(type) || channel.hasQuestion === true;
  return /^$|plain/.test(type);
}

/** Unless it must be relayed, it is recorded from a copy, so that the page keeps the browser's own. */
export function mustRelay(
  response: Response,
  channel: Channel,
  channels: Channels,
  questions: Questions,
): boolean {
  const type = response.headers.get('content-type') ?? '';
  const isLegible = channels.recordIfFollowing(channel) && LEGIBLE.test(type);
  if (isLegible && mayGoOn(response, type, channel, questions)) return true;

  const note = (fact: ChannelFact | RawFact): void =>
    quietly(() => channels.take(performance.now(), fact, channel));
  const end = (): void => note({ ended: 'closed' });
  if (!isLegible) end();
  else
    void readCopy(response)
      .then((binary) => note({ binary }), String)
      .then(end);
  return false;
}
