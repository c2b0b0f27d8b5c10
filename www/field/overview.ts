// The figures of the reports that pass the filters: together, and for each group.
import type { SavedReport, Summary } from 'streamgauge';
import {
  UNKNOWN,
  duration,
  findingTitle,
  formatCount,
  formatMs,
  formatNumber,
  formatRate,
  rate,
} from 'streamgauge/views';
import { type Child, button, figure, h, hint, panel, table } from '../ui/dom.js';
import {
  FIGURES,
  FIGURE_NAMES,
  SCREEN_FIGURES,
  formatShare,
  noticeList,
  shareOf,
  spreadCell,
  twoLines,
} from './figures.js';

export function headline(total: Summary): Child {
  const {
    requests,
    visibleLatencyMs: visible,
    firstOutputMs: first,
    gaveUp,
    gaveUpAfterMs,
    failures,
  } = total;
  const waited = gaveUpAfterMs ? `, after a median ${formatMs(gaveUpAfterMs.p50)}` : '';
  return [
    h(
      'dl',
      { class: 'figures' },
      figure('Requests', [formatNumber(requests), '']),
      figure('First visible text, p75', duration(visible?.p75), `median ${formatMs(visible?.p50)}`),
      figure('Time to first token, p75', duration(first?.p75), `median ${formatMs(first?.p50)}`),
      figure('Rate per request', rate(total.tokensPerSecond?.p50), 'median'),
      figure('Gave up', [shareOf(gaveUp, total), ''], formatCount(gaveUp, 'request') + waited),
      figure('Failed', [shareOf(failures, total), ''], formatCount(failures, 'request')),
    ),
    noticeList(total.findings),
  ];
}

/** The commonest finding, and beneath it the next. */
function causesCell({ causes }: Summary): Child {
  const [first, next] = causes.map(({ code, share }) => `${findingTitle(code)}: ${formatShare(share)}`);
  return h('div', { class: 'causes' }, twoLines(first ?? UNKNOWN, next));
}

export function groupTable(
  groups: { name: string; summary: Summary }[],
  grouping: string,
  filterTo: (name: string) => void,
): Child {
  const shown = FIGURE_NAMES.filter((name) => groups.some(({ summary }) => summary[name]));
  const hasScreen = groups.some(({ summary }) => summary.screen);
  const freeze = SCREEN_FIGURES.longestFreezeMs;
  const head = [
    grouping,
    'Requests',
    ...shown.map((name) => FIGURES[name].label),
    ...(hasScreen ? [freeze.label] : []),
    'Gave up',
    'Failed',
    'Causes, in % of replies',
  ];
  const rows = groups.map(({ name, summary }) => [
    button(name, () => filterTo(name), { 'aria-label': `Filter to ${name}` }),
    formatNumber(summary.requests),
    ...shown.map((each) => spreadCell(summary[each], FIGURES[each])),
    ...(hasScreen ? [spreadCell(summary.screen?.longestFreezeMs, freeze)] : []),
    twoLines(
      shareOf(summary.gaveUp, summary),
      summary.gaveUpAfterMs && `after ${formatMs(summary.gaveUpAfterMs.p50)}`,
    ),
    shareOf(summary.failures, summary),
    causesCell(summary),
  ]);
  return [
    table('Figures for each group', head, rows),
    hint(
      'Each figure is a median, with its slow side. A user gave up who stopped or left before any answer text was visible.',
    ),
  ];
}

export function slowestTable(reports: SavedReport[], replay: (report: SavedReport) => void): Child {
  const rows = reports.map((report) => [
    [report.id, report.request.model].filter(Boolean).join(' · '),
    formatMs(report.timing.endMs),
    formatRate(report.speed.tokensPerSecond),
    button('Replay', () => replay(report), { 'aria-label': `Replay ${report.id}` }),
  ]);
  const title = 'The longest requests';
  return (
    rows.length > 0 && panel(title, table(title, ['Request', 'Request to close', 'Rate', 'Trace'], rows))
  );
}
