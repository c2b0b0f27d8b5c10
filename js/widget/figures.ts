// The headline numbers of a report or a running stream, which the badge and the panel both show.
import type { LiveState, Report, Stage } from '../generated/report.js';
import { type Child, h } from '../views/dom.js';
import { type Quantity, UNKNOWN, duration, rate } from '../views/format.js';
import { SPEED_UNAVAILABLE, VISIBLE_UNAVAILABLE, describePrompt } from '../views/wording.js';

export interface Figure {
  quantity: Quantity;
  /** What qualifies the number, or why there is none. */
  note: string;
}

export type Figures = Record<'visible' | 'firstToken' | 'speed', Figure>;

export const STAGES: Record<Stage, string> = {
  waiting: 'waiting',
  reasoning: 'reasoning',
  tool: 'using a tool',
  answering: 'answering',
  ended: 'counting',
  dropped: '',
};

export const estimated = ([value, unit]: Quantity): Quantity => [
  value === UNKNOWN ? value : `≈${value}`,
  unit,
];

export const reportRate = ({ speed, tokens }: Report): Quantity =>
  tokens.source === 'estimate' ? estimated(rate(speed.tokensPerSecond)) : rate(speed.tokensPerSecond);

function visibleNote({ timing, diagnosis }: Report): string {
  if (timing.visibleLatencyMs !== null) return diagnosis.rating ?? '';
  return timing.visibleUnavailable ? VISIBLE_UNAVAILABLE[timing.visibleUnavailable].label : 'earlier in turn';
}

export function reportFigures(report: Report): Figures {
  const { timing, speed } = report;
  return {
    visible: { quantity: duration(timing.visibleLatencyMs), note: visibleNote(report) },
    firstToken: { quantity: duration(timing.firstOutputMs), note: describePrompt(report) },
    speed: {
      quantity: reportRate(report),
      note: speed.unavailable ? SPEED_UNAVAILABLE[speed.unavailable].label : 'per request',
    },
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
