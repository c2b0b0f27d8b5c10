// The headline numbers of a report or a running stream, which the badge and the panel both show.
import type { LiveState, Rating, Report, Role, Stage } from '../generated/report.js';
import { type Child, h } from '../views/dom.js';
import { type Quantity, UNKNOWN, duration, formatMs, rate } from '../views/format.js';
import { rateOf } from '../views/rate.js';
import { type Term, VISIBLE_UNAVAILABLE, describePrompt } from '../views/wording.js';

export interface Figure {
  quantity: Quantity;
  /** What qualifies the number, or why there is none. */
  note: string;
  rating?: Rating | null;
}

export interface Figures {
  visible: Figure;
  firstToken: Figure;
  speed: Figure;
  /** From a token's arrival to the frame that showed it. */
  lag?: Figure;
}

export const STAGES: Record<Stage, string> = {
  waiting: 'waiting',
  reasoning: 'reasoning',
  tool: 'using a tool',
  answering: 'answering',
  ended: 'counting',
  dropped: '',
};

export const ROLES: Record<Exclude<Role, 'reply'>, Term> = {
  step: { label: 'a step', meaning: 'This request was a step towards the reply, as a tool round is.' },
  aside: { label: 'an aside', meaning: 'This request was beside the conversation, as a chat’s title is.' },
};

export const estimated = ([value, unit]: Quantity): Quantity => [
  value === UNKNOWN ? value : `≈${value}`,
  unit,
];

export function reportRate(report: Report): Quantity {
  const { tokensPerSecond, isEstimate } = rateOf(report);
  return isEstimate ? estimated(rate(tokensPerSecond)) : rate(tokensPerSecond);
}

function visibleNote({ timing, diagnosis, turn }: Report): string {
  if (timing.visibleLatencyMs !== null) return diagnosis.rating ?? '';
  if (turn?.role && turn.role !== 'reply') return ROLES[turn.role].label;
  return timing.visibleUnavailable ? VISIBLE_UNAVAILABLE[timing.visibleUnavailable].label : 'not the reply';
}

export function reportFigures(report: Report): Figures {
  const { timing, screen, request } = report;
  return {
    visible: {
      quantity: duration(timing.visibleLatencyMs),
      note: visibleNote(report),
      rating: report.diagnosis.rating,
    },
    firstToken: {
      quantity: duration(timing.firstOutputMs),
      note: request.format === 'screen' ? 'no bytes to read' : describePrompt(report),
    },
    speed: { quantity: reportRate(report), note: rateOf(report).caveat?.label ?? 'per request' },
    ...(screen?.lagMs && {
      lag: { quantity: duration(screen.lagMs.p50), note: `max ${formatMs(screen.lagMs.max)}` },
    }),
  };
}

export function liveFigures(live: LiveState): Figures {
  const waiting = live.firstVisibleMs === null && live.stage !== 'ended';
  return {
    visible: waiting
      ? { quantity: duration(live.elapsedMs - (live.userActionMs ?? 0)), note: 'and counting' }
      : { quantity: estimated(duration(live.visibleLatencyMs)), note: 'estimate' },
    firstToken: { quantity: estimated(duration(live.firstOutputMs)), note: 'estimate' },
    speed: { quantity: estimated(rate(live.estimatedTokensPerSecond)), note: 'estimate' },
  };
}

export const quantity = ([value, unit]: Quantity): Child => [value, unit && h('small', {}, `\u00a0${unit}`)];
