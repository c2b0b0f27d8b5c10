// From a posted line to what is stored and counted.
import { readFile } from 'node:fs/promises';
import type { SavedReport } from 'streamgauge';
import { readReports } from 'streamgauge/export';
import init, * as wasm from '../../../build/wasm/stats.js';
import type { CountedFigures } from '../../generated/collect.js';
import { messageOf } from '../exit.js';
import { LABELS, LINE_BYTES, NAME_LENGTH } from './limits.js';
import type { Entry } from './store.js';

export interface ReportEntry extends Entry {
  report: SavedReport;
  figures: CountedFigures;
}

export async function loadStatistics(): Promise<void> {
  await init({ module_or_path: await readFile(new URL('./stats.wasm', import.meta.url)) });
}

function checkSize(line: string): string {
  if (Buffer.byteLength(line) > LINE_BYTES) throw new Error(`the line is over ${LINE_BYTES >> 10} KiB.`);
  return line;
}

function entryOf(report: SavedReport): ReportEntry {
  const { id, ...rest } = report;
  const labels = Object.entries(report.labels);
  const names = [id, report.request.model, report.request.requestedModel, ...labels.flat()];
  if (labels.length > LABELS) throw new Error(`the report has over ${LABELS} labels.`);
  if (names.some((name) => name && name.length > NAME_LENGTH))
    throw new Error(`an id, a model or a label is over ${NAME_LENGTH} characters.`);
  const figures = wasm.countedFigures(report) as CountedFigures;
  return { id, line: checkSize(`${JSON.stringify({ id, ...rest })}\n`), report, figures };
}

/** `problems` has a reason for each line that is dropped. */
export function readEntries(lines: string[]): { entries: ReportEntry[]; problems: string[] } {
  const [entries, problems]: [ReportEntry[], string[]] = [[], []];
  for (const line of lines) {
    try {
      entries.push(...readReports(checkSize(line)).map(entryOf));
    } catch (error) {
      problems.push(messageOf(error).replace(/the file|line 1\b/, 'the line'));
    }
  }
  return { entries, problems };
}
