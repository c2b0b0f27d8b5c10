// The one schema of a saved report. Fields that it does not list are dropped, so nothing foreign is saved again.
import * as z from 'zod/mini';
import type { Report, Role, Trace } from '../generated/report.js';
import { check, maybe } from './check.js';
import { fileError } from './file-text.js';
import { checkSchema, isObject } from './json-records.js';
import { withTotals } from './older-reports.js';

/** A report as it is exported and stored: with or without its trace. */
export type SavedReport = Omit<Report, 'trace'> & { trace?: Trace };

/** The statistics take no larger number, so that their sums stay finite. */
const LARGEST = 1e15;

const number = z.number().check(z.gte(-LARGEST), z.lte(LARGEST));
const size = z.number().check(z.gte(0), z.lte(LARGEST));
const flag = z.boolean();

/** Any well-formed code will do, because a later version may know more of them than this one. */
const code = <Code extends string | null>() =>
  z.string().check(z.regex(/^[a-z][a-z\d_-]*$/)) as unknown as z.ZodMiniType<NonNullable<Code>>;

/** A code that is only shown, so that no spelling of it can change a figure. */
const shownCode = <Code extends string | null>() => z.string() as unknown as z.ZodMiniType<NonNullable<Code>>;

function each<Key extends string, Schema>(schema: Schema, ...keys: Key[]): Record<Key, Schema> {
  return Object.fromEntries(keys.map((key) => [key, schema])) as Record<Key, Schema>;
}

const intervals = z.array(z.object({ atMs: size, durationMs: size }));

const timing = z.object({
  userActionMs: maybe(number),
  ...each(maybe(size), 'headersMs', 'firstByteMs', 'firstOutputMs', 'firstReasoningMs', 'firstToolCallMs'),
  ...each(maybe(size), 'firstAnswerMs', 'firstSentenceMs', 'firstVisibleMs', 'visibleLatencyMs'),
  ...each(maybe(size), 'lastOutputMs', 'lastVisibleMs', 'endMs'),
  visibleUnavailable: maybe(code<Report['timing']['visibleUnavailable']>()),
  toolWaits: intervals,
  modelWaits: z._default(intervals, []),
  marks: z.record(z.string(), number),
});

const tokens = z.object({
  source: z.enum(['o200k_base', 'estimate']),
  ...each(maybe(size), 'answer', 'reasoning', 'toolArguments', 'output', 'firstChunk', 'prompt'),
  provider: maybe(
    z.object({
      ...each(maybe(size), 'input', 'cachedInput', 'cacheWrite', 'output', 'reasoning'),
      ...each(maybe(size), 'totalInput', 'totalOutput'),
    }),
  ),
});

const speed = z.object({
  ...each(maybe(size), 'tokensPerSecond', 'interTokenMs', 'endToEndTokensPerSecond', 'secondHalfRatio'),
  unavailable: maybe(code<Report['speed']['unavailable']>()),
  method: code<Report['speed']['method']>(),
  formulas: z.object(
    each(maybe(size), 'afterFirstChunk', 'last80Percent', 'aiperf', 'vllm', 'guidellm', 'aiSdk'),
  ),
});

type Diagnosis = Report['diagnosis'];
const diagnosis = z.object({
  delivery: code<Diagnosis['delivery']>(),
  rating: maybe(code<Diagnosis['rating']>()),
  phases: z.array(z.object({ name: shownCode<Diagnosis['dominantPhase']>(), durationMs: size })),
  dominantPhase: maybe(code<Diagnosis['dominantPhase']>()),
  findings: z.array(
    z.object({
      code: shownCode<Diagnosis['findings'][number]['code']>(),
      evidence: z.record(z.string(), z.union([number, z.string()])),
    }),
  ),
});

const network = z.object({
  ...each(maybe(number), 'dnsMs', 'connectMs', 'tlsMs', 'requestSentMs', 'responseEndMs'),
  ...each(maybe(flag), 'connectionReused', 'compressed'),
  ...each(maybe(z.string()), 'protocol', 'connectionType'),
  serverTiming: maybe(z.array(z.object({ name: z.string(), durationMs: number }))),
});

