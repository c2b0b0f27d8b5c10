import * as wasm from '../../build/wasm/sim.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import { Stopwatch, unlessAborted } from './clock.js';
import { loadCore } from './core.js';
import { refuse } from './fields.js';
import { type Feed, pacedResponse, signalOf } from './response.js';
import { type Source, readSource, tagged } from './sources.js';

export interface ThrottleOptions {
  /** Which responses to slow. By default, those with a content type that a model's stream can have. */
  match?: (response: Response) => boolean;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
}

const STREAM_TYPES = /^[^;]*(event-?stream|json|text\/plain)/i;
/** Past this, the real response waits for the slowed one. */
const READ_AHEAD_BYTES = 8 * 2 ** 20;

const mayBeStream = ({ headers }: Response) => STREAM_TYPES.test(headers.get('content-type') ?? '');

function slowed(body: ReadableStream<Uint8Array>, throttle: wasm.Throttle, clock: Stopwatch): Feed {
  const reader = body.getReader();
  const failures: unknown[] = [];
  let hasEnded = false;
  let isReleased = false;
  let onArrival = () => {};
  let onRoom = () => {};

  // Reading ahead is what tells a slow server from a slowed page.
  async function readAhead(): Promise<void> {
    for (;;) {
      const { done, value } = await reader.read();
      if (done || isReleased) return;
      throttle.push(value, clock.now);
      onArrival();
      while (!isReleased && throttle.scheduledBytes() > READ_AHEAD_BYTES) {
        await new Promise<void>((resume) => (onRoom = resume));
      }
    }
  }
  void readAhead()
    .catch((error: unknown) => failures.push(error))
    .then(() => {
      if (!isReleased) throttle.finish(clock.now);
      hasEnded = true;
      onArrival();
    });

  return {
    async next(stopped) {
      while (!isReleased) {
        const dueAt = throttle.nextDue();
        if (dueAt === undefined) {
          if (hasEnded) break;
          await new Promise<void>((resume) => (onArrival = resume));
        } else if (dueAt > clock.now) await clock.until(dueAt, stopped);
        else {
          onRoom();
          return throttle.take(clock.now) as Uint8Array<ArrayBuffer>;
        }
      }
      // A broken connection is reported after all that came before it.
      if (failures.length > 0) throw failures[0];
      return null;
    },
    release(reason) {
      isReleased = true;
      throttle.free();
      onRoom();
      reader.cancel(reason).catch(() => {});
    },
  };
}

/**
 * A `fetch` whose real responses arrive at the pace of `source`, byte for byte the same. It can slow a
 * response and never speed one up. If the wasm cannot load, responses come back untouched.
 */
export function throttleFetch(
  realFetch: typeof fetch,
  source: Source,
  { match = mayBeStream, assetsUrl }: ThrottleOptions = {},
): typeof fetch {
  if (typeof realFetch !== 'function') refuse('fetch', 'a function', realFetch);
  if (typeof match !== 'function') refuse('match', 'a function', match);
  const played = tagged(readSource(source));
  const loaded = loadCore(assetsUrl).then(
    () => true,
    (error: Error) => (console.warn(`${error.message}. Responses are not slowed.`), false),
  );

  return async (...request) => {
    const clock = new Stopwatch();
    const response = await realFetch(...request);
    const signal = signalOf(...request);
    const { body, status, statusText } = response;
    const mayHaveBody = response.ok && status !== 204 && status !== 205;
    if (!body || !mayHaveBody || !match(response) || !(await unlessAborted(loaded, signal))) return response;
    const headers = new Headers(response.headers);
    headers.set(SIMULATED_HEADER, '1');
    const throttle = new wasm.Throttle(played, headers.get('content-type') ?? '');
    const { url, type, redirected } = response;
    const init = { status, statusText, headers };
    return pacedResponse(slowed(body, throttle, clock), init, { url, type, redirected }, signal);
  };
}
