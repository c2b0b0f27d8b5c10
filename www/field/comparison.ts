// One group against another: each figure, where in the wait a change comes from, and for whom.
import type { Change, Comparison, Difference, Phase, Summary } from 'streamgauge';
import { PHASES, UNKNOWN, findingTitle, formatMs, formatNumber } from 'streamgauge/views';
import { type Child, h, hint, table } from '../ui/dom.js';
import {
  FIGURES,
  FIGURE_NAMES,
  type Figure,
  SCREEN_FIGURES,
  formatShare,
  noticeList,
  shareOf,
  twoLines,
} from './figures.js';
import type { Pair } from './question.js';

type Row = [Figure, Change | Difference | null | undefined];

function signed(value: number, format: Figure['format']): string {
  const size = format(Math.abs(value));
  return /[1-9]/.test(size) ? `${value > 0 ? '+' : '−'}${size}` : size;
}

const percent = (value: number): string => `${formatNumber(value, 1)}%`;
const verdictOf = ({ verdict, tooFew }: Change | Difference): HTMLElement =>
  h('span', { class: `verdict-${verdict}` }, tooFew ? 'too few samples' : verdict);

function intervalOf(change: Change | Difference, { format }: Figure): string {
  const ends =
    'interval' in change
      ? change.interval.map((end) => signed(end, percent))
      : change.differenceInterval.map((end) => signed(end, format));
  return ends.join(' to ');
}

function changeTable(title: string, { first, second }: Pair, rows: Row[], what = 'Median'): Child {
  const cells = rows.flatMap(([figure, change]) => {
    if (!change) return [];
    const { label, format } = figure;
    const difference = signed(change.difference, format);
    const medians = [format(change.before), format(change.after)];
    return [[label, ...medians, difference, verdictOf(change), intervalOf(change, figure)]];
  });
  const head = [what, first, second, 'Change', 'Verdict', '95% interval'];
  return cells.length > 0 && [h('h3', {}, title), table(title, head, cells)];
}

const phasesOf = ({ phases }: Comparison): [Phase, Difference][] =>
  (Object.entries(phases) as [Phase, Difference][]).filter(
    ([, { before, after }]) => before > 0 || after > 0,
  );

function gaveUp(side: Summary): string {
  const waited = side.gaveUpAfterMs ? `, after a median ${formatMs(side.gaveUpAfterMs.p50)}` : '';
  return `${formatNumber(side.gaveUp)} of ${formatNumber(side.requests)} (${shareOf(side.gaveUp, side)})${waited}`;
}

export function describeComparison(comparison: Comparison, pair: Pair, isMixed: boolean): Child {
  const { before, after, screen, backendSteps, causes, warnings } = comparison;
  const screenNames = Object.keys(SCREEN_FIGURES) as (keyof typeof SCREEN_FIGURES)[];
  const figures = FIGURE_NAMES.map((name): Row => [FIGURES[name], comparison[name]]);
  const phases = phasesOf(comparison).map(([name, change]): Row => [
    { ...PHASES[name], format: formatMs },
    change,
  ]);
  const onScreen = screenNames.map((name): Row => [SCREEN_FIGURES[name], screen?.[name]]);
  const steps = Object.entries(backendSteps).map(([label, change]): Row => [
    { label, format: formatMs },
    change,
  ]);
  const findings = causes.map((change): Row => [
    { label: findingTitle(change.code), format: formatShare },
    change,
  ]);
  return [
    h('p', {}, `Gave up in ${pair.first}: ${gaveUp(before)}. In ${pair.second}: ${gaveUp(after)}.`),
    h(
      'p',
      {},
      `Failed in ${pair.first}: ${shareOf(before.failures, before)}. In ${pair.second}: ${shareOf(after.failures, after)}.`,
    ),
    noticeList(warnings),
    isMixed &&
      h(
        'p',
        { class: 'finding' },
        'These tables are of all the traffic as it was, so the change of mix is in them.',
      ),
    changeTable('Overall', pair, figures),
    changeTable('Phase by phase', pair, phases),
    changeTable('Backend steps', pair, steps),
    changeTable('On the screen', pair, onScreen),
    changeTable('Causes', pair, findings, 'Share of replies'),
    hint(
      'These are medians, so the phases need not add up. A verdict is unclear where the interval spans zero. In these tables about one figure in twenty gets a verdict by chance.',
    ),
  ];
}

export function describeBreakdown(
  groups: { name: string; comparison: Comparison }[],
  grouping: string,
): Child {
  if (groups.length === 0) return hint('The two groups have no value of this in common.');
  const shown = FIGURE_NAMES.filter((name) => groups.some(({ comparison }) => comparison[name]));
  const rows = groups.map(({ name, comparison }) => {
    const sides = [comparison.before, comparison.after];
    const changes = shown.map((each) => {
      const change = comparison[each];
      return change ? twoLines(verdictOf(change), signed(change.difference, FIGURES[each].format)) : UNKNOWN;
    });
    const requests = sides.map((side) => formatNumber(side.requests)).join(' and ');
    const shares = (['gaveUp', 'failures'] as const).map((count) =>
      sides.map((side) => shareOf(side[count], side)).join(' to '),
    );
    return [name, requests, ...changes, ...shares];
  });
  const head = [grouping, 'Requests', ...shown.map((name) => FIGURES[name].label), 'Gave up', 'Failed'];
  return table('The change within each group', head, rows);
}
