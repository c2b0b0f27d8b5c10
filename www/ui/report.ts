// One report, in the words and shapes that the widget uses.
import type { Report } from 'streamgauge';
import {
  DELIVERIES,
  type Term,
  VISIBLE_UNAVAILABLE,
  describeOutcome,
  describePrompt,
  describeFinding,
  duration,
  formatCount,
  rate,
  rateOf,
  reportWaterfall,
} from 'streamgauge/views';
import { figure, h, hint } from './dom.js';

/** A saved report may come from a later version, with codes that this one has no words for. */
function term(terms: Record<string, Term>, code: string | null): Term | undefined {
  if (code === null) return undefined;
  return Object.hasOwn(terms, code) ? terms[code] : { label: code, meaning: '' };
}

/** Only a turn's reply has a first visible text. */
const NOT_THE_REPLY: Record<string, string> = {
  step: 'a step before the reply',
  aside: 'an aside, not the reply',
};

export function reportFigures(report: Report): HTMLElement {
  const { turn, timing, tokens, diagnosis } = report;
  const notVisible =
    NOT_THE_REPLY[turn?.role ?? ''] ?? term(VISIBLE_UNAVAILABLE, timing.visibleUnavailable)?.label;
  const { tokensPerSecond, caveat } = rateOf(report);
  const output = `${tokens.source === 'estimate' ? '≈' : ''}${formatCount(tokens.output, 'token')}`;
  const delivery = term(DELIVERIES, diagnosis.delivery)?.label;
  return h(
    'dl',
    { class: 'figures' },
    timing.visibleUnavailable !== 'no-page' &&
      figure('First visible text', duration(timing.visibleLatencyMs), notVisible ?? diagnosis.rating ?? ''),
    figure('First token', duration(timing.firstOutputMs), describePrompt(report)),
    figure('Rate', rate(tokensPerSecond), caveat?.label ?? `${delivery}, per request`),
    figure(
      'Stream ended',
      duration(timing.endMs),
      describeOutcome(report) ?? (tokens.output === null ? '' : `${output} out`),
    ),
  );
}

export function reportDetails(report: Report): HTMLElement {
  const { findings, delivery } = report.diagnosis;
  const sentences = [term(DELIVERIES, delivery), rateOf(report).caveat];
  return h(
    'div',
    { class: 'columns' },
    h('div', { class: 'stack' }, reportFigures(report), reportWaterfall(report)),
    h(
      'div',
      { class: 'stack' },
      h('p', {}, sentences.map((sentence) => sentence?.meaning ?? '').join(' ')),
      findings
        .map(describeFinding)
        .map(({ title, evidence, remedy }) =>
          h('div', { class: 'finding' }, h('h3', {}, title), h('p', {}, evidence), hint(remedy)),
        ),
    ),
  );
}
