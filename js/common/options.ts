import type { LiveState, Outcome, Report } from '../generated/report.js';

/** A string matches any URL that contains it. */
export type UrlPattern = string | RegExp | ((url: string) => boolean);

export interface Options {
  /** Also measure these URLs, whatever their content type. */
  match?: UrlPattern;
  /** Never measure these URLs. */
  ignore?: UrlPattern;
  /** Reads one message of a house format. `data` is parsed JSON, or else the message's text. */
  extract?: (data: unknown, from: MessageSource) => Extracted | undefined;
  /**
   * The tags in which your model writes its reasoning, such as `[['<plan>', '</plan>']]`. Text between a pair
   * counts as reasoning and not as answer. `<think>` and the tags of well-known models need no entry.
   */
  reasoningTags?: [open: string, close: string][];
  /** Names a route whose path holds an id, or attaches labels such as a trace id. */
  describe?: (request: { url: string; method: string; headers: Headers }) => Description | undefined;
  /** `auto` counts exactly, except where the download would cost the user. `estimate` never downloads. */
  tokenizer?: 'auto' | 'exact' | 'estimate';
  /** Where answers appear: the document by default. With `null` they are not looked for. */
  root?: Element | ShadowRoot | string | null;
  /** Copied into each report, where a number is text. */
  labels?: Record<string, string | number>;
  /** The share of page loads that are measured, from 0 to 1. Where there is no page, it is the share of requests. */
  sampleRate?: number;
  /** Called at most once a frame while a stream runs. */
  onUpdate?: (live: LiveState) => void;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
  /** A gap must be longer than this to be a stall: 500 by default. */
  stallMs?: number;
  /** A gap must also be this many times the median gap to be a stall: 5 by default. */
  stallFactor?: number;
  /** The reading speed behind `readerWaitMs`: 5 by default. */
  readerTokensPerSecond?: number;
}

export interface MessageSource {
  url: string;
  event: string | null;
  direction: 'in' | 'out';
}

export interface Description {
  url?: string;
  labels?: Record<string, string | number>;
}

/** One message of a house format. */
export interface Extracted {
  /** On a socket: which answer this belongs to. */
  id?: string;
  /** On a socket: the answer's clock starts here. */
  start?: boolean;
  answer?: string;
  reasoning?: string;
  toolCall?: string;
  /** The text is all of it so far, not a delta. */
  cumulative?: boolean;
  usage?: { input?: number; output?: number };
  error?: boolean;
  done?: boolean;
  /** The stream itself says that the answer was stopped. */
  aborted?: boolean;
}

/** A response as it was read, with times in milliseconds from the request. */
export interface Recording {
  status: number;
  contentType: string;
  headersAtMs: number;
  endAtMs: number;
  /** A string is base64. */
  chunks: [atMs: number, bytes: string | Uint8Array][];
}

/** A stream that the page reports by hand. Each call takes the time. */
export interface Measurement {
  answer(text: string): void;
  reasoning(text: string): void;
  toolCall(text: string): void;
  mark(name: string): void;
  end(outcome?: Outcome): Promise<Report>;
}
