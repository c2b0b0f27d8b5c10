// Statistics over many reports. `streamgauge` loads this file and its wasm on first use.
import init, * as wasm from '../build/wasm/stats.js';
import type { SavedReport } from './common/saved.js';
import { compileWasm } from './common/wasm.js';
import type { Comparison, FoundChanges, Group, Summary } from './generated/stats.js';

export type * from './generated/stats.js';
export type { SavedReport };

/**
 * Compare failure rates by `requestedModel`, since a failure never learns the name of the model that would have answered.
 * `hour` (`13:00`), `day` (`2026-10-24`) and `dayHour` (`2026-10-24 13:00`) are in UTC. `promptLength` has the bands
 * `0-299`, `300-2999`, `3000-29999`, `30000-299999` and `300000+` tokens. `file` is what a summarizer's `add` was given.
 * Reports that lack the value are in `(none)`.
 */
export type Grouping =
  | 'model'
  | 'requestedModel'
  | 'url'
  | 'promptLength'
  | 'hour'
  | 'day'
  | 'dayHour'
  | 'timeZone'
  | 'tokenSource'
  | 'version'
  | 'visit'
  | 'sampleRate'
  | 'device'
  | 'browser'
  | 'role'
  | 'file'
  | `labels.${string}`;

interface StatisticsOptions {
  /** Count simulated reports even among real ones. Without it they count only where there are no others. */
  includeSimulated?: boolean;
  /** The folder that holds the `.wasm` files, where they are not beside the script. */
  assetsUrl?: string;
}

export interface SummarizeOptions extends StatisticsOptions {
  /** Adds `groups`, with a summary for each value. */
  by?: Grouping | (string & {});
}

export interface CompareOptions extends StatisticsOptions {
  /** Seeds the bootstrap: 0 by default. */
  seed?: number;
}

/** Some of a summarizer's reports. With no fields, it is all of them. */
export interface ReportSelection {
  /** The group that they are in under each of these groupings, such as `{ device: 'phone' }`. */
  where?: Record<string, string>;
  /** The earliest `startedAt`. */
  from?: number;
  /** The first `startedAt` that is left out. */
  until?: number;
}

/** Keeps only the figures of each report, about 500 bytes, and answers questions about any part of them. */
export interface Summarizer {
  /** How many reports it holds. */
  readonly size: number;
  /** It throws a TypeError for a bad report, and a RangeError past 5,000,000. It does not look for repeated ids. */
  add(report: SavedReport, file?: string): void;
  /** What `summarize` gives for these reports. */
  summarize(options?: ReportSelection & Pick<SummarizeOptions, 'by'>): Summary;
  /** What `compare` gives for these two sets. */
  compare(
    before: ReportSelection,
    after: ReportSelection,
    options?: Pick<CompareOptions, 'seed'>,
  ): Comparison;
  /** The values of a grouping, in the order in which they were first seen. */
  groups(options: ReportSelection & { by: Grouping | (string & {}) }): Group[];
  /**
   * Searches for what changed from each group of a grouping to the next, and for whom. With `along: ['labels.release', 'day']`
   * it compares releases, and then days within a release. `between` names the only two groups to compare.
   */
  findChanges(
    options: ReportSelection & { along: (Grouping | (string & {}))[]; between?: [string, string] },
  ): FoundChanges;
  /** The names of all the reports' labels. */
  labelNames(): string[];
  /** Drops the reports that began before this time. */
  forgetBefore(time: number): void;
  /** Gives its memory back for reuse at once. It cannot be used afterwards. */
  free(): void;
}

/** Their figures take over half of the memory that wasm can address. */
const MOST_REPORTS = 5_000_000;

let loading: Promise<unknown> | undefined;

function load(assetsUrl?: string): Promise<unknown> {
  return (loading ??= compileWasm('stats.wasm', new URL('./stats.wasm', import.meta.url), assetsUrl)
    .then((module) => init({ module_or_path: module }))
    .catch((cause: unknown) => {
      loading = undefined;
      throw new Error(`streamgauge: stats.wasm did not load: ${String(cause)}`, { cause });
    }));
}

/** A copy, since the caller's list may grow while the wasm loads. */
function snapshot<Report>(name: string, reports: readonly Report[]): Report[] {
  if (!Array.isArray(reports)) throw new TypeError(`streamgauge: ${name} must be an array of reports`);
  return reports.slice();
}

function checkGrouping(by: unknown): void {
  if (typeof by !== 'string') {
    throw new TypeError('streamgauge: by must be a string, such as "model" or "labels.plan"');
  }
}

function checkSeed(seed: unknown): void {
  if (!Number.isInteger(seed)) throw new TypeError('streamgauge: seed must be a whole number');
}

/** The reports in each of the groups that `summarize` makes with this `by`, so that two can be compared. */
export async function groupReports<Report extends SavedReport>(
  reports: readonly Report[],
  by: Grouping | (string & {}),
  { assetsUrl }: Pick<StatisticsOptions, 'assetsUrl'> = {},
): Promise<Map<string, Report[]>> {
  const list = snapshot('reports', reports);
  checkGrouping(by);
  await load(assetsUrl);
  const groups = new Map<string, Report[]>();
  for (const [index, name] of wasm.groupNames(list, by).entries()) {
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(list[index] as Report);
  }
  return groups;
}

/** Distributions and counts. It rejects with a TypeError that names the index and field of a bad report. */
export async function summarize(
  reports: readonly SavedReport[],
  { by, includeSimulated, assetsUrl }: SummarizeOptions = {},
): Promise<Summary> {
  const list = snapshot('reports', reports);
  if (by != null) checkGrouping(by);
  await load(assetsUrl);
  return wasm.summarize(list, by, Boolean(includeSimulated)) as Summary;
}

/** How each median changed, with a 95% interval and a verdict. */
export async function compare(
  before: readonly SavedReport[],
  after: readonly SavedReport[],
  { seed = 0, includeSimulated, assetsUrl }: CompareOptions = {},
): Promise<Comparison> {
  const sides = [snapshot('before', before), snapshot('after', after)] as const;
  checkSeed(seed);
  await load(assetsUrl);
  return wasm.compare(...sides, seed, Boolean(includeSimulated)) as Comparison;
}

/** For more reports than fit in memory, or for reports that keep coming. */
export async function createSummarizer({
  includeSimulated,
  assetsUrl,
}: StatisticsOptions = {}): Promise<Summarizer> {
  await load(assetsUrl);
  const held = new wasm.Summarizer(Boolean(includeSimulated));
  return {
    get size() {
      return held.size();
    },
    add(report, file) {
      if (held.size() === MOST_REPORTS)
        throw new RangeError('streamgauge: there are over 5,000,000 reports. Take fewer, or use a database.');
      if (file != null && typeof file !== 'string') throw new TypeError('streamgauge: file must be a string');
      held.add(report, file);
    },
    summarize({ by, ...selection } = {}) {
      if (by != null) checkGrouping(by);
      return held.summarize(selection, by) as Summary;
    },
    compare(before, after, { seed = 0 } = {}) {
      checkSeed(seed);
      return held.compare(before, after, seed) as Comparison;
    },
    groups({ by, ...selection }) {
      checkGrouping(by);
      return held.groups(selection, by) as Group[];
    },
    findChanges: ({ along, between, ...selection }) =>
      held.findChanges(selection, along, between) as FoundChanges,
    labelNames: () => held.labelNames() as string[],
    forgetBefore(time) {
      if (!Number.isFinite(time))
        throw new TypeError('streamgauge: the time must be milliseconds since 1970');
      held.forgetBefore(time);
    },
    free: () => held.free(),
  };
}
