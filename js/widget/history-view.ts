// This page's requests: their percentiles, then each of them, by turn.
import type { Distribution, Summary } from '../generated/stats.js';
import { type Child, h } from '../views/dom.js';
import { describeFinding } from '../views/findings.js';
import { formatCount, formatMs, formatNumber, formatPercent, formatRate } from '../views/format.js';
import { describeOutcome, describePrompt } from '../views/wording.js';
import { ROLES, reportRate } from './figures.js';
import { note, section, table } from './parts.js';
import type { Entry } from './request-log.js';
import type { History } from './statistics.js';

const LABELS: Record<string, string> = {
  visibleLatencyMs: 'first visible text',
  firstOutputMs: 'first token',
  tokensPerSecond: 'speed',
};

/** The summary's notices about the figures on show. Too few samples is said once, not for each figure. */
function notices({ findings }: Summary): string[] {
  const texts = findings
    .filter(({ metric }) => metric === null || metric in LABELS)
    .map(({ code, metric, message }) => {
      if (code === 'few-samples') return 'With under 100 samples, p99 is only the slowest of them.';
      return metric ? message.replace(metric, LABELS[metric] as string) : message;
    });
  return [...new Set(texts)];
}

function percentiles(summary: Summary): Child {
  const row = (
    label: string,
    values: Distribution | null,
    format: (value?: number) => string,
    tail: 'p1' | 'p99' = 'p99',
  ): [string, ...string[]] => [
    label,
    format(values?.p50),
    format(values?.[tail]),
    formatNumber(values?.count ?? 0),
  ];
  const cached = summary.cachedPromptShare;
  return [
    table(
      'Percentiles, per request',
      ['p50', 'p99', 'samples'],
      [
        row('First visible text', summary.visibleLatencyMs, formatMs),
        row('First token', summary.firstOutputMs, formatMs),
        row('Speed', summary.tokensPerSecond, formatRate, 'p1'),
        row('Prompt tokens', summary.promptTokens, formatNumber),
        row('Output tokens', summary.outputTokens, formatNumber),
      ],
    ),
    note(
      'Speed is per request, without the first token’s wait; its slow tail is p1. ',
      'Prompt tokens are what the page sent, where that could be read.',
      cached && ` At the median, ${formatPercent(cached.p50)} of a prompt was cached.`,
      summary.estimated > 0 && summary.exact === 0 && ' Token counts are estimates.',
    ),
    notices(summary).map((text) => note(text)),
  ];
}

function thisPage({ entries, summary }: History): Child {
  if (typeof summary === 'string') {
    const why =
      summary === 'loading' ? 'Working out the percentiles…' : 'The statistics module did not load.';
    return section('This page', null, note(why));
  }
  const counts = [
    `${entries[0]?.number === 1 ? '' : 'last '}${formatCount(summary.requests, 'request')}`,
    ...(summary.failures > 0 ? [`${summary.failures} failed`] : []),
    ...(summary.aborted > 0 ? [`${summary.aborted} stopped`] : []),
  ];
  return section('This page', note(counts.join(', ')), percentiles(summary));
}

function requestRow(entry: Entry, pick: (entry: Entry) => void): HTMLElement {
  const { number, report, notSlowed } = entry;
  const { model, url, transport } = report.request;
  const role = report.turn?.role;
  const remarks = [
    role && role !== 'reply' && ROLES[role].label,
    report.simulated && 'simulated',
    notSlowed && 'not slowed',
    describeOutcome(report),
    report.toolCalls > 0 && formatCount(report.toolCalls, 'tool call'),
    ...report.diagnosis.findings.map((finding) => describeFinding(finding).title),
    describePrompt(report),
  ];
  return h(
    'button',
    { class: 'row', id: `request-${number}`, onclick: () => pick(entry) },
    h('span', {}, h('b', {}, `#${number}`), ' ', h('bdi', {}, model ?? url ?? transport), ' '),
    h('span', {}, formatMs(report.timing.visibleLatencyMs), ' '),
    h('span', {}, reportRate(report).join(' '), ' '),
    h('span', { class: 'note' }, remarks.filter(Boolean).join(' · ')),
  );
}

/** The newest turn first, and in each its requests in the order that they were made. */
function byTurn(entries: readonly Entry[]): Entry[][] {
  const turns = new Map<string | Entry, Entry[]>();
  for (const entry of entries.toSorted((a, b) => a.report.startedAt - b.report.startedAt)) {
    const key = entry.report.turn?.id ?? entry;
    turns.set(key, [...(turns.get(key) ?? []), entry]);
  }
  return [...turns.values()].reverse();
}

export function historyView(history: History, pick: (entry: Entry) => void): HTMLElement {
  if (history.entries.length === 0) {
    return h(
      'div',
      { class: 'empty' },
      h('h3', {}, 'No requests yet'),
      h('p', {}, 'They will be listed here, by turn.'),
    );
  }
  const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
  const turns = byTurn(history.entries).map((entries) => {
    const { turn, startedAt } = (entries[0] as Entry).report;
    return h(
      'div',
      { class: 'turn' },
      h('h4', { class: 'note' }, `${turn ? 'Turn' : 'Outside a turn,'} at ${clock.format(startedAt)}`),
      entries.map((entry) => requestRow(entry, pick)),
    );
  });
  return h('div', {}, thisPage(history), section('Requests', note('first visible text, speed'), turns));
}
