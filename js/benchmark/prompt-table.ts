// Prompts from CSV as spreadsheets save it: any separator, titles above the header, blank rows.
/*! Includes csv-parse, Copyright (c) 2010 Adaltas, under the MIT licence. */
import { type CsvError, parse } from 'csv-parse/browser/esm/sync';
import { fileError } from '../common/file-text.js';
import { fieldKey, promptColumn, promptOf } from './prompt-fields.js';
import type { Prompt } from './types.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** In a table of one column, a comma is part of the prompt. */
const NO_SEPARATOR = '\0';
const HEADER_WITHIN_LINES = 30;
const LONGEST_HEADER = 10_000;
const ENDS_A_SENTENCE = /[.?!。？！]$/;

interface Row {
  cells: string[];
  line: number;
  /** The row as it stands in the file. */
  raw?: string;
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
      raw: true,
      on_record({ record: cells, raw }, { lines }) {
        if (cells.some((cell) => cell.trim())) rows.push({ cells, line, raw });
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

const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
const readsAsName = (cell: string): boolean => cell.split(/\s+/).length <= 6;
/** A header that has no name we know must look the more like one. */
const isLabel = (cell: string): boolean => readsAsName(cell) && !ENDS_A_SENTENCE.test(cell);

/** Each of the first lines, cut by each separator, the widest cut first. */
function cutsOfLines(text: string): Header[][] {
  return text.split('\n', HEADER_WITHIN_LINES).map((content, index) =>
    SEPARATORS.map((separator) => ({
      separator,
      line: index + 1,
      cells: cellsOf(content, separator),
    })).sort((a, b) => b.cells.length - a.cells.length),
  );
}

/** Whether all that stands above a row can be titles. Otherwise the row is data that happens to hold a name. */
function followsOnlyTitles(header: Header, lines: Header[][]): boolean {
  const above = lines
    .slice(0, header.line - 1)
    .map((cuts) => cuts.find(({ separator }) => separator === header.separator) as Header);
  const last = above.at(-1);
  if (!last || filled(last) === 0 || /^(#|sep=)/.test(last.cells[0] ?? '')) return true;
  return above.every((row) => filled(row) < filled(header));
}

/** The row that names a prompt column. A title may be such a name too, so a wider row further down wins. */
export function findNamedHeader(text: string, column?: string): Header | undefined {
  const lines = cutsOfLines(text);
  const namesPrompt = ({ cells }: Row) =>
    promptColumn(cells, column) !== undefined && cells.every(readsAsName);
  const [first, second] = lines
    .flatMap((cuts) => cuts.find(namesPrompt) ?? [])
    .filter((header) => followsOnlyTitles(header, lines));
  if (!first || !second) return first;
  // Under a lone "prompt", a row such as "Hello, user" is a prompt and not a header.
  const mayBeTitle = filled(first) === 1 && (first.cells.length > 1 || /s$/i.test(first.cells.join('')));
  const isTitle = mayBeTitle && filled(second) > 1 && second.line - first.line <= 4;
  return isTitle ? second : first;
}

/** The row that may be the header of a table with names that we do not know. None where prompts start at once. */
export function findPossibleHeader(text: string): Header | undefined {
  const lines = cutsOfLines(text);
  const rows = lines.map(([widest]) => widest as Header).filter((row) => filled(row) > 0);
  const [first] = rows;
  if (!first || filled(first) > 1) return first;
  const underTitles = rows.find(
    (row) => looksLikeHeader(text, row) && looksLikeTable(text, row) && followsOnlyTitles(row, lines),
  );
  return underTitles ?? (first.cells.every(isLabel) ? first : undefined);
}

/** Whether text of no known format is a table, and not lines that happen to hold a separator or a column's name. */
export function looksLikeTable(text: string, { cells, line, separator }: Header): boolean {
  const lines = text.split('\n', line + 5);
  if (cells.length === 1) return lines.slice(0, line - 1).every((above) => !above.trim());
  const next = lines.slice(line).find((below) => below.trim());
  if (next === undefined || next.includes('"')) return true;
  const more = cellsOf(next, separator).length - cells.length;
  return more === 0 || (more > 0 && looksLikeHeader(text, { cells, line, separator }));
}

/** Names with nothing but a separator between them, as in `Nr;Frage`. No sentence is written so. */
export function looksLikeHeader(text: string, { cells, line, separator }: Header): boolean {
  const content = text.split('\n', line).at(-1) ?? '';
  const isNames = cells.every((cell) => isLabel(cell) && !/^\d|\s.*\s/.test(cell));
  return cells.filter(Boolean).length > 1 && isNames && !content.includes(`${separator} `);
}

/** A sheet's closing row of sums has "Total" where a prompt would be, and otherwise only numbers. */
function isTotalRow({ cells }: Row, promptAt: number): boolean {
  const others = cells.filter((cell, index) => cell && index !== promptAt);
  return (
    /^(grand )?totals?:?$/i.test(cells[promptAt] ?? '') &&
    others.length > 0 &&
    others.every((cell) => !/\p{L}/u.test(cell))
  );
}

/** Whether a row's cells under no heading are notes. Otherwise they may be the rest of a prompt that lacks quotes. */
function hasOnlyNotesBeyond(
  { cells, raw = '' }: Row,
  { cells: names, separator }: Header,
  promptAt: number,
): boolean {
  const prompt = cells[promptAt] ?? '';
  if (prompt === '' || raw.includes(`"${prompt.replaceAll('"', '""')}"`)) return true;
  // In a sentence, a space follows a comma.
  if (raw.includes(`${prompt}${separator} `)) return false;
  // A spreadsheet gives every row as many cells as the header, and quotes a cell that needs it.
  return cells.length <= names.length || separator === '\t' || ENDS_A_SENTENCE.test(prompt);
}

/** `column` is one of the header's names, or else it is found among them. */
export function promptsUnder(header: Header, text: string, column?: string): Prompt[] {
  const names = header.cells;
  const keys = names.map(fieldKey);
  const name = promptColumn(names, column) as string;
  const promptAt = names.indexOf(name);
  if (keys.lastIndexOf(fieldKey(name)) !== promptAt) {
    throw fileError(`line ${header.line} has two columns called "${name}". Rename one.`);
  }
  const body = text.split('\n').slice(header.line).join('\n');
  const rows = rowsOf(body, names.length === 1 ? NO_SEPARATOR : header.separator, header.line + 1);
  const last = rows.at(-1);
  if (last && isTotalRow(last, promptAt)) rows.pop();
  const width = names.findLastIndex(Boolean) + 1;
  return rows.flatMap((row) => {
    const { cells, line } = row;
    // Tables that were joined repeat their header.
    if (keys.every((key, index) => key === fieldKey(cells[index] ?? ''))) return [];
    if (cells.slice(width).some(Boolean) && !hasOnlyNotesBeyond(row, header, promptAt)) {
      throw fileError(
        `line ${line} has ${cells.length} cells, and the header has ${width}. If the last is a note, give its column a heading. If the prompt holds ${JSON.stringify(header.separator)}, put quotes around it.`,
      );
    }
    const record = Object.fromEntries(names.map((each, index) => [each, cells[index]]));
    return [promptOf(record, `line ${line}`, column)];
  });
}

/** A table of one column and no header. */
export const wholeRows = (text: string): Prompt[] =>
  rowsOf(text, NO_SEPARATOR).map(({ cells }) => cells.join('').trim());
