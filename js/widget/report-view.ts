// One finished request: its numbers, what is to blame, and the evidence.
import type { Report } from '../generated/report.js';
import { type Child, fill, h } from '../views/dom.js';
import { describeFinding } from '../views/findings.js';
import { formatCount, formatMs, formatNumber } from '../views/format.js';
import { waterfall } from '../views/waterfall.js';
import {
  DELIVERIES,
  LIMITS,
  PHASES,
  SPEED_UNAVAILABLE,
  VISIBLE_UNAVAILABLE,
  describeOutcome,
} from '../views/wording.js';
import { reportChart } from './chart.js';
import { copyButton } from './copy-button.js';
import { providerSection, requestSection } from './details.js';
import { reportFigures } from './figures.js';
import { facts, headline, note, section, tag } from './parts.js';
import type { Entry } from './request-log.js';

/** Why a number is missing or should be read with care. */
function caveats({ timing, speed, page, limits, request }: Report): Child {
  const notFirst = timing.visibleLatencyMs === null && timing.firstVisibleMs !== null;
  const lines = [
    timing.visibleUnavailable && VISIBLE_UNAVAILABLE[timing.visibleUnavailable].meaning,
    notFirst && 'An earlier request of this turn showed text first.',
    speed.unavailable && SPEED_UNAVAILABLE[speed.unavailable].meaning,
    page.hidden && timing.visibleUnavailable !== 'hidden' && 'The tab was hidden for part of the time.',
    page.prerendered && 'The request was made before the page was shown.',
    page.closed && 'The user left the page before this request was over.',
    request.moreChoices && 'The response held several choices, and only the first was measured.',
    ...limits.map((limit) => LIMITS[limit]),
  ].filter(Boolean);
  return lines.length > 0 && h('p', { class: 'note caveats' }, lines.join(' '));
}

function findings({ diagnosis }: Report): Child {
  const items = diagnosis.findings.map((finding) => {
    const { title, evidence, remedy } = describeFinding(finding);
    return h('li', { 'data-finding': finding.code }, h('b', {}, title), note(evidence), h('p', {}, remedy));
  });
  return items.length > 0
    ? section('Findings', null, h('ul', { class: 'findings' }, items))
    : section('Findings', note('none'));
}

function phases({ diagnosis: { phases, dominantPhase }, timing }: Report): Child {
  if (!phases.some(({ durationMs }) => durationMs > 0)) return null;
  return section(
    'Where the time went',
    note(timing.userActionMs === null ? 'from the request' : 'from the user’s action'),
    waterfall(phases, dominantPhase),
    dominantPhase && note(`The longest wait for the first text: ${PHASES[dominantPhase].meaning}.`),
  );
}

function gaps({ cadence, diagnosis }: Report): Child {
  const { gapMs, readerWaitMs } = cadence;
  const delivery = DELIVERIES[diagnosis.delivery];
  return (
    gapMs &&
    section(
      'Gaps between chunks',
      note('delivery: ', h('b', {}, delivery.label)),
      facts('across', [
        ...(['p50', 'p90', 'p99', 'max'] as const).map((name): [string, string] => [
          name,
          formatMs(gapMs[name]),
        ]),
        ['reader wait', formatMs(readerWaitMs)],
      ]),
      note(
        `${formatCount(cadence.chunks, 'chunk')}, ${formatNumber(cadence.tokensPerChunk, 1)} tokens each. ${delivery.meaning}`,
      ),
    )
  );
}

export function reportView({ number, report }: Entry, say: (text: string) => void): HTMLElement {
  const { model, url, transport } = report.request;
  const outcome = describeOutcome(report);
  const manualCopy = h('div', { class: 'manual-copy' });
  const copy = copyButton(report, say, (box) =>
    fill(manualCopy, note('This page may not use the clipboard. Copy the report from here.'), box),
  );
  const name = model ?? url ?? transport;
  return h(
    'div',
    {},
    h(
      'div',
      { class: 'subject' },
      h('p', { title: name }, h('b', {}, `#${number}`), ' ', h('bdi', {}, name)),
      report.simulated && tag('simulated'),
      outcome && tag(outcome),
      copy,
    ),
    manualCopy,
    headline(reportFigures(report)),
    caveats(report),
    findings(report),
    phases(report),
    report.trace.chunks.length > 0 &&
      section('Tokens over time', note('from the request'), reportChart(report)),
    gaps(report),
    providerSection(report),
    requestSection(report),
  );
}
