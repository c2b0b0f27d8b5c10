// The questions that the view asks of the reports. It runs in a Worker.
import type { Comparison, FoundChange, FoundChanges, Group, SavedReport, Summary } from 'streamgauge';
import type { Summarizer } from 'streamgauge/export';
import { describeCauses } from 'streamgauge/views';
import { Collector } from './collector.js';
import { PAGE_ROWS, type Page } from './paging.js';
import type { Filters, Pair, Question } from './question.js';
import { type Contents, Reports } from './reports.js';

/** A label such as a trace id has a value for each report. Those that a list leaves out are in the table's pages. */
const LISTED_GROUPS = 1000;
const EXPLAINED_CHANGES = 5;
/** A browser whose clock is wrong makes a day of its own, far from the rest. */
const CHARTED_REQUESTS = 5;
const RELEASE_LABELS = [/^release$/i, /release|version/i, /build|commit|deploy|sha$|revision/i];

export interface Changes extends FoundChanges {
  changes: (FoundChange & { causes?: string[] })[];
}

type Progress = (share: number, reports: number) => void;

const collator = new Intl.Collator('en', { numeric: true });

function pageOf<Row>(groups: Group[], asked: number, rowOf: (name: string) => Row): Page<Row> {
  const start = asked < groups.length ? asked : 0;
  return {
    rows: groups.slice(start, start + PAGE_ROWS).map(({ name }) => rowOf(name)),
    start,
    count: groups.length,
  };
}

const sidesOf = ({ where, by, first, second }: Pair, more?: Filters) =>
  [{ where: { ...where, ...more, [by]: first } }, { where: { ...where, ...more, [by]: second } }] as const;

export class Dataset {
  readonly #figures: Summarizer;
  readonly #reports: Reports;
  #collector: Collector | undefined;
  #lastSearch: { key: string; found: Changes } | undefined;

  constructor(figures: Summarizer) {
    this.#figures = figures;
    this.#reports = new Reports(figures);
  }

  async add(files: File[], onProgress: Progress): Promise<Contents> {
    const size = files.reduce((sum, file) => sum + file.size, 0);
    const taken = this.#reports.fileNames;
    let done = 0;
    for (const file of files) {
      // Two folders may each hold a file of this name.
      let { name } = file;
      for (let copy = 2; taken.has(name); copy++) name = `${file.name} (${copy})`;
      taken.add(name);
      await this.#reports.add({ name, open: async () => file }, file, (bytes) =>
        onProgress((done + bytes) / size, this.#figures.size),
      );
      done += file.size;
    }
    return this.#reports.contents;
  }

  /** Reads what the collector has received since the last call. */
  async collect(read: Question['read'], onProgress?: Progress): Promise<Contents & { isCut: boolean }> {
    this.#collector ??= new Collector();
    for await (const [source, lines, share] of this.#collector.news(read)) {
      await this.#reports.add(source, lines);
      onProgress?.(share, this.#figures.size);
    }
    return { ...this.#reports.contents, isCut: this.#collector.isCut };
  }

  /** The grouping that stands for releases, if there is one. Files that were opened together may be before and after. */
  get #releases(): string | undefined {
    const labels = this.#figures.labelNames();
    const [label] = RELEASE_LABELS.flatMap((pattern) => labels.filter((name) => pattern.test(name)));
    if (label) return `labels.${label}`;
    const files = this.#reports.fileNames.size;
    return !this.#collector && files > 1 && files < this.#figures.size ? 'file' : undefined;
  }

  /** Releases by when they were first seen, times and lengths by name, and anything else by size. */
  #groups(where: Filters, by: string): Group[] {
    const groups = this.#figures.groups({ where, by }).sort((a, b) => collator.compare(a.name, b.name));
    if (/^(labels\..*|version|file)$/s.test(by)) return groups.sort((a, b) => a.firstSeenAt - b.firstSeenAt);
    return /^(hour|day|dayHour|promptLength)$/.test(by)
      ? groups
      : groups.sort((a, b) => b.requests - a.requests);
  }

  /** The groups that a list offers. */
  listed(where: Filters, by: string): Group[] {
    const groups = this.#groups(where, by);
    const largest = new Set([...groups].sort((a, b) => b.requests - a.requests).slice(0, LISTED_GROUPS));
    return groups.filter((group) => largest.has(group));
  }

