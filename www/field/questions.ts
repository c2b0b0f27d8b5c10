// The panels for one set of reports. New files get new panels, so nothing of the old data stays on the page.
import type { Remote } from 'comlink';
import type { FoundChange, SavedReport } from 'streamgauge';
import { save } from '../files/save.js';
import { messageOf } from '../input/error.js';
import { showProblem } from '../shell/notices.js';
import { button, h, panel } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { toHtml, toMarkdown } from './answer-files.js';
import { describeChanges } from './changes.js';
import { createChoice } from './choice.js';
import { describeBreakdown, describeComparison } from './comparison.js';
import type { Dataset } from './dataset.js';
import { groupingLabel, groupingsWith } from './figures.js';
import { createFilters } from './filters.js';
import { createHistory } from './history.js';
import { groupTable, headline, slowestTable } from './overview.js';
import { pager } from './paging.js';
import { CHOICES, type Pair, type Question } from './question.js';
import type { Contents } from './reports.js';
import { resultArea } from './result-area.js';

const NONE_TRIED = 'The search needs two releases or two days, each with five visits or more.';
const TOO_FEW =
  'There are too few samples for a verdict: each side needs five visits, and values that differ.';

export interface Host {
  /** The whole view, which is what is saved. */
  element: HTMLElement;
  change(choices: Partial<Question>): void;
  replay(report: SavedReport): void;
}

export interface Questions {
  element: HTMLElement;
  /** The two groups that are compared, whether the user or the search chose them. */
  pair?: Pair;
  /** Resolves once every panel has its answer. */
  ask(question: Question, contents: Contents): Promise<void>;
}

export function createQuestions(
  dataset: Remote<Dataset>,
  { element: view, change, replay }: Host,
): Questions {
  let question: Question;
  let contents: Contents;
  let answered = Promise.resolve();
  /** The first row of each paged table, by what the table is of. */
  const starts = new Map<string, number>();
  const [changes, total, history, groups] = [resultArea(), resultArea(), resultArea(), resultArea()];
  const [comparison, breakdown, slowest] = [resultArea(), resultArea(), resultArea()];
  const drawHistory = createHistory();

  const filters = createFilters(
    (where, by) => dataset.listed(where, by),
    (where) => change({ where }),
  );
  const every = selectField(CHOICES.every, (chosen) => change({ every: chosen }));
  const grouping = createChoice('Group by', (by) => change({ by, first: undefined, second: undefined }));
  const first = createChoice('First', (name) => change({ ...questions.pair, first: name }));
  const second = createChoice('Second', (name) => change({ ...questions.pair, second: name }));
  const forWhom = createChoice('For whom', (within) => change({ within }));
  const toolbar = (...fields: { element: HTMLElement }[]) =>
    h(
      'div',
      { class: 'toolbar' },
      fields.map((field) => field.element),
    );
  const pairPanels = h(
    'div',
    { class: 'view', hidden: true },
    panel('One group against another', toolbar(first, second), comparison.element),
    panel('The same comparison within other groups', toolbar(forWhom), breakdown.element),
  );

  function lookCloser({ by, first, second, groups, mix }: FoundChange): void {
    const where = { ...question.where, ...Object.fromEntries(groups.map((group) => [group.by, group.name])) };
    change({ by, first, second, where, within: mix?.group.by ?? question.within });
    void answered.then(() => pairPanels.scrollIntoView());
  }

  function paged(table: unknown) {
    const key = JSON.stringify(table);
    const goTo = (start: number): void => void (starts.set(key, start), questions.ask(question, contents));
    return { asked: [table, starts.get(key)], start: starts.get(key) ?? 0, goTo };
  }

  async function askPair(pair: Pair, within: string | undefined, reports: number): Promise<unknown> {
    const { asked, start, goTo } = paged([pair, within]);
    return Promise.all([
      comparison.show(
        pair,
        reports,
        () => dataset.compare(pair),
        (result) => [
          describeChanges(result.found, lookCloser, TOO_FEW),
          describeComparison(
            result.comparison,
            pair,
            result.found.changes.some(({ mix }) => mix),
          ),
        ],
      ),
      breakdown.show(
        asked,
        reports,
        async () => (within ? dataset.breakdown(pair, within, start) : undefined),
        (page) =>
          page && [
            describeBreakdown(page.rows, groupingLabel(within as string) as string),
            pager(page, goTo),
          ],
      ),
    ]);
  }

  async function askAll(asking: Question, { reports, labels }: Contents): Promise<void> {
    const { where, within } = asking;
    // A link may name a label that these reports lack.
    const groupings = groupingsWith(labels, [asking.by, within]);
    filters.show(where, groupings);
    every.set(asking.every);
    forWhom.offer([[undefined, 'Choose…'], ...groupings], within);
    const pending: Promise<unknown>[] = [
      total.show(where, reports, () => dataset.total(where), headline),
      changes.show(
        where,
        reports,
        () => dataset.changes(where),
        (found) => describeChanges(found, lookCloser, NONE_TRIED),
      ),
      history.show([where, asking.every], reports, () => dataset.history(where, asking.every), drawHistory),
      slowest.show(
        where,
        reports,
        () => dataset.slowest(where),
        (found) => slowestTable(found, replay),
      ),
    ];
    const { by, pair, names } = await dataset.complete(asking);
    if (asking !== question) return answered;
    const { asked, start, goTo } = paged([where, by]);
    const only = (name: string): void => change({ where: { ...where, [by]: name } });
    pending.push(
      groups.show(
        asked,
        reports,
        () => dataset.groups(where, by, start),
        (page) => [groupTable(page.rows, groupingLabel(by) as string, only), pager(page, goTo)],
      ),
    );
    grouping.offer(groupings, by);
    first.offer(
      names.map((name) => [name, name]),
      pair?.first,
    );
    second.offer(
      names.map((name) => [name, name]),
      pair?.second,
    );
    pairPanels.hidden = !(questions.pair = pair);
    await Promise.all([...pending, pair && askPair(pair, within, reports)]);
  }

  const saver = (
    label: string,
    what: string,
    extension: string,
    content: () => string | Promise<Blob>,
  ): HTMLElement =>
    button(`Save ${label}`, () =>
      answered
        .then(async () => content())
        .then(
          (file) => save(what, extension, file),
          (error: unknown) => showProblem(messageOf(error)),
        ),
    );
  const savers = h(
    'div',
    { class: 'row' },
    saver('Markdown', 'field', 'md', () => toMarkdown(view)),
    saver('HTML', 'field', 'html', () => toHtml(view)),
    saver('CSV', 'reports', 'csv', () => dataset.file(question.where, 'csv')),
    saver('JSON Lines', 'reports', 'jsonl', () => dataset.file(question.where, 'jsonl')),
  );

  const questions: Questions = {
    element: h(
      'div',
      { class: 'view' },
      h('div', { class: 'view-top' }, filters.element, savers),
      panel('What changed', changes.element),
      panel('What users got', total.element),
      panel('Over time', toolbar(every), history.element),
      panel('Groups', toolbar(grouping), groups.element),
      pairPanels,
      slowest.element,
    ),
    ask(...next) {
      [question, contents] = next;
      return (answered = askAll(...next).catch((error: unknown) => showProblem(messageOf(error))));
    },
  };
  return questions;
}
