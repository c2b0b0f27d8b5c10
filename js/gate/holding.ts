// Holds replies to a budget, and says in sentences how it was missed.
import type { SavedReport } from '../common/saved.js';
import { describeFinding, describeOutcome, formatPercent } from '../views.js';
import type { Report } from '../generated/report.js';
import type { Budget } from './budget.js';
import { formatOf, valueAt, valuesAt } from './figures.js';
import { soundReplies } from './replies.js';
import { statistics } from './statistics.js';

export interface Held extends Budget {
  /** What was compared with the limit; `null` where too few replies have the figure. */
  value: number | null;
  /** The value for people. */
  shown: string;
  met: boolean;
  /** What was missed, then the findings of the replies that are to blame. It is empty for a budget that was met. */
  explanation: string;
}

const meets = ({ comparison, limit }: Budget, value: number): boolean =>
  ({ '<=': value <= limit, '>=': value >= limit, '<': value < limit, '>': value > limit })[comparison];

const repliesText = (count: number): string => `${count} ${count === 1 ? 'reply' : 'replies'}`;

/** A budget on an outcome says how many replies may end that way, so one that does is no failure of itself. */
export const isTolerated = (reply: SavedReport, budgets: Budget[]): boolean =>
  describeOutcome(reply as Report) !== null &&
  budgets.some(({ path, comparison }) => path === `outcomes.${reply.outcome}` && comparison.startsWith('<'));

type Measure = Pick<Held, 'value' | 'shown'> & { sentence: string; blamed: SavedReport[] };

function countOf({ path, isShare }: Budget, replies: SavedReport[]): Measure {
  const blamed = replies.filter((reply) => valueAt(reply, path));
  const share = `${blamed.length} of ${repliesText(replies.length)}`;
  return {
    value: isShare ? (100 * blamed.length) / replies.length : blamed.length,
    shown: isShare ? formatPercent(blamed.length / replies.length) : share,
    sentence: `${share} had the ${path.replace('s.', ' ')}`,
    blamed,
  };
}

function percentileOf(budget: Budget, percentile: number, replies: SavedReport[]): Measure {
  const { path } = budget;
  const values = valuesAt(replies, path);
  // A figure is most often withheld from the worst replies. A backend, though, may rightly skip a step.
  const isKnown = 2 * values.length >= replies.length || path.startsWith('backendSteps.');
  const value = (isKnown ? statistics().percentile(values, percentile) : undefined) ?? null;
  if (value === null) {
    const sentence = `the figure was measured in ${values.length} of ${repliesText(replies.length)}`;
    return { value, shown: 'not measured', sentence, blamed: replies };
  }
  const shown = formatOf(path)(value);
  const name = { 0: 'least', 50: 'median', 100: 'greatest' }[percentile] ?? `p${percentile}`;
  return {
    value,
    shown,
    sentence: `${values.length > 1 ? `the ${name} of ${repliesText(values.length)}` : 'it'} was ${shown}`,
    blamed: replies.filter((reply) => !meets(budget, valueAt(reply, path) ?? NaN)),
  };
}

/** A reply that failed is counted, but gives no figure, since one that is cut short would look fast. */
export function hold(budget: Budget, replies: SavedReport[]): Held {
  const { percentile, text } = budget;
  const { value, shown, sentence, blamed } =
    percentile === null ? countOf(budget, replies) : percentileOf(budget, percentile, soundReplies(replies));
  const met = value !== null && meets(budget, value);
  const findings = new Map(
    blamed.flatMap(({ diagnosis }) => diagnosis.findings).map((each) => [each.code, each]),
  );
  const causes = [...findings.values()].map((finding) => {
    const { title, evidence } = describeFinding(finding);
    return `${title} (${finding.code}). ${evidence}`;
  });
  const explanation = met ? '' : [`The budget ${text} was missed: ${sentence}.`, ...causes].join(' ');
  return { ...budget, value, shown, met, explanation };
}
