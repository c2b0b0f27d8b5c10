// Summaries and comparisons as tables.
import type {
  Cause,
  Change,
  Comparison,
  Difference,
  Distribution,
  Phase,
  ScreenFigures,
  Summary,
  Verdict,
} from 'streamgauge';
import {
  PHASES,
  UNKNOWN,
  describeChange,
  describeComparison,
  findingTitle,
  formatCount,
  formatMs,
  formatNumber,
  formatPercent,
  formatRate,
} from 'streamgauge/views';
import { type Block, type Text, listOf } from './blocks.js';

type Timed = 'visibleLatencyMs' | 'firstOutputMs' | 'tokensPerSecond' | 'totalMs';

interface Row {
  label: string;
  format: (value: number | undefined) => string;
  spreadIn(summary: Summary): Distribution | null | undefined;
  changeIn(comparison: Comparison): Change | Difference | null | undefined;
}

const row = (label: string, key: Timed, format = formatMs): Row => ({
  label,
  format,
  spreadIn: (summary) => summary[key],
  changeIn: (comparison) => comparison[key],
});

const screenRow = (label: string, key: keyof ScreenFigures<unknown>, format = formatMs): Row => ({
  label,
  format,
  spreadIn: ({ screen }) => screen?.[key],
  changeIn: ({ screen }) => screen?.[key],
});

const FIRST_VISIBLE = row('First visible text', 'visibleLatencyMs');
const FIRST_TOKEN = row('First token', 'firstOutputMs');
const RATE = row('Rate of one request', 'tokensPerSecond', formatRate);
const TOTAL = row('Total time', 'totalMs');

const ROWS = [
  FIRST_VISIBLE,
  FIRST_TOKEN,
  RATE,
  screenRow('Rate on screen', 'tokensPerSecond', formatRate),
  screenRow('Lag behind the wire', 'lagMs'),
  screenRow('Longest freeze', 'longestFreezeMs'),
  TOTAL,
];

const phaseRow = (phase: Phase): Row => ({
  label: PHASES[phase].label,
  format: formatMs,
  spreadIn: ({ phases }) => phases[phase],
  changeIn: ({ phases }) => phases[phase],
});

/** A step's name is the backend's, and may be that of a property of every object. */
const own = <Value>(record: Record<string, Value>, name: string): Value | undefined =>
  Object.hasOwn(record, name) ? record[name] : undefined;

const stepRow = (name: string): Row => ({
  label: name,
  format: formatMs,
  spreadIn: ({ backendSteps }) => own(backendSteps, name),
  changeIn: ({ backendSteps }) => own(backendSteps, name),
});

/** The rows that these summaries have, under each table's heading. Phases are in order, and the longest step is first. */
function sectionsOf(...summaries: Summary[]): [heading: string, rows: Row[]][] {
  const greatest = ({ spreadIn }: Row, key: 'p50' | 'max'): number =>
    Math.max(...summaries.map((summary) => spreadIn(summary)?.[key] ?? -1));
  const phases = (Object.keys(PHASES) as Phase[]).map(phaseRow);
  const steps = [...new Set(summaries.flatMap(({ backendSteps }) => Object.keys(backendSteps)))].map(stepRow);
  return [
    ['Figure', ROWS.filter((row) => greatest(row, 'max') >= 0)],
    ['Phase', phases.filter((row) => greatest(row, 'max') > 0)],
    ['Backend step', steps.sort((a, b) => greatest(b, 'p50') - greatest(a, 'p50'))],
  ];
}

const tableOf = (head: string[], rows: Text[][]): Block[] =>
  rows.length > 0 ? [{ kind: 'table', head, rows }] : [];

const findingLabel = ({ code }: Cause): string => `${findingTitle(code)} (${code})`;

/** A finding that one reply in a thousand has is not in 0% of them. */
const formatShare = (share: number): string => (share > 0 && share < 0.005 ? '<1%' : formatPercent(share));

const formatPoints = (share = 0): string => `${formatNumber(share * 100, 1)}\u00a0points`;

export const verdictText = (verdict: Verdict, text: string = verdict): Text => ({
  text,
  tone: ({ better: 'good', worse: 'bad', unclear: 'muted' } as const)[verdict],
});

