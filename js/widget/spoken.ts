import type { Report } from '../generated/report.js';
import { formatCount, formatMs } from '../views/format.js';
import { describeOutcome } from '../views/wording.js';

/** A finished request in one sentence, for a screen reader. */
export function spoken(report: Report): string {
  const { visibleLatencyMs } = report.timing;
  return [
    `${report.simulated ? 'Simulated request' : 'Request'} ${describeOutcome(report) ?? (report.outcome === 'unknown' ? 'ended' : 'complete')}`,
    ...(visibleLatencyMs === null ? [] : [`first visible text after ${formatMs(visibleLatencyMs)}`]),
    formatCount(report.diagnosis.findings.length, 'finding'),
  ].join(', ');
}
