// A stream that gives the page a response's bytes, after we have noted when each came.
//
// `clone()` and `tee()` keep the connection open after the page cancels. With a read loop of our own, the browser
// would blame us for all that the page does with a chunk. So the browser pipes the body to us.
import { READ_AHEAD_BYTES } from '../common/limits.js';
import type { Channel } from '../common/link.js';
import { quietly } from '../common/zone.js';
import type { ChannelFact } from '../generated/session.js';
import { listen } from './builtins.js';
import { isCopied, tell } from './channels.js';

type Chunk = Uint8Array<ArrayBuffer>;

export function failureOf({ signal }: Channel): ChannelFact {
  if (!signal?.aborted) return { ended: 'failed' };
  return { ended: (signal.reason as Error | undefined)?.name === 'TimeoutError' ? 'timedOut' : 'aborted' };
}

function joined(parts: Chunk[], length: number): Chunk {
  const whole = new Uint8Array(length);
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** In WebKit a response's body is not. */
function isByteStream(body: ReadableStream): boolean {
  try {
    body.getReader({ mode: 'byob' }).releaseLock();
    return true;
  } catch {
    return false;
  }
}

export function relay(native: Response, channel: Channel): ReadableStream {
  const { signal } = channel;
  const body = native.body as ReadableStream<Chunk>;
  const isBytes = isByteStream(body);
  const isFromNetwork = native.type !== 'default';
  // WebKit has an error of its own for a read after an abort, which a used body still gives.
  const refuse = (): Promise<unknown> =>
    isFromNetwork && !isBytes ? native.text() : Promise.reject(signal?.reason as Error);
  channel.refuse = refuse;

  const unread: Chunk[] = [];
  let unreadBytes = 0;
  let toPage: ReadableByteStreamController;
  let fromNetwork: WritableStreamDefaultController;
  let isPageWaiting = false;
  /** Set once the native stream has ended. It ends ours in the same way. */
  let finish: (() => void) | undefined;
  /** Lets the pipe go on, where it has stopped for being too far ahead of the page. */
  let resume: (() => void) | undefined;

  function give(): void {
    // An abort fails all that the page has yet to read, even where we have read to the end.
    if (isPageWaiting && finish && signal?.aborted) return void refuse().catch(fail);
    if (isPageWaiting && unread.length > 0) {
      // One read of the network gives all that has come. Chunk by chunk, a slow page would never catch up.
      const isJoined = isFromNetwork && unread.length > 1;
      const chunk = isJoined ? joined(unread.splice(0), unreadBytes) : (unread.shift() as Chunk);
      unreadBytes -= chunk.length;
      isPageWaiting = false;
      toPage.enqueue(chunk);
    }
    if (unread.length === 0) finish?.();
  }

  function write(chunk: Chunk): Promise<void> | undefined {
    quietly(() => {
      if (isCopied(channel)) tell(channel, { bytes: chunk.slice() });
    });
    unread.push(chunk);
    unreadBytes += chunk.length;
    give();
    if (unreadBytes >= READ_AHEAD_BYTES) return pause();
  }

  function pause(): Promise<void> {
    tell(channel, 'pastReadAhead');
    // A pipe that has stopped would not tell us of an abort.
    if (signal && !resume) quietly(() => listen(signal, 'abort', () => resume?.()));
    return new Promise((resolve) => (resume = resolve));
  }

  function close(): void {
    tell(channel, { ended: 'closed' });
    finish = () => {
      toPage.close();
      toPage.byobRequest?.respond(0);
    };
    give();
  }

  function fail(error: unknown): void {
    channel.error = error;
    tell(channel, failureOf(channel));
    finish = () => toPage.error(error);
    if (signal?.aborted || unread.length === 0) finish();
  }

  const sink = new WritableStream<Chunk>({
    start: (controller) => void (fromNetwork = controller),
    write,
    close,
    abort: fail,
  });
  // However the pipe breaks, the page's stream must not be left waiting.
  const piped = body.pipeTo(sink).catch(fail);

  const source = {
    type: isBytes ? 'bytes' : undefined,
    start: (controller: ReadableByteStreamController) => void (toPage = controller),
    pull() {
      isPageWaiting = true;
      // After an abort the native stream says what is left to give.
      if (finish || !signal?.aborted) give();
      resume?.();
    },
    cancel(reason: unknown) {
      tell(channel, { ended: 'aborted' });
      // The pipe then cancels the native stream, with the same reason.
      fromNetwork.error(reason);
      resume?.();
      return piped;
    },
  };
  return new ReadableStream(source as UnderlyingSource, { highWaterMark: 0 });
}
