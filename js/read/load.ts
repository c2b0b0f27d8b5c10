// Collected field data, which is large and never quite clean.
import { fileError, fileText } from '../common/file-text.js';
import { type JsonRecord, lineRecords, parseJson, withoutComments } from '../common/json-records.js';
import { type SavedReport, readReport } from '../common/saved.js';
import { type StreamedFile, isJsonLines, isLongList, itemsOf, linesOf, open, textOf } from './bytes.js';
import { recordsIn } from './reports.js';

/** Twice as many come close to the memory that a browser gives a tab. */
const MOST_REPORTS = 500_000;
const LISTED_PROBLEMS = 100;

export interface LoadOptions {
  /** The ids of reports that you already hold. These count as duplicates. */
  known?: ReadonlySet<string>;
  /** Called as the files are read, with the bytes of them that are done and the reports so far. */
  onProgress?: (progress: { bytes: number; reports: number }) => void;
  /** Takes each report as it is read, with its file's name. None is then kept in `reports`, and there may be any number. */
  onReport?: (report: SavedReport, file: string) => void;
}

export interface LoadedReports {
  reports: SavedReport[];
  /** Reports that were left out because their id had come before. */
  duplicates: number;
  /** Lines, items and whole files that could not be read. */
  skipped: number;
  /** The first 100 of those: the file's name, and a message with the place and the cause. */
  problems: { file: string; message: string }[];
}

function lineText(line: Uint8Array, number: number): string {
  try {
    // Text that was copied from a chat may still be in its code fence.
    return withoutComments(fileText(line)).replace(/^```\w*\s*$/, '');
  } catch {
    throw fileError(`line ${number} is not readable text: it may be cut short or damaged.`);
  }
}

function itemRecords(item: Uint8Array, number: number): JsonRecord[] {
  const value = parseJson(new TextDecoder().decode(item));
  if (value === undefined) throw fileError(`item ${number} is not valid JSON.`);
  return [{ value, place: `item ${number}` }];
}

async function* recordsOf(
  file: Blob | StreamedFile,
  skip: (error: unknown) => void,
  onRead: (bytes: number) => void,
): AsyncGenerator<JsonRecord> {
  try {
    const { start, pieces } = await open(file, onRead);
    const isLines = isJsonLines(start);
    if (!isLines && !isLongList(start)) return yield* recordsIn(await textOf(pieces), skip);
    let number = 0;
    for await (const part of isLines ? linesOf(pieces) : itemsOf(pieces)) {
      number++;
      try {
        yield* isLines ? lineRecords(lineText(part, number), number) : itemRecords(part, number);
      } catch (error) {
        skip(error);
      }
    }
  } catch (error) {
    skip(error);
  }
}

/**
 * The reports in any number of files, gzipped or not. Each id counts once, and what cannot be read is skipped and
 * counted. It rejects with a RangeError past 500,000 reports, unless `onReport` takes them.
 */
export async function loadReports(
  files: Iterable<Blob | StreamedFile>,
  { known = new Set(), onProgress, onReport }: LoadOptions = {},
): Promise<LoadedReports> {
  const loaded: LoadedReports = { reports: [], duplicates: 0, skipped: 0, problems: [] };
  const ids = new Set<string>();
  let bytes = 0;
  const onRead = (more: number): void => onProgress?.({ bytes: (bytes += more), reports: ids.size });

  for (const file of files) {
    if (!(file instanceof Blob || file?.pieces?.[Symbol.asyncIterator]))
      throw new TypeError('streamgauge: loadReports needs a list of Files or Blobs');
    const name = (file as Partial<File>).name ?? '';
    const skip = (error: unknown): void => {
      if (++loaded.skipped > LISTED_PROBLEMS) return;
      const message = (error as Error).message.replace(/^streamgauge: /, '');
      loaded.problems.push({ file: name, message });
    };
    for await (const { value, place } of recordsOf(file, skip, onRead)) {
      let report: SavedReport;
      try {
        report = readReport(value, place);
      } catch (error) {
        skip(error);
        continue;
      }
      if (known.has(report.id) || ids.has(report.id)) loaded.duplicates++;
      else {
        ids.add(report.id);
        if (onReport) onReport(report, name);
        else loaded.reports.push(report);
      }
      if (!onReport && known.size + ids.size > MOST_REPORTS) {
        throw new RangeError('streamgauge: there are over 500,000 reports. Take fewer, or use a database.');
      }
    }
  }
  return loaded;
}
