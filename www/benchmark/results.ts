import { type Report, summarize } from 'streamgauge';
import { type BenchmarkResult, type Problem, toMarkdown } from 'streamgauge/benchmark';
import { toCsv } from 'streamgauge/export';
import { formatCount, formatMs, formatRate } from '../../js/views/format.js';
import { save, saveJson } from '../files/save.js';
import { messageOf } from '../input/error.js';
import { showProblem } from '../shell/notices.js';
import type { Shell } from '../shell/view.js';
import { button, fill, h, hint, panel, table } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { createComparison } from './comparison.js';
import { distributions, summaryTable } from './figures.js';
import { createLoadCharts } from './load-charts.js';
import type { Batch, Row } from './sets.js';

const MAX_ROWS = 50;
const SLOWEST = 5;
const GROUPINGS = {
  '': 'Nothing',
  model: 'Model',
  url: 'URL',
  promptLength: 'Prompt length',
  hour: 'Hour of day (UTC)',
  timeZone: 'Time zone',
};

export function problemList(problems: Problem[]): HTMLElement[] {
  return problems.map(({ endpoint, count, message }) =>
    h(
      'div',
      { class: 'finding' },
      h('h3', {}, `${endpoint}, ${formatCount(count, 'request')}`),
      h('p', {}, message),
    ),
  );
}

function describeWorkload({ startedAt, workload }: BenchmarkResult): string {
  const { ownPrompts, promptTokens, outputTokens, cache, warmup } = workload;
  const prompts =
    ownPrompts === null
      ? `generated prompts of ${formatCount(promptTokens, 'token')}`
      : `${formatCount(ownPrompts, 'prompt')} from a file`;
  const date = new Date(startedAt).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
  return `${date}: ${prompts}, up to ${formatCount(outputTokens, 'token')} out, a ${cache} cache, ${formatCount(warmup, 'warm-up request')} for each endpoint, and no retries.`;
}

function downloads({ result, reports }: Batch): HTMLElement[] {
  const what = result ? 'benchmark' : 'reports';
  return [
    button('Save JSON', () => saveJson(what, result ?? reports)),
    // The CSV has a column that marks the simulated ones.
    button('Save CSV', () => save(what, 'csv', toCsv(reports, { includeSimulated: true }))),
    ...(result ? [button('Save Markdown', () => save(what, 'md', toMarkdown(result)))] : []),
  ];
}

/** The same finding of many sets is said once. */
function findings(rows: Row[]): HTMLElement[] {
  const names = new Map<string, string[]>();
  for (const { name, summary } of rows) {
    // The table marks these itself.
    for (const { message } of summary.findings.filter(({ code }) => code !== 'few-samples')) {
      names.set(message, [...(names.get(message) ?? []), name]);
    }
  }
  return [...names].map(([message, where]) =>
    h('p', { class: 'finding' }, where.length < rows.length && `${where.join('; ')}: `, message),
  );
}

function slowest({ name, reports }: Batch, shell: Shell): HTMLElement | false {
  const traced = reports.filter((report): report is Report => Boolean(report.trace?.chunks.length));
  const rows = traced
    .sort((a, b) => (b.timing.endMs ?? 0) - (a.timing.endMs ?? 0))
    .slice(0, SLOWEST)
    .map((report) => {
      const title = `Request ${reports.indexOf(report) + 1}`;
      const replay = (): Promise<void> =>
        shell
          .open({ kind: 'report', report }, `${title} of ${name}`)
          .catch((error: unknown) => showProblem(messageOf(error)));
      return [
        [title, report.labels.endpoint ?? report.request.model].filter(Boolean).join(' · '),
        formatMs(report.timing.firstOutputMs),
        formatRate(report.speed.tokensPerSecond),
        formatMs(report.timing.endMs),
        button('Replay', replay, { 'aria-label': `Replay ${title.toLowerCase()}` }),
      ];
    });
  const head = ['Request', 'Time to first token', 'Rate', 'Total time', 'Trace'];
  return rows.length > 0 && panel('The longest requests', table('The longest requests', head, rows));
}

export function createResults(shell: Shell): { element: HTMLElement; add(batch: Batch): Promise<void> } {
  let batches: Batch[] = [];
  let shown: Batch;
  let by = '';
  const chooser = selectField<string>(
    { label: 'Showing', options: {} },
    (index) => void show(batches[Number(index)] ?? shown),
  );
  const grouping = selectField<string>({ label: 'Group by', options: GROUPINGS }, (next) => {
    by = next;
    void drawRows();
  });
  const actions = h('div', { class: 'row' });
  const overview = h('div', { class: 'stack' });
  const spreads = h('div');
  const spreadsPanel = panel('Distributions', spreads);
  const tail = h('div');
  const charts = createLoadCharts();
  const comparison = createComparison();
  const element = h(
    'div',
    { class: 'view', hidden: true },
    panel(
      'Results',
      h(
        'div',
        { class: 'panel-top' },
        h('div', { class: 'toolbar' }, chooser.element, grouping.element),
        actions,
      ),
      overview,
    ),
    comparison.element,
    charts.element,
    spreadsPanel,
    tail,
  );

  const drawRows = latestOnly(
    async (): Promise<Row[]> => {
      if (!by) return shown.sets;
      const { groups = {} } = await summarize(shown.reports, { by });
      const rows = Object.entries(groups).map(([name, summary]) => ({ name, summary }));
      return rows.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    },
    (all) => {
      const rows =
        all.length > MAX_ROWS
          ? all.toSorted((a, b) => b.summary.requests - a.summary.requests).slice(0, MAX_ROWS)
          : all;
      fill(
        overview,
        shown.result && hint(describeWorkload(shown.result)),
        shown.result?.stopped &&
          h(
            'p',
            { class: 'finding' },
            'This run was stopped early. It has the requests that had ended by then.',
          ),
        problemList(shown.result?.problems ?? []),
        rows.length > 0 ? summaryTable(rows) : hint('No request was measured.'),
        rows !== all && hint(`These are the ${MAX_ROWS} largest of ${formatCount(all.length, 'group')}.`),
        findings(rows),
      );
      fill(spreads, distributions(rows));
      spreadsPanel.hidden = !rows.some(({ summary }) => summary.firstOutputMs);
    },
    (error) => showProblem(messageOf(error)),
  );

  async function show(batch: Batch): Promise<void> {
    shown = batch;
    by = '';
    element.hidden = false;
    chooser.setOptions(Object.fromEntries(batches.map(({ name }, index) => [index, name])));
    chooser.set(String(batches.indexOf(batch)));
    const labels = new Set(batch.reports.flatMap((report) => Object.keys(report.labels)));
    const byLabel = [...labels].slice(0, MAX_ROWS).map((label) => [`labels.${label}`, `Label: ${label}`]);
    grouping.setOptions({ ...GROUPINGS, ...Object.fromEntries(byLabel) });
    // A benchmark is grouped already, and to pool its loads would give figures that describe none of them.
    grouping.element.hidden = batch.result !== undefined;
    fill(actions, downloads(batch));
    fill(tail, slowest(batch, shell));
    charts.show(batch.result);
    comparison.show(batches, batch);
    await drawRows();
  }

  return {
    element,
    add(batch) {
      // Two folders may each hold a file of this name.
      let { name } = batch;
      for (let copy = 2; batches.some((other) => other.name === name); copy++)
        name = `${batch.name} (${copy})`;
      const sets = batch.result ? batch.sets : batch.sets.map((set) => ({ ...set, name }));
      const added = { ...batch, name, sets };
      batches = [...batches, added];
      return show(added);
    },
  };
}
