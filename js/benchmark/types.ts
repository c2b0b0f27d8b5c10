import type { Options } from '../common/options.js';
import type { Report } from '../generated/report.js';
import type { Comparison, Summary } from '../generated/stats.js';

/** The kind of API. `openai` stands for every compatible server. */
export type Api = 'openai' | 'anthropic' | 'gemini' | 'ollama';

/** One message of a conversation. */
export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** What the user says, or a whole conversation. */
export type Prompt = string | Message[];

/** What an endpoint's own `request` is given. */
export interface RequestInput {
  /** The messages' text, joined. */
  prompt: string;
  /** The prompt as a conversation. */
  messages: Message[];
  /** The limit to ask of the model. */
  outputTokens: number;
}

/** A server and a model to measure. */
export interface Endpoint {
  /** Its name in the result: the model by default, or else the host. */
  name?: string;
  /** `openai` by default, which stands for every compatible server. */
  api?: Api;
  /**
   * A base URL, which gets the API's usual path, or the full one. That may also end in OpenAI's `/completions` or
   * `/responses`, or in Ollama's `/api/generate`.
   */
  url: string;
  /** The model to ask for. Only `openai` and a `request` of your own can do without. */
  model?: string;
  /** Goes in the API's usual header, to `url` and nowhere else: redirects are not followed. */
  apiKey?: string;
  /** More headers. They replace the API's own, such as `anthropic-version`. */
  headers?: Record<string, string>;
  /** Merged into the JSON body. `null` removes a field, as in `{ stream_options: null }`. */
  body?: Record<string, unknown>;
  /**
   * A request of your own, sent to `url` as it stands. The method is POST by default. If it throws, the run
   * stops, and rejects with that error only if nothing has been measured.
   */
  request?: (input: RequestInput) => RequestInit;
  /** Reads a house format. */
  extract?: Options['extract'];
  /** Sends the requests in place of the global `fetch`. Its own time limits then apply too. */
  fetch?: typeof fetch;
}

/** Bad options reject before any request is sent. A run is at most 100,000 requests. */
export interface BenchmarkOptions {
  /** The others are compared with the first. */
  endpoints: Endpoint[];
  /** Your own prompts, used in turn: each load goes on where the one before stopped. Without them, prompts are generated. */
  prompts?: Prompt[];
  /** The exact length of a generated prompt in o200k_base tokens, from 32 to 1,000,000: 1,000 by default. */
  promptTokens?: number;
  /** The limit that is asked of the model: 256 by default. */
  outputTokens?: number;
  /** Measured requests for each endpoint at each load: 20 by default, and never fewer than the concurrency. */
  runs?: number;
  /**
   * Requests to each endpoint that come first and are in no figure: 1 by default, or with your own prompts and a
   * warm cache, one for each prompt that will be used. An endpoint that answers none of its first three is left out.
   */
  warmup?: number;
  /** Requests kept in flight, up to 1,000: 1 by default. A list is a sweep. */
  concurrency?: number | number[];
  /** In place of `concurrency`: requests start at this rate, however many are still running. A list is a sweep. */
  requestsPerSecond?: number | number[];
  /**
   * `cold`, the default, starts every prompt, yours too, with six random words. `warm` repeats it unchanged, and
   * asks Anthropic to cache it.
   */
  cache?: 'cold' | 'warm';
  /** For each request, to the end of its stream: 120,000 by default. */
  timeoutMs?: number;
  /** Stops the run, which then resolves with the requests that had ended. */
  signal?: AbortSignal;
  /** Called after each request, when the run moves on to another endpoint, load or stage, and each second of a hang. */
  onProgress?: (progress: Progress) => void;
  /** The provider's own words for an HTTP error, with keys masked. They may quote the prompt, so no result holds them. */
  onErrorBody?: (endpoint: string, status: number, body: string) => void;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
}

/** One of the two is set. */
export interface Load {
  /** Requests kept in flight. */
  concurrency: number | null;
  /** Requests started each second. */
  requestsPerSecond: number | null;
}

/** Where a run stands. Its counts include the warm-up. */
export interface Progress extends Load {
  /** Requests of the warm-up are in no figure. */
  stage: 'warmup' | 'measuring';
  /** The endpoint that is being asked. */
  endpoint: string;
  /** Requests that have ended. */
  done: number;
  /** Requests that the run will make. It falls when an endpoint is left out. */
  total: number;
  /** Requests that have failed. */
  failures: number;
  /** The request that has just ended, if that is the news. */
  report: Report | null;
  /** The problems so far. */
  problems: Problem[];
  /** A sentence for people, while a request has had nothing for 3 s or more. */
  silence: string | null;
}

