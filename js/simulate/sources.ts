// Checks a profile or a trace at once, before any wasm has loaded, and gives a clean copy.
import type { Interval, Painted, Trace, TraceChunk } from '../generated/report.js';
import {
  FieldError,
  type Fields,
  readChoice,
  readDocument,
  readFlag,
  readList,
  readNumber,
  readObject,
  readOptionalNumbers,
  refuse,
} from './fields.js';
import { MAX_STALLS, MAX_TOKENS, MAX_TRACE_ENTRIES, TOKENS, ranges, rangesOf } from './ranges.js';

export interface Profile {
  /** From the call to the first output. */
  ttftMs: number;
  /** The rate after the first chunk. */
  tokensPerSecond: number;
  /** The tokens in each event: 1 by default. */
  tokensPerChunk?: number;
  /** `ttftMs` is when the first token is made, and the first chunk waits for its last token as the others do. */
  holdFirstChunk?: boolean;
  /** From 0, even gaps, to 1, as uneven as random arrivals. It never changes the average rate. */
  jitter?: number;
  /** The same seed gives the same jitter: 0 by default. */
  seed?: number;
  /** Streamed before the answer, on top of its length. */
  reasoningTokens?: number;
  /** A proxy holds the stream back until it has this many bytes; try 4096. */
  bufferBytes?: number;
  /** Pauses on top of the usual gap. `afterTokens` counts reasoning too. With `tool`, the server is running a tool. */
  stalls?: { afterTokens: number; durationMs: number; tool?: boolean }[];
}

export type Source = Profile | Trace;

const SCHEMA = 1;
const MOMENT = { min: 0, max: 1e12 };
const KINDS = ['answer', 'reasoning', 'tool-call'] as const;
const OUTCOMES = ['complete', 'aborted', 'truncated', 'error', 'unknown'] as const;

function readStall(value: unknown, field: string): NonNullable<Profile['stalls']>[number] {
  const { afterTokens, durationMs, tool } = readObject(value, field);
  return {
    afterTokens: readNumber(afterTokens, `${field}.afterTokens`, ranges.afterTokens),
    durationMs: readNumber(durationMs, `${field}.durationMs`, ranges.durationMs),
    ...(tool != null && { tool: readFlag(tool, `${field}.tool`) }),
  };
}

/** From an object or its JSON. Numbers may be strings, as typed. */
export function readProfile(value: unknown): Profile {
  const fields = readDocument(value, 'profile');
  return {
    ttftMs: readNumber(fields.ttftMs, 'ttftMs', ranges.ttftMs),
    tokensPerSecond: readNumber(fields.tokensPerSecond, 'tokensPerSecond', ranges.tokensPerSecond),
    ...readOptionalNumbers(
      fields,
      rangesOf('tokensPerChunk', 'jitter', 'seed', 'reasoningTokens', 'bufferBytes'),
    ),
    ...(fields.holdFirstChunk != null && {
      holdFirstChunk: readFlag(fields.holdFirstChunk, 'holdFirstChunk'),
    }),
    ...(fields.stalls != null && { stalls: readList(fields.stalls, 'stalls', MAX_STALLS, readStall) }),
  };
}

function checkSchema({ schema }: Fields): void {
  if (typeof schema === 'number' && schema > SCHEMA) {
    const problem = `is ${schema}, which is newer than this version of streamgauge reads (${SCHEMA}). Update streamgauge`;
    throw new FieldError('schema', problem);
  }
  if (schema === undefined)
    throw new FieldError('schema', 'is missing: this is not a streamgauge trace or report');
  if (schema !== SCHEMA) refuse('schema', String(SCHEMA), schema);
}

function readChunk(value: unknown, field: string): TraceChunk {
  if (!Array.isArray(value)) return refuse(field, '[atMs, kind, tokens, events]', value);
  return [
    readNumber(value[0], `${field}.atMs`, MOMENT),
    readChoice(value[1], `${field}.kind`, KINDS),
    readNumber(value[2], `${field}.tokens`, TOKENS),
    readNumber(value[3], `${field}.events`, { ...TOKENS, max: 2 ** 32 - 1 }),
  ];
}

function readInterval(value: unknown, field: string): Interval {
  const { atMs, durationMs } = readObject(value, field);
  return {
    atMs: readNumber(atMs, `${field}.atMs`, MOMENT),
    durationMs: readNumber(durationMs, `${field}.durationMs`, MOMENT),
  };
}

function readPainted(value: unknown, field: string): Painted {
  if (!Array.isArray(value)) return refuse(field, '[atMs, tokens]', value);
  return [readNumber(value[0], `${field}.atMs`, MOMENT), readNumber(value[1], `${field}.tokens`, TOKENS)];
}

function checkOrder(times: number[], field: string): void {
  const early = times.findIndex((at, index) => at < (times[index - 1] ?? 0));
  if (early >= 0) throw new FieldError(`${field}[${early}].atMs`, 'is earlier than the one before it');
}

/** From a trace, a whole report, or the JSON of either. */
export function readTrace(value: unknown): Trace {
  let fields = readDocument(value, 'trace');
  checkSchema(fields);
  // A report from the first release says so itself, and its trace does not.
  const isOfSimulatedReport = fields.simulated === true;
  if ('trace' in fields || 'timing' in fields) {
    if (fields.trace == null) throw new FieldError('trace', 'is missing: this report was saved without it');
    fields = readObject(fields.trace, 'trace');
    checkSchema(fields);
  }
  const moment = (name: string) => (fields[name] == null ? null : readNumber(fields[name], name, MOMENT));
  const chunks = readList(fields.chunks, 'chunks', MAX_TRACE_ENTRIES, readChunk);
  const toolWaits = readList(fields.toolWaits ?? [], 'toolWaits', MAX_STALLS, readInterval);
  checkOrder(
    chunks.map(([atMs]) => atMs),
    'chunks',
  );
  checkOrder(
    toolWaits.map(({ atMs }) => atMs),
    'toolWaits',
  );
  for (const kind of KINDS) {
    const tokens = chunks.reduce((sum, chunk) => sum + (chunk[1] === kind ? chunk[2] : 0), 0);
    if (tokens > MAX_TOKENS) throw new FieldError('chunks', `hold more than 1,000,000 ${kind} tokens`);
  }
  return {
    schema: SCHEMA,
    headersMs: moment('headersMs'),
    endMs: moment('endMs'),
    outcome: readChoice(fields.outcome ?? 'complete', 'outcome', OUTCOMES),
    chunks,
    toolWaits,
    painted: readList(fields.painted ?? [], 'painted', MAX_TRACE_ENTRIES, readPainted),
    ...((readFlag(fields.simulated ?? false, 'simulated') || isOfSimulatedReport) && { simulated: true }),
  };
}

export function readSource(value: unknown): Source {
  const fields = readDocument(value, 'source');
  return 'schema' in fields || 'chunks' in fields ? readTrace(fields) : readProfile(fields);
}

/** As the wasm takes it. */
export const tagged = (source: Source): object =>
  'chunks' in source ? { trace: source } : { profile: source };
