// Prompts from CSV as spreadsheets save it: any separator, titles above the header, blank rows.
/*! Includes csv-parse, Copyright (c) 2010 Adaltas, under the MIT licence. */
import { type CsvError, parse } from 'csv-parse/browser/esm/sync';
import { fileError } from '../common/file-text.js';
import { fieldKey, missingField, promptKey, promptOf } from './prompt-fields.js';
import type { Prompt } from './types.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** In a table of one column, a comma is part of the prompt. */
const NO_SEPARATOR = '\0';
const HEADER_WITHIN_LINES = 30;
const LONGEST_HEADER = 10_000;

interface Row {
  cells: string[];
  line: number;
}

export interface Header extends Row {
  separator: string;
}

function rowsOf(text: string, separator: string, firstLine = 1, looseQuotes = false): Row[] {
  const rows: Row[] = [];
  let line = firstLine;
  try {
    parse(text, {
      delimiter: separator,
      record_delimiter: '\n',
      trim: true,
      relax_quotes: looseQuotes,
      relax_column_count: true,
      on_record(cells, { lines }) {
        if (cells.some((cell) => cell.trim())) rows.push({ cells, line });
        line = firstLine + lines;
        return null;
      },
    });
    return rows;
  } catch (error) {
    // A quote in the middle of a cell that was typed by hand can only be text.
    if ((error as CsvError).code === 'INVALID_OPENING_QUOTE' && !looseQuotes)
      return rowsOf(text, separator, firstLine, true);
    throw fileError(
      `line ${line} has a quoted cell that does not end properly. Close the quote, and write a quote inside a cell as "".`,
    );
  }
}

function cellsOf(line: string, separator: string): string[] {
  if (!line.includes('"'))
    return line
      .slice(0, LONGEST_HEADER)
      .split(separator)
      .map((cell) => cell.trim());
  try {
    return rowsOf(line.slice(0, LONGEST_HEADER), separator)[0]?.cells ?? [];
  } catch {
    return [];
  }
}

const filled = (cells: string[]): number => cells.filter(Boolean).length;
const readsAsName = (cell: string): boolean => cell.split(/\s+/).length <= 6;

/** The row that names a prompt column. A title may be such a name too, so a wider row further down wins. */
export function findHeader(text: string, column?: string): Header | undefined {
  const candidates = text.split('\n', HEADER_WITHIN_LINES).flatMap((content, index) =>
    SEPARATORS.map((separator) => ({ separator, line: index + 1, cells: cellsOf(content, separator) }))
      .filter(({ cells }) => promptKey(cells.map(fieldKey), column) && cells.every(readsAsName))
      .sort((a, b) => b.cells.length - a.cells.length)
      .slice(0, 1),
  );
  const [first, second] = candidates;
  if (!first || !second) return first;
  // Under a lone "prompt", a row such as "Hello, user" is a prompt and not a header.
  const mayBeTitle =
    filled(first.cells) === 1 && (first.cells.length > 1 || /s$/i.test(first.cells.join('')));
  const isTitle = mayBeTitle && filled(second.cells) > 1 && second.line - first.line <= 4;
  return isTitle ? second : first;
}

/** Whether text of no known format is a table, and not lines that happen to hold a column's name. */
export function looksLikeTable(text: string, { cells, line, separator }: Header): boolean {
  const lines = text.split('\n', line + 5);
  if (cells.length === 1) return lines.slice(0, line - 1).every((above) => !above.trim());
  const next = lines.slice(line).find((below) => below.trim()) ?? '';
  return next.includes('"') || cellsOf(next, separator).length === cells.length;
}

export function promptsUnder(header: Header, text: string, column?: string): Prompt[] {
  const names = header.cells;
  const keys = names.map(fieldKey);
  const key = promptKey(keys, column) as string;
  if (keys.indexOf(key) !== keys.lastIndexOf(key)) {
    throw fileError(`line ${header.line} has two columns called "${key}". Rename one.`);
  }
  const body = text.split('\n').slice(header.line).join('\n');
  const rows = rowsOf(body, names.length === 1 ? NO_SEPARATOR : header.separator, header.line + 1);
  // A sheet may end in a row of sums.
  if (names.length > 1 && /^(grand )?(totals?|sum):?$/i.test(rows.at(-1)?.cells[0] ?? '')) rows.pop();
  const width = names.findLastIndex(Boolean) + 1;
  return rows.flatMap(({ cells, line }) => {
    // Tables that were joined repeat their header.
    if (keys.every((name, index) => name === fieldKey(cells[index] ?? ''))) return [];
    if (cells.slice(Math.max(width, names.length - 1)).some(Boolean)) {
      throw fileError(
        `line ${line} has ${cells.length} cells, and the header has ${width}. Put quotes around a prompt that holds ${JSON.stringify(header.separator)}.`,
      );
    }
    return [
      promptOf(Object.fromEntries(names.map((name, index) => [name, cells[index]])), `line ${line}`, column),
    ];
  });
}

/** A table with no header that we know is readable only if it has one column, and starts with a prompt. */
export function promptsWithoutHeader(text: string, column?: string): Prompt[] {
  const lines = text.split('\n', HEADER_WITHIN_LINES).filter((line) => line.trim());
  const widest = lines
    .flatMap((line) => SEPARATORS.map((separator) => cellsOf(line, separator)))
    .reduce((best, cells) => (filled(cells) > filled(best) ? cells : best), []);
  const first = cellsOf(lines[0] ?? '', NO_SEPARATOR)[0] ?? '';
  if (column !== undefined || filled(widest) > 1 || /^[\w-]+$/.test(first)) {
    throw missingField("the table's header", widest, column);
  }
  return rowsOf(text, NO_SEPARATOR).map(({ cells }) => cells.join('').trim());
}