  /** A shift in the mix moves the phases too, so a change is explained only where that is ruled out. */
  #explained(where: Filters, { changes, tried }: FoundChanges): Changes {
    const explain = (change: FoundChange, index: number): Changes['changes'][number] => {
      const own = Object.fromEntries(change.groups.map(({ by, name }) => [by, name]));
      const isMixed = changes.some(
        ({ mix, second }) => mix && second === change.second && !(mix.group.by in own),
      );
      if (index >= EXPLAINED_CHANGES || isMixed || change.amongRest || change.figure === 'failures')
        return change;
      const comparison = this.#figures.compare(...sidesOf({ ...change, where }, own));
      return { ...change, causes: describeCauses(comparison, change.verdict) };
    };
    return { changes: changes.map(explain), tried };
  }

  /** From each release to the next, and from each day to the next. */
  changes(where: Filters): Changes {
    const key = JSON.stringify([where, this.#figures.size]);
    if (this.#lastSearch?.key !== key) {
      const along = [this.#releases, 'day'].filter((by) => by !== undefined);
      this.#lastSearch = { key, found: this.#explained(where, this.#figures.findChanges({ where, along })) };
    }
    return this.#lastSearch.found;
  }

  /** Fills in what the user has not chosen: the two sides of the leading change, or else the last two groups. */
  complete(question: Question): { by: string; pair?: Pair; names: string[] } {
    const { where } = question;
    const { changes } = this.changes(where);
    const by = question.by ?? changes[0]?.by ?? this.#releases ?? 'requestedModel';
    const names = this.listed(where, by).map(({ name }) => name);
    const all = new Set(this.#figures.groups({ where, by }).map(({ name }) => name));
    const named = names.filter((name) => name !== '(none)');
    const choices = [question, changes.find((change) => change.by === by)].map((sides) => [
      sides?.first,
      sides?.second,
    ]);
    const [first, second] =
      [...choices, named.slice(-2), names.slice(-2)].find(
        ([a, b]) => all.has(a as string) && all.has(b as string),
      ) ?? [];
    if (first === undefined || second === undefined) return { by, names };
    return { by, pair: { where, by, first, second }, names: [...new Set([...names, first, second])] };
  }

  total(where: Filters): Summary {
    return this.#figures.summarize({ where });
  }

  history(where: Filters, by: Question['every']): [name: string, summary: Summary][] {
    const all = Object.entries(this.#figures.summarize({ where, by }).groups ?? {});
    const busy = all.filter(([, { requests }]) => requests >= CHARTED_REQUESTS);
    return busy.length > 1 ? busy : all;
  }

  groups(where: Filters, by: string, start: number): Page<{ name: string; summary: Summary }> {
    const groups = this.#groups(where, by);
    // One pass over the reports, unless that would summarize very many groups that are not shown.
    const all = groups.length <= LISTED_GROUPS ? this.#figures.summarize({ where, by }).groups : undefined;
    return pageOf(groups, start, (name) => ({
      name,
      summary: all?.[name] ?? this.total({ ...where, [by]: name }),
    }));
  }

  compare(pair: Pair): { comparison: Comparison; found: Changes } {
    const { where, by, first, second } = pair;
    const found = this.#figures.findChanges({ where, along: [by], between: [first, second] });
    return { comparison: this.#figures.compare(...sidesOf(pair)), found: this.#explained(where, found) };
  }

  /** The same comparison within each value of another grouping that both sides have. */
  breakdown(pair: Pair, within: string, start: number): Page<{ name: string; comparison: Comparison }> {
    const [before, after] = sidesOf(pair);
    const earlier = new Set(this.#groups(before.where, within).map(({ name }) => name));
    const shared = this.#groups(after.where, within).filter(({ name }) => earlier.has(name));
    return pageOf(shared, start, (name) => ({
      name,
      comparison: this.#figures.compare(...sidesOf(pair, { [within]: name })),
    }));
  }

  slowest(where: Filters): Promise<SavedReport[]> {
    return this.#reports.slowest(where);
  }

  file(where: Filters, extension: 'csv' | 'jsonl'): Promise<Blob> {
    return this.#reports.file(where, extension);
  }
}