export type ProblemCode =
  /** The server is up, but this page may not read it. */
  | 'cors'
  /** An https page may not call plain http. */
  | 'mixed-content'
  /** No response came: the server was not reached, or it dropped the connection. */
  | 'unreachable'
  /** The server redirects, which is not followed. */
  | 'redirect'
  /** The key was refused, or has no credit. */
  | 'key'
  /** A limit on requests or tokens was reached. */
  | 'rate-limit'
  /** The path or the model is unknown. */
  | 'not-found'
  /** The server refused the request or one of its fields. */
  | 'bad-request'
  /** A status of 500 or more. */
  | 'server-error'
  /** The answer did not end in time. */
  | 'timeout'
  /** An error came in the stream, or it closed early. */
  | 'broken-stream'
  /** The response held no model's output, as a sign-in page does not. It counts as a failure. */
  | 'no-output'
  /** The warm-up got no answer, so the endpoint was not measured. */
  | 'warmup-failed'
  /** The browser held requests back, for want of an HTTP/1.1 connection or an HTTP/2 stream. */
  | 'connection-limit'
  /** At a set rate, requests started over 250 ms late. */
  | 'behind-schedule'
  /** The model ended a generated prompt's answer before half of `outputTokens`. */
  | 'short-output'
  /** The server counted under three quarters of a generated prompt. */
  | 'prompt-cut'
  /** The model reasoned without streaming it, which is in its time to first token. */
  | 'hidden-reasoning'
  /** The cache was to be warm, but the prompt was new to the endpoint, or it reported no cached token. */
  | 'cache-miss'
  /** The prompt came from a cache that was to be cold, or that another endpoint does not report. */
  | 'cache-hit';

/** Why requests failed, or measured something other than was asked for. */
export interface Problem {
  /** Its kind, for programs. */
  code: ProblemCode;
  /** The endpoint's name. */
  endpoint: string;
  /** What happened and what to do, for people. */
  message: string;
  /** The requests that it touched, warm-up included. */
  count: number;
}

/** One endpoint at one load. */
export interface Step extends Load {
  /** The endpoint's name. */
  endpoint: string;
  /** The figures of `reportsOf(result, step)`. */
  summary: Summary;
  /** The endpoint that this one is compared with: the first that gave an answer at this load. */
  baseline: string | null;
  /** From the baseline to this endpoint. An endpoint that gave no answer is not compared. */
  comparison: Comparison | null;
}

/** What was asked for, and what of it was sent. */
export interface Workload {
  /** The length of a generated prompt. */
  promptTokens: number | null;
  /** How many prompts were given. */
  ownPrompts: number | null;
  /** How many of those were in a measured request, where that is known. */
  ownPromptsSent: number | null;
  /** The limit that was asked of the model. */
  outputTokens: number;
  /** The option. Each step's `summary.requests` says how many were made. */
  runs: number;
  /** Warm-up requests for each endpoint. */
  warmup: number;
  /** The option. */
  cache: 'cold' | 'warm';
  /** Under a warm cache, the measured requests whose prompt the endpoint had answered before, where that is known. */
  repeatedRequests: number | null;
  /** The time that each request had. */
  timeoutMs: number;
}

/** Plain JSON with no key, header, query string, prompt, answer or provider's message. */
export interface BenchmarkResult {
  /** The version of this format. */
  schema: 1;
  /** Milliseconds since 1970. */
  startedAt: number;
  /** The length of the whole run. */
  durationMs: number;
  /** The run was stopped before its end. Requests that were in flight then are in no figure. */
  stopped: boolean;
  /** Where it ran. */
  runtime: 'browser' | 'node';
  /** What was sent. */
  workload: Workload;
  /** To whom. Each `url` is an origin and a path, with `*` for any part that may be a key. */
  endpoints: { name: string; api: Api | 'custom'; url: string; model: string | null }[];
  /** The figures, by load and then by endpoint. */
  steps: Step[];
  /** Every measured request, labelled with `endpoint`, and with `concurrency` or `requestsPerSecond`. */
  reports: Report[];
  /** What went wrong, and what makes the figures unlike. */
  problems: Problem[];
}
