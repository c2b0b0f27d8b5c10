// A report as flat columns, each named by its path.
import { withTotals } from '../common/older-reports.js';
import type { SavedReport } from '../common/saved.js';
import { backendSteps } from './backend-steps.js';

export type Cell = string | number | boolean | null | undefined;

/** A report in which every list of named values is an object, so that a path can name one. */
type Row = SavedReport & Record<'phases' | 'backendSteps', Record<string, number>>;

const under = (part: string, fields: string): string[] => fields.split(' ').map((name) => `${part}.${name}`);

/** Each column is named by its path in a report. Add new ones at the end: sheets refer to them by position. */
const COLUMNS = [
  ...'id startedAt simulated outcome errorKind finishReason'.split(' '),
  ...under('turn', 'id index'),
  ...under('request', 'transport url status format model'),
  ...under('timing', 'visibleLatencyMs visibleUnavailable userActionMs headersMs firstByteMs firstOutputMs'),
  ...under('timing', 'firstReasoningMs firstToolCallMs firstAnswerMs firstSentenceMs firstVisibleMs'),
  ...under('timing', 'lastOutputMs lastVisibleMs endMs'),
  ...under('tokens', 'source prompt output answer reasoning toolArguments'),
  ...under('tokens.provider', 'input cachedInput output reasoning'),
  'toolCalls',
  ...under(
    'speed',
    'tokensPerSecond interTokenMs endToEndTokensPerSecond secondHalfRatio method unavailable',
  ),
  ...under('cadence', 'chunks tokensPerChunk gapMs.p50 gapMs.p99 gapMs.max stalls.length readerWaitMs'),
  ...under('diagnosis', 'delivery rating dominantPhase findings'),
  ...under('network', 'protocol connectMs requestSentMs connectionType'),
  ...under('server', 'queueMs promptMs tokensPerSecond'),
  ...under('page', 'hidden closed timeZone'),
  ...under('screen', 'updates gapMs.p50 gapMs.max tokensPerSecond lagMs.p50 lagMs.max freezes.length'),
  ...under('screen', 'longestFreezeMs flickers layoutShift offscreenMs inputDelayMs'),
  ...under('request', 'responseId requestedModel'),
  'tokens.provider.cacheWrite',
  ...'version turn.role gaveUp'.split(' '),
  ...under('page', 'visit sampleRate device browser'),
  ...under('tokens.provider', 'totalInput totalOutput'),
].map((name) => name.split('.'));

export const rowOf = (report: SavedReport): Row => ({
  ...withTotals(report),
  phases: Object.fromEntries(report.diagnosis.phases.map(({ name, durationMs }) => [name, durationMs])),
  backendSteps: Object.fromEntries(backendSteps(report)),
});

/** The fixed columns, and then one for each label, mark, phase and backend's step that any of the rows has. */
export function columnsOf(rows: Row[]): string[][] {
  const named = (path: string[], part: (row: Row) => object): string[][] =>
    [...new Set(rows.flatMap((row) => Object.keys(part(row) ?? {})))].sort().map((name) => [...path, name]);
  return [
    ...COLUMNS,
    ...named(['labels'], (row) => row.labels),
    ...named(['timing', 'marks'], (row) => row.timing.marks),
    ...named(['phases'], (row) => row.phases),
    ...named(['backendSteps'], (row) => row.backendSteps),
  ];
}

export function valueAt(row: Row, path: string[]): Cell {
  let value: unknown = row;
  for (const key of path) {
    value = value && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
  }
  if (path[0] === 'startedAt') return new Date(value as number).toJSON();
  return Array.isArray(value)
    ? value.map((finding: { code: string }) => finding.code).join(' ')
    : (value as Cell);
}

/**
 * A report as one flat object, for PostHog or any `track(name, properties)`. The names are those of the columns of
 * `toCsv`, and what is not known is left out.
 */
export function toRecord(report: SavedReport): Record<string, string | number | boolean> {
  const row = rowOf(report);
  const cells = columnsOf([row]).map((path) => [path.join('.'), valueAt(row, path)] as const);
  return Object.fromEntries(cells.filter(([, value]) => (value ?? '') !== '')) as ReturnType<typeof toRecord>;
}
