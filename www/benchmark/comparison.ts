// Any set against any other: two endpoints, two loads, or a saved run and a new one.
import { type Change, type Comparison, compare } from 'streamgauge';
import { formatNumber } from '../../js/views/format.js';
import { messageOf } from '../input/error.js';
import { fill, h, hint, panel, table } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { METRICS, type Metric } from './figures.js';
import type { Batch, ReportSet } from './sets.js';

const percent = (value: number): string =>
  `${value > 0 ? '+' : ''}${formatNumber(value, 1)}%`.replace('-', '−');

function describe(comparison: Comparison): HTMLElement[] {
  const changes = (Object.keys(METRICS) as Metric[]).flatMap((metric): [Metric, Change][] => {
    const change = comparison[metric];
    return change ? [[metric, change]] : [];
  });
  if (changes.length === 0) return [h('p', {}, 'These two have no figure in common to compare.')];
  const verdicts = Object.entries({
    better: 'better in',
    worse: 'worse in',
    unclear: 'not clearly different in',
  }).flatMap(([verdict, words]) => {
    const names = changes
      .filter(([, change]) => change.verdict === verdict)
      .map(([metric]) => METRICS[metric].label);
    return names.length > 0 ? [`${words} ${new Intl.ListFormat('en').format(names).toLowerCase()}`] : [];
  });
  const rows = changes.map(([metric, { before, after, percent: change, interval, verdict }]) => [
    METRICS[metric].label,
    h('span', { class: `verdict-${verdict}` }, verdict),
    percent(change),
    `${percent(interval[0])} to ${percent(interval[1])}`,
    METRICS[metric].format(before),
    METRICS[metric].format(after),
  ]);
  return [
    h('p', { class: 'verdict' }, `The second is ${verdicts.join('; ')}.`),
    table('Changes in the medians', ['Median', 'Verdict', 'Change', '95% interval', 'First', 'Second'], rows),
    ...comparison.warnings.map(({ message }) => h('p', { class: 'finding' }, message)),
    hint('The interval is a bootstrap of the medians. Where it spans zero, the verdict is unclear.'),
  ];
}

export function createComparison(): { element: HTMLElement; show(batches: Batch[], shown: Batch): void } {
  let sets: ReportSet[] = [];
  const chosen = { first: 0, second: 1 };
  const outcome = h('div', { class: 'stack' });
  const update = latestOnly(
    async () => {
      const pair = [sets[chosen.first], sets[chosen.second]] as [ReportSet, ReportSet];
      return describe(await compare(pair[0].reports, pair[1].reports));
    },
    (parts) => fill(outcome, parts),
    (error) => fill(outcome, h('p', { class: 'field-error' }, messageOf(error))),
  );
  const side = (key: keyof typeof chosen, label: string) =>
    selectField<string>({ label, options: {} }, (index) => {
      chosen[key] = Number(index);
      void update();
    });
  const [first, second] = [side('first', 'First'), side('second', 'Second')];
  const element = panel(
    'One against another',
    h('div', { class: 'fields wide' }, first.element, second.element),
    outcome,
  );

  return {
    element,
    show(batches, shown) {
      sets = batches.flatMap((batch) => batch.sets);
      element.hidden = sets.length < 2;
      if (element.hidden) return;
      const names = batches.flatMap(({ name, sets, result }) =>
        sets.map((set) => (result && batches.length > 1 ? `${name} · ${set.name}` : set.name)),
      );
      const own = Math.max(0, sets.indexOf(shown.sets[0] as ReportSet));
      const earlier = sets.indexOf(batches[batches.indexOf(shown) - 1]?.sets[0] as ReportSet);
      // Endpoints are compared with each other, and a lone one with the run or file before it.
      const withEarlier = earlier >= 0 && (shown.result?.endpoints.length ?? 1) === 1;
      chosen.first = withEarlier ? earlier : own;
      chosen.second = withEarlier ? own : (own + 1) % sets.length;
      for (const [field, index] of [
        [first, chosen.first],
        [second, chosen.second],
      ] as const) {
        field.setOptions(Object.fromEntries(names.entries()));
        field.set(String(index));
      }
      void update();
    },
  };
}
