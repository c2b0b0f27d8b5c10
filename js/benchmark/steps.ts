// A result's figures. They follow from its reports alone, so a saved result gets the same ones as a new run.
import type { Report } from '../generated/report.js';
import { compare, summarize } from '../stats.js';
import { withoutBrowserWaits } from './browser-queue.js';
import type { BenchmarkResult, Load, Step } from './types.js';

export const levelOf = ({ concurrency, requestsPerSecond }: Load): number =>
  concurrency ?? requestsPerSecond ?? 0;

/** An answer that ended, with nothing to say how, is no failure. */
export const hasEndedWell = ({ outcome }: Report): boolean => outcome === 'complete' || outcome === 'unknown';

export function labelsOf(endpoint: string, load: Load): Record<string, string> {
  return { endpoint, [load.concurrency ? 'concurrency' : 'requestsPerSecond']: `${levelOf(load)}` };
}

/** The reports of one endpoint at one load, as they were measured. */
export function labelledReports(reports: Report[], step: Load & Pick<Step, 'endpoint'>): Report[] {
  const labels = Object.entries(labelsOf(step.endpoint, step));
  return reports.filter((report) => labels.every(([name, value]) => report.labels[name] === value));
}

/**
 * What a step's figures are made from, for `compare`: its requests that ran to their end, without the time that
 * any is known to have waited in the browser's queue.
 */
export function reportsOf(
  { reports }: Pick<BenchmarkResult, 'reports'>,
  step: Load & Pick<Step, 'endpoint'>,
): Report[] {
  return withoutBrowserWaits(labelledReports(reports, step).filter(({ outcome }) => outcome !== 'aborted'));
}

/** The steps at one load, for those of `endpoints` that have a report. */
export async function stepsAt(
  load: Load,
  endpoints: string[],
  reports: Report[],
  assetsUrl?: string,
): Promise<Step[]> {
  // A simulated endpoint's failures carry no mark of the simulator, and must not push out its successes.
  const options = { assetsUrl, includeSimulated: true };
  const steps: Step[] = [];
  let first: { endpoint: string; own: Report[] } | undefined;
  for (const endpoint of endpoints) {
    const own = reportsOf({ reports }, { endpoint, ...load });
    if (own.length === 0) continue;
    const hasAnswered = own.some((report) => hasEndedWell(report) && report.tokens.output);
    const baseline = hasAnswered ? first : undefined;
    steps.push({
      endpoint,
      ...load,
      summary: await summarize(own, options),
      baseline: baseline?.endpoint ?? null,
      comparison: baseline ? await compare(baseline.own, own, options) : null,
    });
    if (hasAnswered) first ??= { endpoint, own };
  }
  return steps;
}
