// Passes one request's stamps to its wasm stream.
import type { Stream } from '../../build/wasm/engine.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import { type Capture, Ending, Interest, Kind, type Stamp } from '../tap/capture.js';
import { checked } from './extract.js';

/** The numbers of `Relevance` in src/meter/intake.rs. */
export const enum Relevance {
  Undecided,
  Reported,
  Ignored,
}

/** An EventSource gives only the events that are asked for by name, and a page may not ask for these. */
const NAMED_EVENTS =
  'message_start message_delta message_stop message-end response.completed response.incomplete response.failed done';
/** Socket.IO's long polling, which has the same path as its WebSocket. */
const POLLING = /[?&]EIO=\d.*transport=polling/;

/** In the order of `Ending`, where any other outcome is the one before these. */
const UNFINISHED = ['aborted', 'truncated', 'error'];

const encoder = new TextEncoder();

export class Feed {
  simulated = false;
  endedAt: number | undefined;
  lastStampAt: number;
  readonly #stream: Stream;
  readonly #capture: Capture;
  readonly #isRead: boolean;
  #hasHeaders = false;
  #hasLength = false;
  #isEmpty = false;
  /** The user acted between the opening of an EventSource and its first output. */
  #hasActedSince = false;

  /** Where `isRead` is false, the stream is timed but its content is passed over. */
  constructor(stream: Stream, capture: Capture, isRead: boolean) {
    this.#stream = stream;
    this.#capture = capture;
    this.#isRead = isRead;
    this.lastStampAt = capture.startedAt;
    if (!isRead) stream.passedStreams();
    if (capture.transport === 'eventsource')
      for (const name of NAMED_EVENTS.split(' ')) capture.listen?.(name);
  }

  take([now, fact]: Stamp): void {
    const stream = this.#stream;
    const at = now - this.#capture.startedAt;
    if (fact[0] === Kind.Mark) return stream.mark(at, String(fact[1]));
    if (this.endedAt !== undefined) return;
    this.lastStampAt = now;
    switch (fact[0]) {
      case Kind.Headers:
        return this.#headers(at, fact[1], fact[2]);
      case Kind.PastReadAhead:
        return stream.passedReadAhead();
      case Kind.End:
        this.endedAt = now;
        return stream.end(at, fact[1]);
      case Kind.Declared:
        return this.end(now, Ending.DeclaredAborted + UNFINISHED.indexOf(fact[1] as string));
    }
    if (fact[0] === Kind.Message && fact[1] === undefined) {
      if (fact[2] === 'open') return this.#headers(at, 200, 'content-type: text/event-stream');
      // An EventSource has one `error` for every way to end.
      return this.end(now, this.#hasHeaders ? Ending.Closed : Ending.Failed);
    }
    if (fact[0] === Kind.Message && !stream.hasOutput())
      this.#hasActedSince = fact[3] !== this.#capture.action;
    if (!this.#isRead) stream.message(at, '', '');
    else if (fact[0] === Kind.Extracted) stream.extracted(at, checked(fact[1]));
    else if (fact[0] === Kind.Message) stream.message(at, String(fact[1]), fact[2] ?? '');
    else stream.bytes(at, typeof fact[1] === 'string' ? encoder.encode(fact[1]) : fact[1]);
  }

  end(at: number, ending: Ending): void {
    this.take([at, [Kind.End, ending]]);
  }

  /** An EventSource that was opened ahead of the question says nothing about when that was asked. */
  isStandingChannel(): boolean {
    return this.#hasActedSince && this.#stream.hasOutput();
  }

  relevance(): Relevance {
    const { dropped, interest, url } = this.#capture;
    // From a path that only looks like a model's, no content or plain text of a known length is an ordinary reply.
    const isOrdinary =
      interest !== Interest.Requested && (this.#isEmpty || (this.#hasLength && this.#stream.isBareText()));
    return dropped || isOrdinary || POLLING.test(url) ? Relevance.Ignored : this.#stream.relevance();
  }

  #headers(at: number, status: number, headers: Headers | string): void {
    const header = (name: string): string | null =>
      typeof headers === 'string'
        ? (RegExp(`^${name}: (.*)`, 'im').exec(headers)?.[1] ?? null)
        : headers.get(name);
    this.#hasHeaders = true;
    const isEventSource = this.#capture.transport === 'eventsource';
    this.#stream.headers(at, status, header('content-type') ?? '');
    this.simulated = header(SIMULATED_HEADER) !== null;
    this.#hasLength = header('content-length') !== null;
    this.#isEmpty = status < 300 && (status === 204 || status === 205 || header('content-length') === '0');
    const encoding = header('content-encoding');
    const isSameOrigin = this.#capture.url.startsWith(`${globalThis.origin}/`) && !isEventSource;
    // Another origin's header is hidden unless it is exposed, so its absence says nothing.
    if (encoding || isSameOrigin) this.#stream.compressed(Boolean(encoding) && encoding !== 'identity');
  }
}
