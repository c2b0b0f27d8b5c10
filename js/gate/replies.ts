// Which reports are replies, and whether a reply is one that figures may be taken from.
import type { SavedReport } from '../common/saved.js';
import type { Report } from '../generated/report.js';
import { VISIBLE_UNAVAILABLE, describeOutcome } from '../views.js';

/** A report from before there were roles is a reply if it has the headline. */
export const isReply = ({ turn, timing }: SavedReport): boolean =>
  turn?.role ? turn.role === 'reply' : timing.visibleLatencyMs !== null;

/** What went wrong with a reply, as a sentence that starts in lower case, or `null` if nothing did. */
export function faultOf(reply: SavedReport): string | null {
  const { page, timing } = reply;
  const failure = describeOutcome(reply as Report);
  if (failure && page.closed) return 'the page was left before the reply had finished.';
  if (failure) return `the reply did not finish: ${failure}.`;
  if (timing.visibleLatencyMs !== null) return null;
  const cause = timing.visibleUnavailable && VISIBLE_UNAVAILABLE[timing.visibleUnavailable]?.meaning;
  return `the reply was not seen on the screen. ${cause ?? ''}`.trim();
}

export const soundReplies = <Saved extends SavedReport>(reports: readonly Saved[]): Saved[] =>
  reports.filter((report) => isReply(report) && !faultOf(report));
