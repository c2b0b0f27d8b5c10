import type { Options } from '../common/options.js';
import type { Report } from '../generated/report.js';
import type { Comparison, Summary } from '../generated/stats.js';

export type Api = 'openai' | 'anthropic' | 'gemini' | 'ollama';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export type Prompt = string | Message[];

export interface RequestInput {
  /** The messages' text, joined. */
  prompt: string;
  messages: Message[];
  outputTokens: number;
}

export interface Endpoint {
  /** The model by default, or else the host. */
  name?: string;
  /** `openai` by default, which stands for every compatible server. */
  api?: Api;
  /** A base URL, or the full one. */
  url: string;
  model?: string;
  /** Goes to `url` and nowhere else: redirects are not followed. */
  apiKey?: string;
  headers?: Record<string, string>;
  /** Merged into the JSON body. `null` removes a field. */
  body?: Record<string, unknown>;
  /** A request of your own, sent to `url` as it stands. The method is POST by default. */
  request?: (input: RequestInput) => RequestInit;
  /** Reads a house format. */
  extract?: Options['extract'];
  fetch?: typeof fetch;
}

export interface BenchmarkOptions {
  endpoints: Endpoint[];
  /** Used in turn. Without them, prompts are generated. */
  prompts?: Prompt[];
  /** The length of a generated prompt in o200k_base tokens: 1,000 by default. */
  promptTokens?: number;
  /** The limit that is asked of the model: 256 by default. */
  outputTokens?: number;
  /** Measured requests for each endpoint at each load: 20 by default, and never fewer than the concurrency. */
  runs?: number;
  /** Requests to each endpoint that come first and are in no figure. */
  warmup?: number;
  /** Requests kept in flight: 1 by default. */
  concurrency?: number | number[];
  /** In place of `concurrency`: requests start at this rate, however many are still running. */
  requestsPerSecond?: number | number[];
  /** `cold`, the default, starts each prompt with fresh words. `warm` repeats it. */
  cache?: 'cold' | 'warm';
  /** For each request, to the end of its stream: 120,000 by default. */
  timeoutMs?: number;
  /** Stops the run, which then resolves with what it has. */
  signal?: AbortSignal;
  /** Called at the start and after each request. */
  onProgress?: (progress: Progress) => void;
  /** The provider's own words for an HTTP error. They may quote the prompt or the key, so no result holds them. */
  onErrorBody?: (endpoint: string, status: number, body: string) => void;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
}

/** One of the two is set. */
export interface Load {
  concurrency: number | null;
  requestsPerSecond: number | null;
}

export interface Progress extends Load {
  stage: 'warmup' | 'measuring';
  endpoint: string;
  /** `done`, `total` and `failures` include the warm-up. */
  done: number;
  total: number;
  failures: number;
  /** The latest. */
  report: Report | null;
  problems: Problem[];
}

export type ProblemCode =
  | 'cors'
  | 'mixed-content'
  | 'unreachable'
  | 'redirect'
  | 'key'
  | 'rate-limit'
  | 'not-found'
  | 'bad-request'
  | 'server-error'
  | 'timeout'
  | 'broken-stream'
  | 'no-output'
  | 'connection-limit'
  | 'behind-schedule'
  | 'short-output'
  | 'prompt-cut';

export interface Problem {
  code: ProblemCode;
  endpoint: string;
  /** What happened and what to do, for people. */
  message: string;
  /** The requests that it touched, warm-up included. */
  count: number;
}

/** One endpoint at one load. */
export interface Step extends Load {
  endpoint: string;
  summary: Summary;
  /** From the first endpoint to this one, at the same load. */
  comparison: Comparison | null;
}

export interface Workload {
  /** Of generated prompts. */
  promptTokens: number | null;
  /** How many prompts were given. */
  ownPrompts: number | null;
  outputTokens: number;
  runs: number;
  warmup: number;
  cache: 'cold' | 'warm';
  timeoutMs: number;
}

/** Plain JSON with no key, header, query string, prompt, answer or provider's message. */
export interface BenchmarkResult {
  schema: 1;
  /** Milliseconds since 1970. */
  startedAt: number;
  durationMs: number;
  stopped: boolean;
  runtime: 'browser' | 'node';
  workload: Workload;
  endpoints: { name: string; api: Api | 'custom'; url: string; model: string | null }[];
  /** By load, then by endpoint. */
  steps: Step[];
  /** Without the warm-up. Each is labelled with `endpoint`, and with `concurrency` or `requestsPerSecond`. */
  reports: Report[];
  problems: Problem[];
}
