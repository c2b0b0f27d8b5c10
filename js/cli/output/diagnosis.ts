// Why a rate is missing, where the time went, and the findings with their fixes.
import type { Finding, FindingCode, Report, SavedReport } from 'streamgauge';
import { backendStepsOf, describeFinding, formatMs, rateOf } from 'streamgauge/views';
import { type Block, listOf } from './blocks.js';

const shareOf = (count: number, { length }: unknown[]): string =>
  length > 1 ? `, in ${count} of ${length} answers` : '';

export function missingRateBlocks(reports: Report[]): Block[] {
  const reasons = reports.flatMap((report) => rateOf(report).caveat?.meaning ?? []);
  return listOf(
    [...new Set(reasons)].map((reason) => {
      const { length } = reasons.filter((each) => each === reason);
      return `No rate on the wire${shareOf(length, reports)}. ${reason}`;
    }),
  );
}

export function phaseBlocks(heading: string, report: SavedReport): Block[] {
  const { diagnosis } = report;
  if (diagnosis.phases.length === 0) return [];
  const steps = backendStepsOf(report).map(({ name, durationMs }) => `${name} ${formatMs(durationMs)}`);
  return [
    { kind: 'heading', text: heading },
    { kind: 'phases', phases: diagnosis.phases, dominant: diagnosis.dominantPhase },
    ...listOf(steps.length > 0 ? [`The backend's steps: ${steps.join(', ')}.`] : []),
  ];
}

/** Each finding once, the most frequent first and else the costliest, with the evidence of the last report that has it. */
export function findingBlocks(reports: SavedReport[]): Block[] {
  const seen = new Map<FindingCode, { finding: Finding; count: number }>();
  for (const finding of reports.flatMap(({ diagnosis }) => diagnosis.findings)) {
    seen.set(finding.code, { finding, count: (seen.get(finding.code)?.count ?? 0) + 1 });
  }
  const items = [...seen.values()]
    .sort((a, b) => b.count - a.count)
    .map(({ finding, count }) => {
      const { title, evidence, remedy } = describeFinding(finding);
      return {
        text: `${title} (${finding.code}${shareOf(count, reports)})`,
        details: remedy ? [evidence, `Fix: ${remedy}`] : [evidence],
      };
    });
  return [
    { kind: 'heading', text: 'Findings' },
    items.length > 0 ? { kind: 'list', items } : { kind: 'paragraph', text: 'None.' },
  ];
}
