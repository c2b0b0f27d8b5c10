import * as wasm from '../../build/wasm/sim.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import { Stopwatch, unlessAborted } from './clock.js';
import { loadCore } from './core.js';
import { readFlag, refuse } from './fields.js';
import { peek } from './peek.js';
import { type BodySource, pacedResponse, signalOf } from './response.js';
import { type Source, readSource, tagged } from './sources.js';

export interface ThrottleOptions {
  /** Which responses to slow. By default: event streams, JSON lines, plain text, and JSON that holds a model's output. */
  match?: (response: Response) => boolean;
  /**
   * For a `fetch` that all of a page's requests go through. It slows only a known format, or a stream that
   * answers a POST. A feed, a file or a short reply comes back as the browser's own response.
   */
  onlyAnswers?: boolean;
  /** With `onlyAnswers`: says, once its headers have come, that a GET was made for a question and is no feed. */
  isAsked?: () => boolean;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
}

const STREAM_TYPES = /^$|^[^;]*(event-?stream|json|text\/plain)/i;
/** Past this, the real response waits for the slowed one. */
const READ_AHEAD_BYTES = 8 * 2 ** 20;

const mayBeStream = ({ headers }: Response) => STREAM_TYPES.test(headers.get('content-type') ?? '');

function methodOf(input: RequestInfo | URL, init?: RequestInit): string {
  return (init?.method ?? (input as Partial<Request>).method ?? 'GET').toUpperCase();
}

async function shouldSlow(
  response: Response,
  mayHoldPrompt: boolean,
  onlyAnswers: boolean,
): Promise<boolean> {
  const known = { contentType: response.headers.get('content-type') ?? '', mayHoldPrompt, onlyAnswers };
  const byHeaders = wasm.shouldSlow({ ...known, progress: 'headers' }, new Uint8Array());
  if (byHeaders !== undefined) return byHeaders;
  const { bytes, isWhole } = await peek(response);
  return wasm.shouldSlow({ ...known, progress: isWhole ? 'whole' : 'start' }, bytes) === true;
}

function slowed(body: ReadableStream<Uint8Array>, throttle: wasm.Throttle, clock: Stopwatch): BodySource {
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
  { match, onlyAnswers = false, isAsked, assetsUrl }: ThrottleOptions = {},
): typeof fetch {
  if (typeof realFetch !== 'function') refuse('fetch', 'a function', realFetch);
  if (match !== undefined && typeof match !== 'function') refuse('match', 'a function', match);
  if (isAsked !== undefined && typeof isAsked !== 'function') refuse('isAsked', 'a function', isAsked);
  readFlag(onlyAnswers, 'onlyAnswers');
  const played = tagged(readSource(source));
  const loaded = loadCore(assetsUrl).then(
    () => true,
    (error: Error) => (console.warn(`${error.message}. Responses are not slowed.`), false),
  );

  return async (...request) => {
    const clock = new Stopwatch();
    const response = await realFetch(...request);
    const signal = signalOf(...request);
    const { status, statusText } = response;
    const mayHaveBody = response.ok && status !== 204 && status !== 205;
    const mayHoldPrompt = methodOf(...request) !== 'GET' || isAsked?.() === true;
    const isSlowed =
      mayHaveBody &&
      response.body &&
      (match ?? mayBeStream)(response) &&
      (await unlessAborted(loaded, signal)) &&
      // The caller's own `match` needs no second opinion.
      ((match && !onlyAnswers) || (await shouldSlow(response, mayHoldPrompt, onlyAnswers)));
    // A peek has given the response another body, so it is taken only now.
    const { body } = response;
    if (!isSlowed || !body) return response;
    const headers = new Headers(response.headers);
    headers.set(SIMULATED_HEADER, '1');
    const throttle = new wasm.Throttle(played, headers.get('content-type') ?? '');
    const { url, type, redirected } = response;
    const init = { status, statusText, headers };
    return pacedResponse(slowed(body, throttle, clock), init, { url, type, redirected }, signal);
  };
}
