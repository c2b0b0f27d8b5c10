import type { SavedReport } from '../common/saved.js';
import { type Cell, columnsOf, rowOf, valueAt } from './columns.js';

export interface CsvOptions {
  /** Also write the simulator's reports, which are left out by default. */
  includeSimulated?: boolean;
}

function cell(value: Cell): string {
  if (value == null) return '';
  if (typeof value === 'number' || /^\w[\w./:-]*$/.test(String(value))) return String(value);
  const text = String(value)
    // A spreadsheet runs a cell that starts like a formula, and shows it as text after an apostrophe.
    .replace(/^(?=\s*[-=+@＝＋－＠]|[\t\r\n])/, "'")
    // Where the list separator is a semicolon, a cell may also start after one of those.
    .replace(/([;\t\r\n])(?=[ "]{0,9}[-=+@])/g, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One row a report, as RFC 4180 CSV. What is `null` in a report is an empty cell. */
export function toCsv(reports: readonly SavedReport[], { includeSimulated }: CsvOptions = {}): string {
  if (!Array.isArray(reports as unknown)) throw new TypeError('streamgauge: toCsv needs an array of reports');
  const stray = reports.findIndex((report) => report?.schema !== 1 || !report.timing);
  if (stray >= 0) throw new TypeError(`streamgauge: reports[${stray}] is not a report of schema 1`);

  const rows = reports.filter((report) => includeSimulated || !report.simulated).map(rowOf);
  const columns = columnsOf(rows);
  const line = (value: (path: string[]) => Cell) => `${columns.map((path) => cell(value(path))).join()}\r\n`;
  return line((path) => path.join('.')) + rows.map((row) => line((path) => valueAt(row, path))).join('');
}
