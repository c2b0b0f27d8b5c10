// One side against another at every load that they share: two endpoints, or a saved run and a new one.
import { type Change, compare } from 'streamgauge';
import { type ComparedPair, type Load, comparisonNotes, describeLoads } from 'streamgauge/benchmark';
import { UNKNOWN, formatNumber } from 'streamgauge/views';
import { messageOf } from '../input/error.js';
import { type Child, fill, h, hint, panel, table } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { METRICS, METRIC_NAMES, type Metric } from './figures.js';
import type { NamedResult } from './sets.js';
import { type Side, hasAnswers, pairsOf, sidesOf } from './sides.js';

const percent = (value: number): string =>
  `${value > 0 ? '+' : ''}${formatNumber(value, 1)}%`.replace('-', '−');

function verdictOf({ first, second, comparison }: ComparedPair): string {
  const clauses = (['better', 'worse'] as const).flatMap((verdict) => {
    const labels = METRIC_NAMES.filter((metric) => comparison[metric]?.verdict === verdict).map((metric) =>
      METRICS[metric].label.toLowerCase(),
    );
    return labels.length > 0 ? [{ verdict, figures: new Intl.ListFormat('en-GB').format(labels) }] : [];
  });
  const [main, other] = clauses;
  if (!main) return `${second} is not clearly different from ${first}.`;
  return `${second} is ${main.verdict} than ${first} in ${main.figures}${other ? `, but worse in ${other.figures}` : ''}.`;
}

/** Loads with the same verdict share a sentence. */
function verdicts(pairs: ComparedPair[]): HTMLElement[] {
  const loadsOf = new Map<string, Load[]>();
  for (const pair of pairs) {
    const sentence = verdictOf(pair);
    loadsOf.set(sentence, [...(loadsOf.get(sentence) ?? []), ...(pair.load ? [pair.load] : [])]);
  }
  return [...loadsOf].map(([sentence, loads]) =>
    h('p', { class: 'verdict' }, loads.length > 0 && `With ${describeLoads(loads)}, `, sentence),
  );
}

function changeCell(metric: Metric, change: Change | null): Child {
  if (!change) return UNKNOWN;
  const { format } = METRICS[metric];
  return h(
    'div',
    {},
    h('span', { class: `verdict-${change.verdict}` }, change.tooFew ? 'too few samples' : change.verdict),
    ` ${percent(change.percent)}`,
    h('small', {}, `${format(change.before)} → ${format(change.after)}`),
    h('small', {}, `(${change.interval.map(percent).join(' to ')})`),
  );
}

function changeTable(pairs: ComparedPair[]): HTMLElement {
  const rows = pairs.map(({ second, load, comparison }) => [
    load ? `${second}, ${describeLoads([load])}` : second,
    ...METRIC_NAMES.map((metric) => changeCell(metric, comparison[metric])),
  ]);
  const head = ['Second side', ...METRIC_NAMES.map((metric) => METRICS[metric].label)];
  return table('Changes in the medians', head, rows);
}

async function describe(first: Side, second: Side): Promise<Child[]> {
  const pairs = pairsOf(first, second);
  if (pairs.length === 0) return [h('p', {}, 'Choose two different sides with a load in common.')];
  const unanswered = new Set(pairs.flatMap(({ sets }) => sets.filter((set) => !hasAnswers(set))));
  const compared = await Promise.all(
    pairs
      .filter(({ sets }) => sets.every(hasAnswers))
      .map(async ({ sets, names, isSameLoad }) => ({
        first: names[0],
        second: names[1],
        load: isSameLoad ? sets[0] : null,
        comparison: await compare(sets[0].reports, sets[1].reports, { includeSimulated: true }),
      })),
  );
  const leftOut = [...unanswered].map(({ name }) => name).join('; ');
  return [
    verdicts(compared),
    leftOut && h('p', { class: 'finding' }, `No answer came, so there is no verdict, for ${leftOut}.`),
    compared.length > 0 && [
      changeTable(compared),
      comparisonNotes(compared).map((note) => h('p', { class: 'finding' }, note)),
      hint(
        'In brackets is the 95% bootstrap interval of the change. Where it spans zero, the verdict is unclear.',
      ),
    ],
  ];
}

export function createComparison(): {
  element: HTMLElement;
  show(results: NamedResult[], shown: NamedResult): void;
} {
  let sides: Side[] = [];
  let chosen: Side[] = [];
  const outcome = h('div', { class: 'stack' });
  const update = latestOnly(
    () => describe(...(chosen as [Side, Side])),
    (parts) => fill(outcome, parts),
    (error) => fill(outcome, h('p', { class: 'field-error' }, messageOf(error))),
  );
  const fields = ['First', 'Second'].map((label, place) =>
    selectField<string>({ label, options: {} }, (index) => {
      chosen[place] = sides[Number(index)] as Side;
      void update();
    }),
  );
  const element = panel(
    'One against another',
    h(
      'div',
      { class: 'fields wide' },
      fields.map((field) => field.element),
    ),
    outcome,
  );

  return {
    element,
    show(results, shown) {
      const each = results.map(sidesOf);
      const at = results.indexOf(shown);
      const [own, earlier] = [each[at]?.usual ?? [], each[at - 1]?.usual[0]];
      sides = each.flatMap(({ all }) => all);
      // Endpoints are compared with each other, and a lone one with the result before it, or else across its loads.
      if (own.length === 1 && earlier) chosen = [earlier, ...own];
      else if (own.length === 1) chosen = [each[at]?.all[1], each[at]?.all.at(-1)].filter((side) => !!side);
      else chosen = [...own];
      fill(outcome);
      element.hidden = chosen.length < 2;
      if (element.hidden) return;
      const names = sides.map(({ name, source }) => (results.length > 1 ? `${source.name} · ${name}` : name));
      for (const [place, field] of fields.entries()) {
        field.setOptions(Object.fromEntries(names.entries()));
        field.set(String(sides.indexOf(chosen[place] as Side)));
      }
      void update();
    },
  };
}
