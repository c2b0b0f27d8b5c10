// One finished request: its numbers, what is to blame, and the evidence.
import type { Report } from '../generated/report.js';
import { reportChart } from '../views/chart.js';
import { type Child, fill, h } from '../views/dom.js';
import { describeFinding } from '../views/findings.js';
import { formatCount, formatMs, formatNumber, formatRate } from '../views/format.js';
import { rateOf } from '../views/rate.js';
import { reportWaterfall } from '../views/waterfall.js';
import { DELIVERIES, LIMITS, PHASES, VISIBLE_UNAVAILABLE, describeOutcome } from '../views/wording.js';
import { copyButton } from './copy-button.js';
import { providerSection, requestSection } from './details.js';
import { ROLES, reportFigures } from './figures.js';
import { facts, headline, note, notice, section, tag } from './parts.js';
import { reasonsSection } from './reasons.js';
import type { Entry } from './request-log.js';

/** Why a number is missing or should be read with care. */
function caveats(report: Report): Child {
  const { timing, page, limits, request, turn, outcome } = report;
  const lines = [
    timing.visibleUnavailable && VISIBLE_UNAVAILABLE[timing.visibleUnavailable].meaning,
    turn?.role && turn.role !== 'reply' && ROLES[turn.role].meaning,
    outcome === 'unknown' && 'Nothing said how the answer ended, so it may not be whole.',
    rateOf(report).caveat?.meaning,
    request.format === 'learned' &&
      'The format is not a known one, so the screen told which bytes were the answer.',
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

function phases(report: Report): Child {
  const { timing, diagnosis } = report;
  const steps = reportWaterfall(report);
  const longest =
    timing.firstAnswerMs === null && timing.firstVisibleMs === null ? null : diagnosis.dominantPhase;
  return (
    steps.rows.length > 0 &&
    section(
      'Where the time went',
      note(timing.userActionMs === null ? 'from the request' : 'from the user’s action'),
      steps,
      longest && note(`The longest wait for the first text: ${PHASES[longest].meaning}.`),
    )
  );
}

function onScreen({ screen }: Report): Child {
  if (!screen) return null;
  const { freezes, layoutShift, inputDelayMs, offscreenMs } = screen;
  return section(
    'On the screen',
    note(formatCount(screen.updates, 'update')),
    facts('across', [
      ['shown at', screen.tokensPerSecond !== null && formatRate(screen.tokensPerSecond)],
      ['longest freeze', freezes.length > 0 ? formatMs(screen.longestFreezeMs) : 'none'],
      ['flickers', formatNumber(screen.flickers)],
      ['layout shift', layoutShift !== null && formatNumber(layoutShift, 2)],
      ['input delay', inputDelayMs !== null && formatMs(inputDelayMs)],
      ['off screen', offscreenMs > 0 && formatMs(offscreenMs)],
    ]),
    screen.lagMs &&
      note('Lag is the time from a token’s arrival to the frame that showed it, at the median.'),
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

export function reportView({ number, report, notSlowed }: Entry, say: (text: string) => void): HTMLElement {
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
    notSlowed && notice('This answer was not slowed', notSlowed),
    headline(reportFigures(report)),
    caveats(report),
    findings(report),
    report.trace.chunks.length + report.trace.painted.length > 0 &&
      section('Tokens over time', note('from the request'), reportChart(report)),
    phases(report),
    onScreen(report),
    gaps(report),
    providerSection(report),
    requestSection(report),
    reasonsSection(report),
  );
}
