import {
  type BenchmarkResult,
  type Problem,
  describeWorkload,
  stepNotes,
  toMarkdown,
} from 'streamgauge/benchmark';
import { toCsv } from 'streamgauge/export';
import { formatCount, formatMs, formatRate } from 'streamgauge/views';
import { save, saveJson } from '../files/save.js';
import { messageOf } from '../input/error.js';
import { showProblem } from '../shell/notices.js';
import type { Shell } from '../shell/view.js';
import { button, fill, h, hint, panel, table } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { createComparison } from './comparison.js';
import { distributions, summaryTable } from './figures.js';
import { createLoadCharts } from './load-charts.js';
import { type NamedResult, nameResult } from './sets.js';

const LONGEST_REQUESTS = 5;

/** What the page knows of a result, and its file does not hold. */
interface Remarks {
  /** The providers' own words for their errors. */
  said: string[];
  isSaved: boolean;
}
type HeldResult = NamedResult & Remarks;

export interface Results {
  element: HTMLElement;
  add(name: string, result: BenchmarkResult, remarks: Remarks): void;
  /** Whether a reload would lose something that was measured. */
  hasUnsaved(): boolean;
}

/** A problem that several endpoints have is said once. */
export function problemList(problems: Problem[], said: string[]): HTMLElement[] {
  const messages = new Set(problems.map(({ message }) => message));
  const findings = [...messages].map((message) => {
    const touched = problems
      .filter((problem) => problem.message === message)
      .map(({ endpoint, count }) => `${endpoint}, ${formatCount(count, 'request')}`);
    return h('div', { class: 'finding' }, h('h3', {}, touched.join('; ')), h('p', {}, message));
  });
  return [...said.map((words) => hint(words)), ...findings];
}

function downloads(held: HeldResult): HTMLElement[] {
  const { result } = held;
  return [
    // Only this form opens again.
    button('Save JSON', () => {
      saveJson('benchmark', result);
      held.isSaved = true;
    }),
    // The CSV has a column that marks the simulated ones.
    button('Save CSV', () => save('benchmark', 'csv', toCsv(result.reports, { includeSimulated: true }))),
    button('Save Markdown', () => save('benchmark', 'md', toMarkdown(result))),
  ];
}

function longestRequests({ name, result: { reports } }: NamedResult, shell: Shell): HTMLElement | false {
  const rows = reports
    // A saved result may have been stripped of its traces.
    .filter(({ trace, outcome }) => trace?.chunks.length && outcome !== 'aborted')
    .sort((a, b) => (b.timing.endMs ?? 0) - (a.timing.endMs ?? 0))
    .slice(0, LONGEST_REQUESTS)
    .map((report) => {
      const title = `Request ${reports.indexOf(report) + 1}`;
      const replay = (): Promise<void> =>
        shell
          .open({ kind: 'report', report }, `${title} of ${name}`)
          .catch((error: unknown) => showProblem(messageOf(error)));
      return [
        `${title} · ${report.labels.endpoint}`,
        formatMs(report.timing.firstOutputMs),
        formatRate(report.speed.tokensPerSecond),
        formatMs(report.timing.endMs),
        button('Replay', replay, { 'aria-label': `Replay ${title.toLowerCase()}` }),
      ];
    });
  const head = ['Request', 'Time to first token', 'Rate', 'Total time', 'Trace'];
  return rows.length > 0 && panel('The longest requests', table('The longest requests', head, rows));
}

export function createResults(shell: Shell, onShow: () => void): Results {
  const results: HeldResult[] = [];
  const chooser = selectField<string>({ label: 'Showing', options: {} }, (index) =>
    show(results[Number(index)] as HeldResult),
  );
  const actions = h('div', { class: 'row' });
  const overview = h('div', { class: 'stack' });
  const spreads = h('div');
  const tail = h('div');
  const charts = createLoadCharts();
  const comparison = createComparison();
  const element = h(
    'div',
    { class: 'view', hidden: true },
    panel('Results', h('div', { class: 'panel-top' }, chooser.element, actions), overview),
    comparison.element,
    charts.element,
    spreads,
    tail,
  );

  function show(shown: HeldResult): void {
    onShow();
    const { result, sets } = shown;
    const date = new Date(result.startedAt).toLocaleString('en-GB', {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    element.hidden = false;
    chooser.setOptions(Object.fromEntries(results.map(({ name }, index) => [index, name])));
    chooser.set(String(results.indexOf(shown)));
    fill(actions, downloads(shown));
    fill(
      overview,
      hint(`${date}. ${describeWorkload(result)} No request was retried.`),
      problemList(result.problems, shown.said),
      sets.length > 0 ? summaryTable(sets) : h('p', {}, 'No request was measured.'),
      stepNotes(result).map((note) => h('p', { class: 'finding' }, note)),
    );
    fill(
      spreads,
      sets.some(({ summary }) => summary.firstOutputMs) && panel('Distributions', distributions(sets)),
    );
    fill(tail, longestRequests(shown, shell));
    charts.show(result);
    comparison.show(results, shown);
  }

  return {
    element,
    hasUnsaved: () => results.some(({ isSaved, result }) => !isSaved && result.reports.length > 0),
    add(wanted, result, remarks) {
      // Two folders may each hold a file of this name.
      let name = wanted;
      for (let copy = 2; results.some((other) => other.name === name); copy++) name = `${wanted} (${copy})`;
      const added = { ...nameResult(name, result), ...remarks };
      results.push(added);
      show(added);
    },
  };
}
