// The closed widget: a tab with two figures, and a card beside it that names them. Neither changes its size.
import type { LiveState, Report } from '../generated/report.js';
import { mayBeReply } from '../overlay/subject.js';
import { type Child, h } from '../views/dom.js';
import { UNKNOWN, formatCount } from '../views/format.js';
import { describeOutcome } from '../views/wording.js';
import { type Figure, STAGES, liveFigures, quantity, reportFigures } from './figures.js';
import { icon } from './icons.js';
import type { RequestLog } from './request-log.js';

interface Readings {
  wait: Figure;
  speed: Figure;
  /** What must be known before the figures are believed. */
  status?: string | null;
  findings?: number;
}

const blank = (status?: string): Readings => ({
  wait: { quantity: [UNKNOWN, ''], note: 'first text' },
  speed: { quantity: [UNKNOWN, ''], note: 'speed' },
  status,
});

function ofLive(live: LiveState): Readings {
  const { visible, speed } = liveFigures(live);
  return {
    wait: { ...visible, note: live.firstVisibleMs === null ? STAGES[live.stage] : 'first text' },
    speed: { ...speed, note: 'live estimate' },
  };
}

function ofReport(report: Report): Readings {
  const { visible, speed } = reportFigures(report);
  const { delivery, findings, rating } = report.diagnosis;
  const speedNote = delivery === 'buffered' ? delivery : report.speed.unavailable ? speed.note : 'speed';
  return {
    wait: { ...visible, note: report.timing.visibleLatencyMs === null ? visible.note : 'first text' },
    speed: { ...speed, note: speedNote },
    status: describeOutcome(report) ?? (rating === 'poor' ? 'poor wait' : null),
    findings: findings.length,
  };
}

function readingsOf({ running, latest, unanswered }: RequestLog): Readings {
  if (running) return ofLive(running.live);
  if (!latest) return blank(unanswered && 'no report');
  return mayBeReply(latest.report) ? ofReport(latest.report) : blank('no reply');
}

function simulationStatus({ running, latest }: RequestLog, simulating: boolean): string | false {
  if ((running?.live ?? latest?.report)?.simulated) return 'simulated';
  return simulating && (!running && latest?.notSlowed ? 'not slowed' : 'simulating');
}

const value = (figure: Figure): Child => h('b', { 'data-rating': figure.rating }, quantity(figure.quantity));

const cell = (figure: Figure): Child =>
  h('span', { class: 'cell' }, value(figure), ' ', h('span', {}, figure.note), ' ');

export function badgeContent(requestLog: RequestLog, simulating: boolean): Child {
  const { wait, speed, status, findings = 0 } = readingsOf(requestLog);
  const isLive = requestLog.running !== undefined;
  const tags = [simulationStatus(requestLog, simulating), status].filter((tag) => Boolean(tag));
  // The tab has room for two things, and a status matters more than the speed.
  const known = [wait, speed].filter(({ quantity: [number] }) => number !== UNKNOWN);
  const onEdge =
    tags.length > 0 ? [known.includes(wait) && value(wait), h('span', {}, tags[0])] : known.map(value);
  return [
    h(
      'span',
      { class: 'card' },
      icon('gauge'),
      h('span', { class: 'unseen' }, 'streamgauge: ', isLive && 'measuring '),
      tags.length > 0 && h('span', { class: 'tag' }, `${tags.join(', ')} `),
      // A screen reader would read out every change in the name of a button that has the focus.
      h('span', { class: 'cells', 'aria-hidden': isLive && 'true' }, cell(wait), cell(speed)),
      findings > 0 && [
        h('span', { class: 'count', 'aria-hidden': 'true' }, String(findings)),
        h('span', { class: 'unseen' }, formatCount(findings, 'finding')),
      ],
    ),
    h(
      'span',
      { class: 'edge', 'aria-hidden': 'true' },
      icon('gauge'),
      onEdge.length > 0 ? onEdge : 'streamgauge',
    ),
  ];
}
