// A comparison in words: how large each change is, and which cause grew.
import type { Phase } from '../generated/report.js';
import type { Change, Comparison, Difference, Verdict } from '../generated/stats.js';
import { findingTitle } from './findings.js';
import { formatMs, formatPercent, formatRate } from './format.js';
import { PHASES } from './wording.js';

/** Such as "worse by 1.30 s", "unclear" or "too few samples". */
export function describeChange(
  { verdict, difference, tooFew }: Change | Difference,
  format: (value: number) => string = formatMs,
): string {
  if (tooFew) return 'too few samples';
  return verdict === 'unclear' ? verdict : `${verdict} by ${format(Math.abs(difference))}`;
}

function sentenceOn(subject: string, change: Change | null, format = formatMs): string[] {
  if (!change) return [];
  const medians = `from ${format(change.before)} to ${format(change.after)}`;
  if (change.tooFew)
    return [`${subject} went ${medians}, but there are too few samples to tell that from chance.`];
  if (change.verdict === 'unclear') return [`${subject} went ${medians}, which may be chance.`];
  return [`${subject} is ${describeChange(change, format)}, ${medians}.`];
}

type Part<Name> = readonly [Name, Difference];

/** The part that moved most in this direction, and by more than chance. */
function mostMoved<Name>(parts: Part<Name>[], verdict: Verdict): Part<Name> | undefined {
  return parts
    .filter(([, change]) => change.verdict === verdict)
    .sort(([, a], [, b]) => Math.abs(b.difference) - Math.abs(a.difference))[0];
}

/** The phase, the backend step and the finding that moved most in one direction, each where there is one. */
export function describeCauses({ phases, backendSteps, causes }: Comparison, verdict: Verdict): string[] {
  const moved = verdict === 'worse' ? 'grew' : 'shrank';
  const phase = mostMoved(Object.entries(phases) as [Phase, Difference][], verdict);
  const step = mostMoved(Object.entries(backendSteps), verdict);
  const cause = mostMoved(
    causes.map((share) => [share.code, share] as const),
    verdict,
  );
  const by = ({ difference }: Difference): string => `by ${formatMs(Math.abs(difference))}`;
  return [
    phase && `The phase that ${moved} most is ${PHASES[phase[0]].label}, ${by(phase[1])}.`,
    step && `The backend step that ${moved} most is “${step[0]}”, ${by(step[1])}.`,
    cause &&
      `The finding that ${moved} most is “${findingTitle(cause[0])}” (${cause[0]}), ` +
        `from ${formatPercent(cause[1].before)} to ${formatPercent(cause[1].after)} of replies.`,
  ].filter((sentence) => sentence !== undefined);
}

/** The verdict on the wait for the first text, on any other main figure that clearly changed, and then the causes. */
export function describeComparison(comparison: Comparison): string[] {
  const { visibleLatencyMs, firstOutputMs, tokensPerSecond, totalMs, causes } = comparison;
  const first = visibleLatencyMs ?? firstOutputMs;
  const ifClear = (change: Change | null): Change | null => (change?.verdict === 'unclear' ? null : change);
  const verdicts = [first, tokensPerSecond, totalMs, ...causes].map((change) => change?.verdict);
  const direction = (['worse', 'better'] as const).find((verdict) => verdicts.includes(verdict));
  return [
    ...sentenceOn(visibleLatencyMs ? 'The first visible text' : 'The first token', first),
    ...sentenceOn('The rate', ifClear(tokensPerSecond), formatRate),
    ...sentenceOn('The total time', ifClear(totalMs)),
    ...(direction ? describeCauses(comparison, direction) : []),
  ];
}
