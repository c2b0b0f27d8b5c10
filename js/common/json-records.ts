import { fileError } from './file-text.js';

export interface JsonRecord {
  value: unknown;
  /** Such as `line 3` or `item 2`, for an error. */
  place: string;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be a prompt.
    return undefined;
  }
}

/** No line of JSON starts like a comment, since a string cannot span lines. */
export const withoutComments = (text: string): string => text.replace(/(^|\n)[ \t]*(#|\/\/)[^\n]*/g, '$1');

/** The values of a JSON document or of JSON Lines. `listKey` names a list that a document may hold them in. */
export function jsonRecords(file: string, listKey: string): JsonRecord[] {
  const text = withoutComments(file);
  const whole = parseJson(text);
  if (whole !== undefined) {
    const list = isObject(whole) ? whole[listKey] : whole;
    if (!Array.isArray(list)) return [{ value: whole, place: 'the file' }];
    return list.map((value: unknown, index) => ({ value, place: `item ${index + 1}` }));
  }
  return text.split('\n').flatMap((line, index) => {
    const trimmed = line.trim();
    if (!trimmed) return [];
    const value = parseJson(trimmed.replace(/,$/, ''));
    if (value !== undefined) return [{ value, place: `line ${index + 1}` }];
    const what = /^[[{]$/.test(trimmed) ? `the value that starts on line ${index + 1}` : `line ${index + 1}`;
    throw fileError(`${what} is not valid JSON: it may be cut short, or have a stray comma or quote.`);
  });
}