/** What rounds to zero gets no sign. */
export function signed(value: number, format: Row['format']): string {
  const text = format(value);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

/** Such as "410 to 450 ms", with a unit that both ends share named once. */
export function rangeOf({ min, max }: Distribution, format: Row['format']): string {
  const [low = '', lowUnit] = format(min).split('\u00a0');
  const high = format(max);
  if (format(min) === high) return high;
  return `${lowUnit === high.split('\u00a0')[1] ? low : format(min)} to ${high}`;
}

/** The notice of few samples comes once for each figure, and one line says it all. */
function notesOf({ findings }: Summary): string[] {
  const others = findings.filter(({ code }) => code !== 'few-samples').map(({ message }) => message);
  const fewSamples = 'With under 100 samples, the slow tail is only the slowest one.';
  return others.length < findings.length ? [...others, fewSamples] : others;
}

function workloadOf(summary: Summary): string {
  const { requests, asides, failures, aborted, gaveUp, promptTokens, outputTokens, systemTokensPerSecond } =
    summary;
  return [
    `${formatCount(requests, 'request')}, ${formatNumber(failures)} failed, ${formatNumber(aborted)} stopped.`,
    gaveUp > 0 && `Users gave up on ${formatNumber(gaveUp)} before any text.`,
    asides > 0 && `Left out of the figures: ${formatCount(asides, 'aside')}, such as a chat's title.`,
    promptTokens && `Median prompt: ${formatCount(promptTokens.p50, 'token')}.`,
    outputTokens && `Median output: ${formatCount(outputTokens.p50, 'token')}.`,
    systemTokensPerSecond && `All requests together, waits included: ${formatRate(systemTokensPerSecond)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function spreadCells({ label, format, spreadIn }: Row, summary: Summary): Text[] {
  const spread = spreadIn(summary) as Distribution;
  const tail = format === formatRate ? 'p1' : 'p99';
  const range = rangeOf(spread, format);
  return [label, formatNumber(spread.count), format(spread.p50), `${format(spread[tail])} (${tail})`, range];
}

export function summaryBlocks(summary: Summary): Block[] {
  return [
    { kind: 'paragraph', text: workloadOf(summary) },
    ...sectionsOf(summary).flatMap(([heading, rows]) =>
      tableOf(
        [heading, 'Samples', 'Median', 'Slow tail', 'Range'],
        rows.map((row) => spreadCells(row, summary)),
      ),
    ),
    ...tableOf(
      ['Finding', 'Replies'],
      summary.causes.map((cause) => [findingLabel(cause), formatShare(cause.share)]),
    ),
    ...listOf(notesOf(summary)),
  ];
}

/** The groups side by side, which shows who has the slow replies, and then each in full. */
export function groupBlocks(summary: Summary, by = ''): Block[] {
  const entries = Object.entries(summary.groups ?? {});
  const main = [summary.visibleLatencyMs ? FIRST_VISIBLE : FIRST_TOKEN, RATE, TOTAL];
  const overview = entries.map(([name, group]) => {
    const [cause] = group.causes;
    const medians = main.map(({ format, spreadIn }) => format(spreadIn(group)?.p50));
    return [
      name,
      formatNumber(group.replies),
      ...medians,
      cause ? `${cause.code} ${formatShare(cause.share)}` : UNKNOWN,
    ];
  });
  return [
    ...tableOf([by, 'Replies', ...main.map(({ label }) => label), 'Top finding'], overview),
    ...entries.flatMap(([name, group]): Block[] => [
      { kind: 'heading', text: `${by}: ${name}` },
      ...summaryBlocks(group),
    ]),
  ];
}

/** A figure that is often zero has no percentage, so its change is in its own unit. */
function changeCells(change: Change | Difference | null | undefined, format: Row['format']): Text[] {
  if (!change) return [UNKNOWN, UNKNOWN, UNKNOWN];
  const [size, ...interval] =
    'percent' in change
      ? [change.percent, ...change.interval].map(
          (percent) => `${signed(percent, (value) => formatNumber(value, 1))}%`,
        )
      : [change.difference, ...change.differenceInterval].map((value) => signed(value, format));
  return [
    size ?? UNKNOWN,
    interval.join(' to '),
    verdictText(change.verdict, describeChange(change, format)),
  ];
}

export function comparisonBlocks(comparison: Comparison): Block[] {
  const { before, after, causes, warnings } = comparison;
  const columns = ['Before', 'After', 'Change', '95% interval', 'Verdict'];
  const cellsOf = ({ label, format, spreadIn, changeIn }: Row): Text[] => [
    label,
    format(spreadIn(before)?.p50),
    format(spreadIn(after)?.p50),
    ...changeCells(changeIn(comparison), format),
  ];
  const shares = causes.map((cause) => [
    cause.code,
    formatShare(cause.before),
    formatShare(cause.after),
    ...changeCells(cause, formatPoints),
  ]);
  return [
    ...listOf(describeComparison(comparison)),
    ...sectionsOf(before, after).flatMap(([heading, rows]) =>
      tableOf([`Median ${heading.toLowerCase()}`, ...columns], rows.map(cellsOf)),
    ),
    ...tableOf(['Replies with finding', ...columns], shares),
    ...listOf([
      `Before: ${workloadOf(before)}`,
      `After: ${workloadOf(after)}`,
      ...warnings.map(({ message }) => message),
    ]),
  ];
}
