// What the results show: runs and opened files, each made of sets of reports that can be compared.
import type { Summary } from 'streamgauge';
import type { BenchmarkResult, Load } from 'streamgauge/benchmark';
import type { SavedReport } from '../../js/common/saved.js';

export interface ReportSet {
  name: string;
  reports: SavedReport[];
  summary: Summary;
}

export interface Batch {
  name: string;
  reports: SavedReport[];
  sets: ReportSet[];
  /** Where it is a benchmark's. */
  result?: BenchmarkResult;
}

/** A row of the table, or of a distribution. */
export type Row = Pick<ReportSet, 'name' | 'summary'>;

export const levelOf = ({ concurrency, requestsPerSecond }: Load): number =>
  concurrency ?? requestsPerSecond ?? 0;

export function batchOfResult(name: string, result: BenchmarkResult): Batch {
  const sets = result.steps.map((step) => ({
    name: `${step.endpoint}, ${levelOf(step)} ${step.concurrency === null ? 'a second' : 'at once'}`,
    summary: step.summary,
    reports: result.reports.filter(
      ({ labels }) =>
        labels.endpoint === step.endpoint &&
        Number(labels.concurrency ?? labels.requestsPerSecond) === levelOf(step),
    ),
  }));
  return { name, reports: result.reports, sets, result };
}
