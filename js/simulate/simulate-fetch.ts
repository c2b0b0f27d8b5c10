import * as wasm from '../../build/wasm/sim.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import { Stopwatch, unlessAborted } from './clock.js';
import { readChoice, readObject, readOptionalNumbers, refuse } from './fields.js';
import { TOKENS } from './ranges.js';
import { type BodySource, type Origin, pacedResponse, signalOf } from './response.js';
import { type Words, type TextOptions, loadWords, readTextOptions } from './words.js';
import { type Source, readSource, tagged } from './sources.js';

const FORMATS = [
  'openai-chat',
  'openai-responses',
  'anthropic',
  'gemini',
  'ollama',
  'ai-sdk-ui',
  'text',
] as const;
export type SimulatedFormat = (typeof FORMATS)[number];

export type Failure = {
  /** Only this many calls fail, the first ones. By default all do. */
  times?: number;
} & (
  | {
      /** An error status, when the first output was due: 429 by default. */
      kind: 'http';
      /** From 400 to 599. */
      status?: number;
      /** Sent as the `Retry-After` header. */
      retryAfterSeconds?: number;
    }
  | {
      /** The format's error event, a cut connection, or a clean close before the format's end. */
      kind: 'in-stream' | 'network' | 'truncated';
      /** Half way by default. */
      afterTokens?: number;
    }
);

export interface SimulateOptions extends TextOptions {
  /** Whose stream to write: `openai-chat` by default. */
  format?: SimulatedFormat;
  /** Makes calls fail on purpose. */
  fail?: Failure;
  /** Calls the tool of this name in place of answering. `text` is then the call's arguments, in JSON. */
  tool?: string;
  /** Stops after this many tokens of output, with the format's reason for that. */
  maxTokens?: number;
  /** The prompt's length in the response's usage: 0 by default. */
  promptTokens?: number;
}

function readCall({ tool, ...options }: SimulateOptions): object {
  if (tool != null && typeof tool !== 'string') refuse('tool', 'a string', tool);
  const promptTokens = { ...TOKENS, max: 1e9 };
  return { tool, ...readOptionalNumbers(options, { maxTokens: { ...TOKENS, min: 1 }, promptTokens }) };
}

/** Always of one length, since that decides when a simulated proxy's buffer is full. */
const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(9)), (byte) => (byte % 36).toString(36)).join('');

function readFailure(value: unknown): Failure {
  const fields = readObject(value, 'fail');
  const numbers = {
    status: { min: 400, max: 599, whole: true },
    retryAfterSeconds: { min: 0, max: 86_400, whole: true },
    afterTokens: TOKENS,
    times: TOKENS,
  };
  const kind = readChoice(fields.kind, 'fail.kind', ['http', 'in-stream', 'network', 'truncated']);
  return { kind, ...readOptionalNumbers(fields, numbers, 'fail.') };
}

function originOf(input: RequestInfo | URL): Origin {
  const given = (input as Partial<Request>).url ?? String(input);
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  let url = given;
  try {
    url = new URL(given, base).href;
  } catch {
    // Outside a browser a relative URL has nothing to be resolved against, and a mock has no need to mind.
  }
  return { url: url.replace(/#.*/s, ''), type: 'basic', redirected: false };
}

function streamOf(body: wasm.Body, clock: Stopwatch): BodySource {
  return {
    async next(stopped) {
      const dueAt = body.nextDue();
      await clock.until(dueAt ?? body.endAt(), stopped);
      if (stopped.aborted) return null;
      if (dueAt !== undefined) return body.take(clock.now) as Uint8Array<ArrayBuffer>;
      if (body.breaks()) throw new TypeError('network error');
      return null;
    },
    release: () => body.free(),
  };
}

function once(text: string): BodySource {
  const parts = [new TextEncoder().encode(text)];
  return { next: async () => parts.pop() ?? null, release() {} };
}

/** A `fetch` that answers every request with a simulated stream. Each call's clock starts at the call. */
export function simulateFetch(source: Source, options: SimulateOptions = {}): typeof fetch {
  const played = readSource(source);
  const textOptions = readTextOptions(options);
  const format = readChoice(options.format ?? 'openai-chat', 'format', FORMATS);
  const failure = options.fail == null ? undefined : readFailure(options.fail);
  const call = readCall(options);
  let calls = 0;
  let loading: Promise<Words> | undefined;
  function load(): Promise<Words> {
    if (!loading) {
      loading = loadWords(textOptions);
      loading.catch(() => (loading = undefined));
    }
    return loading;
  }
  void load();

  return async (input, init) => {
    const clock = new Stopwatch();
    const signal = signalOf(input, init);
    const fail = calls++ < (failure?.times ?? Infinity) ? failure : undefined;
    const words = await unlessAborted(load(), signal);
    const headers = new Headers({ [SIMULATED_HEADER]: '1', 'cache-control': 'no-store' });

    if (fail?.kind === 'http') {
      const { status = 429, retryAfterSeconds } = fail;
      await clock.until(
        'chunks' in played ? (played.chunks[0]?.[0] ?? played.headersMs ?? 0) : played.ttftMs,
        signal,
      );
      headers.set('content-type', 'application/json');
      if (retryAfterSeconds !== undefined) headers.set('retry-after', String(retryAfterSeconds));
      return pacedResponse(
        once(wasm.errorBody(format, status)),
        { status, headers },
        originOf(input),
        signal,
      );
    }

    const body = new wasm.Body(
      tagged(played),
      words,
      format,
      { ...call, id: newId() },
      fail?.kind,
      fail?.afterTokens,
    );
    await clock.until(body.headersAt(), signal).catch((reason: unknown) => {
      body.free();
      throw reason;
    });
    headers.set('content-type', wasm.contentType(format));
    if (format === 'ai-sdk-ui') headers.set('x-vercel-ai-ui-message-stream', 'v1');
    return pacedResponse(streamOf(body, clock), { statusText: 'OK', headers }, originOf(input), signal);
  };
}
