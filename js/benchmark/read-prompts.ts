import { type FileContent, fileError, fileText } from '../common/file-text.js';
import { isObject, jsonRecords, parseJson } from '../common/json-records.js';
import { promptOf } from './prompt-fields.js';
import { findHeader, looksLikeTable, promptsUnder, promptsWithoutHeader } from './prompt-table.js';
import type { Prompt } from './types.js';

export interface ReadPromptsOptions {
  /** The file's name, whose ending tells the format. Without one the content does. */
  name?: string;
  /** The column or field that holds the prompt, where it has none of the usual names. */
  column?: string;
}

function fromJson(text: string, column?: string): Prompt[] {
  const records = jsonRecords(text, 'prompts');
  const values = records.map(({ value }) => value);
  const isMessage = (value: unknown) => isObject(value) && 'role' in value && 'content' in value;
  // A bare list of messages is one conversation, and its answers are not prompts.
  if (values.every(isMessage) && values.some((value) => (value as { role: unknown }).role !== 'user')) {
    return [promptOf(values, 'the file')];
  }
  return records.map(({ value, place }) => promptOf(value, place, column));
}

/** One prompt a line, or else prompts of several lines with `---` between them. */
function fromText(text: string): Prompt[] {
  const parts = text.split(/^[ \t]*---+[ \t]*$/m);
  return (parts.length > 1 ? parts : text.split('\n')).map((prompt) => prompt.trim());
}

function looksLikeJson(text: string): boolean {
  if (/^\s*(\{\s*"|\[\s*["{])/.test(text)) return true;
  return text.split('\n').every((line) => !line.trim() || typeof parseJson(line) === 'string');
}

function parsed(text: string, { name = '', column }: ReadPromptsOptions): Prompt[] {
  if (/\.(json|jsonl|ndjson)$/i.test(name)) return fromJson(text, column);
  const isCsv = /\.[ct]sv$/i.test(name);
  if (!isCsv && looksLikeJson(text)) return fromJson(text, column);
  const isTable = isCsv || column !== undefined;
  // Excel saves "Unicode text" as a table in a .txt file.
  const header = findHeader(text, column);
  if (header && (isTable || looksLikeTable(text, header))) return promptsUnder(header, text, column);
  return isTable ? promptsWithoutHeader(text, column) : fromText(text);
}

/** The prompts in a text, JSON, JSON Lines or CSV file. It throws an error that names the line and the cause. */
export function readPrompts(file: FileContent, options: ReadPromptsOptions = {}): Prompt[] {
  const prompts = parsed(fileText(file), options).filter((prompt) => prompt.length > 0);
  if (prompts.length === 0) throw fileError('the file holds no prompts.');
  return prompts;
}
