// The reports that have been read. Only their figures are kept, so saving them reads them again.
import type { SavedReport } from 'streamgauge';
import { type LoadedReports, type Summarizer, groupReports, loadReports, toCsv } from 'streamgauge/export';
import { clauseOf } from '../input/error.js';
import type { Filters } from './question.js';

const LISTED_LABELS = 100;
const LISTED_PROBLEMS = 100;
const SLOWEST = 5;
/** Twice as many come close to the memory that a browser gives a tab. */
const MOST_SAVED = 500_000;

export interface Source {
  name: string;
  open(): Promise<Blob>;
}

export interface Contents extends Omit<LoadedReports, 'reports'> {
  reports: number;
  files: number;
  simulatedLeftOut: number;
  labels: string[];
}

export class Reports {
  readonly #ids = new Set<string>();
  /** Each with those of its reports that have a trace, which can be replayed. */
  readonly #sources = new Map<Source, SavedReport[]>();
  readonly #unread: Omit<LoadedReports, 'reports'> = { duplicates: 0, skipped: 0, problems: [] };
  #simulated = 0;

  constructor(readonly figures: Summarizer) {}

  get fileNames(): Set<string> {
    return new Set([...this.#sources.keys()].map(({ name }) => name));
  }

  get contents(): Contents {
    const { size } = this.figures;
    const simulatedLeftOut = this.#simulated < size ? this.#simulated : 0;
    const labels = this.figures.labelNames().slice(0, LISTED_LABELS);
    return {
      ...this.#unread,
      reports: size - simulatedLeftOut,
      files: this.fileNames.size,
      simulatedLeftOut,
      labels,
    };
  }

  async add(source: Source, content: Blob, onRead?: (bytes: number) => void): Promise<void> {
    const traced: SavedReport[] = [];
    this.#sources.set(source, traced);
    const { duplicates, skipped, problems } = await loadReports([content], {
      known: this.#ids,
      onProgress: ({ bytes }) => onRead?.(bytes),
      onReport: (report) => {
        this.figures.add(report, source.name);
        this.#ids.add(report.id);
        this.#simulated += Number(report.simulated);
        if (report.trace?.chunks.length) traced.push(report);
      },
    }).catch((error: unknown) => ({
      duplicates: 0,
      skipped: 1,
      problems: [{ message: `${clauseOf(error)}.` }],
    }));
    this.#unread.duplicates += duplicates;
    this.#unread.skipped += skipped;
    const listed = problems.slice(0, LISTED_PROBLEMS - this.#unread.problems.length);
    this.#unread.problems.push(...listed.map(({ message }) => ({ file: source.name, message })));
  }

  async #passing(
    reports: SavedReport[],
    source: Source,
    { file = source.name, ...where }: Filters,
  ): Promise<SavedReport[]> {
    const hasReal = this.#simulated < this.figures.size;
    let kept = reports.filter(({ simulated }) => file === source.name && !(simulated && hasReal));
    for (const [by, name] of Object.entries(where)) kept = (await groupReports(kept, by)).get(name) ?? [];
    return kept;
  }

  async slowest(where: Filters): Promise<SavedReport[]> {
    const parts = await Promise.all(
      [...this.#sources].map(([source, traced]) => this.#passing(traced, source, where)),
    );
    return parts
      .flat()
      .sort((a, b) => (b.timing.endMs ?? 0) - (a.timing.endMs ?? 0))
      .slice(0, SLOWEST);
  }

  async file(where: Filters, extension: 'csv' | 'jsonl'): Promise<Blob> {
    const [parts, missing]: [SavedReport[][], Set<string>] = [[], new Set(this.#ids)];
    let count = 0;
    for (const source of [...this.#sources.keys()]) {
      const reports: SavedReport[] = [];
      await loadReports([await source.open()], {
        onReport: (report) => missing.delete(report.id) && reports.push(report),
      });
      const kept = await this.#passing(reports, source, where);
      if ((count += kept.length) > MOST_SAVED)
        throw new Error('Up to 500,000 reports can be saved. Add a filter.');
      parts.push(kept);
    }
    if (missing.size > 0) throw new Error('A file has changed since it was read. Open it again.');
    if (extension === 'csv') return new Blob([toCsv(parts.flat(), { includeSimulated: true })]);
    return new Blob(parts.flat().map((report) => `${JSON.stringify(report)}\n`));
  }
}
