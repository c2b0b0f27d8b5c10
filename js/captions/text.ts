// What a caption says.
import { type Subject, isReport, mayBeReply, roleOf } from '../overlay/subject.js';
import { formatNumber } from '../views/format.js';
import { rateOf } from '../views/rate.js';
import { describeOutcome } from '../views/wording.js';

const timingOf = (subject: Subject) => (isReport(subject) ? subject.timing : subject);

/** A reply has one, also where it came out of view. So has any text that was shown and cannot be told from one. */
export function deservesCaption(subject: Subject): boolean {
  if (!isReport(subject) && subject.stage === 'dropped') return false;
  return roleOf(subject) === 'reply' || (mayBeReply(subject) && timingOf(subject).firstVisibleMs !== null);
}

export function captionText(subject: Subject): string {
  const ms = timingOf(subject).visibleLatencyMs;
  const { tokensPerSecond: rate, isEstimate } = isReport(subject)
    ? rateOf(subject)
    : { tokensPerSecond: subject.estimatedTokensPerSecond, isEstimate: true };
  return [
    ms !== null && `${formatNumber(ms / 1000, ms < 95 ? 2 : 1)} s`,
    rate !== null && `${isEstimate ? '≈' : ''}${formatNumber(rate, rate < 9.95 ? 1 : 0)} tok/s`,
    isReport(subject) && describeOutcome(subject),
    subject.simulated && 'simulated',
  ]
    .filter(Boolean)
    .join(' · ');
}
