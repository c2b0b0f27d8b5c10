// A Response that behaves as the native one, while we read its body first.
// `clone()` and `tee()` will not do: they keep the connection open after the page cancels.
import { READ_AHEAD_BYTES } from '../common/limits.js';
import { type Capture, Ending, Kind } from './capture.js';
import { stamp } from './engine-link.js';

type Signal = AbortSignal | null | undefined;

export function stampFailure(capture: Capture, signal: Signal): void {
  const timedOut = (signal?.reason as Error | undefined)?.name === 'TimeoutError';
  stamp(capture, [Kind.End, timedOut ? Ending.TimedOut : signal?.aborted ? Ending.Aborted : Ending.Failed]);
}

function relay(body: ReadableStream<Uint8Array>, capture: Capture, signal: Signal): ReadableStream {
  // Ours is a byte stream where the native one is, which in WebKit it is not.
  let type: 'bytes' | undefined;
  try {
    body.getReader({ mode: 'byob' }).releaseLock();
    type = 'bytes';
  } catch {
    // A plain stream.
  }
  const reader = body.getReader();
  let controller: ReadableByteStreamController;
  /** Ends our stream as the native one ended, once the page has read all that came before. */
  let finish: (() => void) | undefined;

  // Until then an abort still fails the page's next read, as it does natively.
  const abort = (): void => {
    stampFailure(capture, signal);
    controller.error(signal?.reason);
  };
  const release = (): void => signal?.removeEventListener('abort', abort);
  signal?.addEventListener('abort', abort);

  async function pull(): Promise<void> {
    while (!finish) {
      try {
        const { done, value } = await reader.read();
        if (done) {
          stamp(capture, [Kind.End, Ending.Closed]);
          finish = () => {
            controller.close();
            controller.byobRequest?.respond(0);
          };
        } else {
          stamp(capture, [Kind.Bytes, value.slice()]);
          controller.enqueue(value as Uint8Array<ArrayBuffer>);
          if ((controller.desiredSize as number) <= 0) stamp(capture, [Kind.PastReadAhead]);
          return;
        }
      } catch (error) {
        stampFailure(capture, signal);
        finish = () => controller.error(error);
      }
    }
    if (controller.desiredSize === READ_AHEAD_BYTES) {
      release();
      finish();
    }
  }

  const source = {
    type,
    start: (started: ReadableByteStreamController) => void (controller = started),
    pull,
    cancel(reason: unknown) {
      release();
      stamp(capture, [Kind.End, Ending.Aborted]);
      return reader.cancel(reason);
    },
  };
  const size = type ? undefined : (chunk: Uint8Array) => chunk.length;
  return new ReadableStream(source as UnderlyingSource, { highWaterMark: READ_AHEAD_BYTES, size });
}

/** Gives a constructed Response what only a fetched one has. */
function disguise(copy: Response, native: Response, signal: Signal): Response {
  const define = (key: string, value: unknown): unknown =>
    Object.defineProperty(copy, key, { value, configurable: true, writable: true });
  const methods = Response.prototype as unknown as Record<string, (() => Promise<unknown>) | undefined>;
  for (const key of ['url', 'type', 'redirected', 'headers'] as const) define(key, native[key]);
  define('clone', () => disguise(Response.prototype.clone.call(copy), native, signal));
  // Chromium turns any failure of a constructed body into a TypeError, which would hide an abort.
  for (const key of ['text', 'json', 'blob', 'bytes', 'arrayBuffer', 'formData']) {
    const read = methods[key];
    if (!read) continue;
    define(key, () => {
      const wasUsed = copy.bodyUsed;
      return read.call(copy).catch((error: unknown) => {
        throw signal?.aborted && !wasUsed ? signal.reason : error;
      });
    });
  }
  return copy;
}

export function tapResponse(native: Response, capture: Capture, signal: Signal): Response {
  // Whatever can throw comes before the body is locked, so that the page can still have the native one.
  new Response(null, native);
  const copy = new Response(relay(native.body as ReadableStream<Uint8Array>, capture, signal), native);
  return disguise(copy, native, signal);
}