/** Only the outline. The simulator's `readTrace` checks each entry of a trace before it is played. */
const trace = z.looseObject({
  schema: z.literal(1),
  chunks: z.array(z.unknown()),
  toolWaits: intervals,
}) as unknown as z.ZodMiniType<Trace>;

const reportSchema: z.ZodMiniType<Omit<Report, 'trace'> & { trace: Trace | null }> = z.object({
  schema: z.literal(1),
  version: z._default(z.string(), ''),
  id: z.string(),
  startedAt: size,
  labels: z.record(z.string(), z.string()),
  simulated: flag,
  turn: maybe(z.object({ id: z.string(), index: size, role: maybe(code<Role>()) })),
  outcome: z.enum(['complete', 'aborted', 'truncated', 'error', 'unknown']),
  errorKind: maybe(code<Report['errorKind']>()),
  // Where it is missing, `withTotals` works it out.
  gaveUp: maybe(flag) as unknown as z.ZodMiniType<boolean>,
  finishReason: maybe(code<Report['finishReason']>()),
  request: z.object({
    transport: code<Report['request']['transport']>(),
    url: maybe(z.string()),
    status: maybe(size),
    format: code<Report['request']['format']>(),
    model: maybe(z.string()),
    requestedModel: maybe(z.string()),
    responseId: maybe(z.string()),
    moreChoices: flag,
  }),
  timing,
  tokens,
  toolCalls: size,
  speed,
  cadence: z.object({
    chunks: size,
    gapMs: maybe(z.object(each(size, 'p50', 'p90', 'p99', 'max'))),
    tokensPerChunk: maybe(size),
    stalls: intervals,
    readerWaitMs: maybe(size),
  }),
  screen: maybe(
    z.object({
      ...each(size, 'updates', 'longestFreezeMs', 'flickers', 'offscreenMs'),
      ...each(maybe(size), 'tokensPerSecond', 'layoutShift', 'inputDelayMs'),
      gapMs: maybe(z.object(each(size, 'p50', 'p90', 'p99', 'max'))),
      lagMs: maybe(z.object(each(size, 'p50', 'max'))),
      freezes: intervals,
    }),
  ),
  diagnosis,
  network,
  server: maybe(
    z.object(each(maybe(number), 'queueMs', 'loadMs', 'promptMs', 'generationMs', 'tokensPerSecond')),
  ),
  page: z.object({
    ...each(flag, 'hidden', 'prerendered', 'closed'),
    timeZone: maybe(z.string()),
    visit: z._default(z.string(), ''),
    sampleRate: z._default(size, 1),
    device: maybe(code<Report['page']['device']>()),
    browser: maybe(code<Report['page']['browser']>()),
  }),
  limits: z.array(code<Report['limits'][number]>()),
  trace: maybe(trace),
});

/** One report from a file, with null for what an older release did not write. The error names `place` and the field. */
export function readReport(value: unknown, place: string): SavedReport {
  if (!isObject(value) || value.schema == null)
    throw fileError(`${place} is not a report: it has no "schema".`);
  // A newer file may differ in any other field too.
  checkSchema(value.schema, place);
  if (!('timing' in value)) throw fileError(`${place} is not a report: it has no "timing".`);
  const { trace, ...report } = check(reportSchema, value, place);
  return withTotals(trace ? { ...report, trace } : report);
}

function pathsIn(schema: z.core.$ZodType, path: string[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'default' || def.type === 'nullable') return pathsIn(def.innerType, path);
  if (def.type === 'record') return pathsIn(def.valueType, [...path, '*']);
  if (def.type === 'object')
    return Object.entries(def.shape).flatMap(([name, field]) => pathsIn(field, [...path, name]));
  return def.type === 'number' || def.type === 'array' ? [path.join('.')] : [];
}

/** The path of each number and list that a report can have, such as `timing.endMs` or `timing.marks.*`. */
export const numberPaths = (): string[] => pathsIn(reportSchema, []);
