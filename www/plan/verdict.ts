// Two plans in words: which is ahead, and whether each is usable.
import type { Plan, Shortfall, Usability, Use } from 'streamgauge/simulate';
import { formatMs } from 'streamgauge/views';
import { USE } from './settings.js';

const DECIDING = { 'first-answer': 'first text', 'first-sentence': 'first sentence', total: 'total time' };
const BEST_FIRST: (Usability | null)[] = [null, 'good', 'poor', 'unusable'];
const USABILITY: Record<Usability, string> = {
  good: 'is usable',
  poor: 'is usable, but poor',
  unusable: 'is not usable',
};

function reason(shortfall: Shortfall, plan: Plan, use: Use): string {
  if (shortfall === 'start') return `its ${DECIDING[plan.decidedBy]} takes ${formatMs(plan.decidingMs)}`;
  if (shortfall === 'deadline') return `it takes ${formatMs(plan.totalMs)}, which is over the time allowed`;
  return `its ${use === 'voice' ? 'speech runs dry for' : 'reader waits'} ${formatMs(plan.consumerWaitMs)}`;
}

export function describeUsability(use: Use, a: Plan, b: Plan): string {
  if (a.usability === 'good' && b.usability === 'good') return 'Both are usable.';
  const sentences = Object.entries({ A: a, B: b }).map(([letter, plan]) => {
    const why = plan.shortfall ? `: ${reason(plan.shortfall, plan, use)}` : '';
    return plan.usability && `${letter} ${USABILITY[plan.usability]}${why}.`;
  });
  const neither = a.usability === 'unusable' && b.usability === 'unusable' && 'Neither will do.';
  return [neither, ...sentences].filter(Boolean).join(' ');
}

function judgedBy(use: Use, a: Plan, b: Plan): string {
  const runsOut = [a, b].some((plan) => plan.consumerWaitMs);
  const later = use === 'voice' ? 'silences' : 'reader wait';
  const measure = DECIDING[a.decidedBy] + (runsOut ? ` and ${later} together` : '');
  return `${USE.use.options[use]} is judged by ${measure}`;
}

/** With a made-up time to first token, all that is known is the rest, and how much sooner a start would cancel it. */
export function describeOpenLead(use: Use, a: Plan, b: Plan, standIns: string[]): string {
  const whose =
    standIns.length > 1
      ? 'both times to first token are stand-ins'
      : `${standIns.join()}’s time to first token is a stand-in`;
  const open = `${judgedBy(use, a, b)}, and ${whose}, so no winner is named.`;
  const apartFromStart = (plan: Plan): number => plan.waitingMs - 2 * plan.savedByHalfTtftMs;
  const lead = apartFromStart(a) - apartFromStart(b);
  if (Math.abs(lead) < 1) return `${open} Enter what you have measured.`;
  const standIn = standIns[0] === 'A' ? a : b;
  const starts = (2 * standIn.savedByHalfTtftMs) / standIn.ttftMs;
  const [faster, slower] = lead < 0 ? ['A', 'B'] : ['B', 'A'];
  return `${open} ${faster}’s rate saves ${formatMs(Math.abs(lead))}, which ${slower} makes up only if its first token comes ${formatMs(Math.abs(lead) / starts)} sooner.`;
}

/** The more usable one is ahead, and of two that are alike, the one with less waiting in all. */
export function describeLead(use: Use, a: Plan, b: Plan): string {
  const judged = judgedBy(use, a, b);
  const byUsability = BEST_FIRST.indexOf(a.usability) - BEST_FIRST.indexOf(b.usability);
  if (!byUsability && formatMs(a.waitingMs) === formatMs(b.waitingMs))
    return `${judged}: A and B are level at ${formatMs(a.waitingMs)}.`;
  const [letter, ahead, behind] = (byUsability || a.waitingMs - b.waitingMs) < 0 ? ['A', a, b] : ['B', b, a];
  const times = `${formatMs(ahead.waitingMs)} against ${formatMs(behind.waitingMs)}`;
  return ahead.waitingMs > behind.waitingMs
    ? `${judged}: ${letter} is ahead, because it is more usable, though it takes ${times}.`
    : `${judged}: ${letter} is ahead, ${times}.`;
}
