// A budget, such as `screen.longestFreezeMs<=250`, `p95(timing.visibleLatencyMs)<=1.5s` or `findings.stall<=20%`.
import { readNumber } from '../simulate/fields.js';
import { isTime } from './figures.js';
import { checkPath } from './paths.js';

const GRAMMAR = /^(?:(\w+)\(\s*([^\s()<>]+)\s*\)|([^\s()<>]+))\s*([<>]=?)(.+?)(m?s|%)?$/;
const PERCENTILES: Record<string, string> = { min: 'p0', median: 'p50', max: 'p100' };

export interface Budget {
  /** As it is shown, with a time in milliseconds. */
  text: string;
  path: string;
  /** `null` where replies are counted, as for a finding or an outcome. */
  percentile: number | null;
  comparison: '<=' | '>=' | '<' | '>';
  limit: number;
  /** The limit is a percentage of the replies. */
  isShare: boolean;
}

function refuse(message: string): never {
  throw new TypeError(message);
}

function percentileOf(statistic: string): number {
  const [, digits] = /^p(\d\d?|100)$/.exec(PERCENTILES[statistic] ?? statistic) ?? [];
  return Number(digits ?? refuse(`In place of ${statistic}, write p1 to p99, min, median or max.`));
}

export function readBudget(written: string): Budget {
  const [, statistic, inner, path = inner, comparison, number, unit] = GRAMMAR.exec(written.trim()) ?? [];
  if (!path || !number)
    refuse(
      "Write a field, then <=, >=, < or >, then a number, all in quotes: 'screen.longestFreezeMs<=250'.",
    );
  checkPath(path);
  const countsReplies = /^(findings|outcomes)\./.test(path);
  const isShare = unit === '%';
  if (countsReplies && statistic) refuse(`${path} counts replies, so leave out ${statistic}().`);
  if (unit && !(isShare ? countsReplies : isTime(path))) refuse(`${path} is not measured in ${unit}.`);
  const limit =
    readNumber(number, 'The limit', isShare ? { min: 0, max: 100 } : {}) * (unit === 's' ? 1000 : 1);
  return {
    text: `${statistic ? `${statistic}(${path})` : path} ${comparison} ${limit}${isShare ? '%' : ''}`,
    path,
    percentile: countsReplies ? null : percentileOf(statistic ?? 'median'),
    comparison: comparison as Budget['comparison'],
    limit,
    isShare,
  };
}
