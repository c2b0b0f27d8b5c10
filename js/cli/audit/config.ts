// The configuration file. Its fields are the command's options, and each is checked by that option's own reader.
import type { Command, Option } from 'commander';
import { dirname, resolve } from 'node:path';
import { readUrl } from '../arguments.js';
import { messageOf } from '../exit.js';
import { jsonOf, readInput } from '../files.js';
import type { PageEntry } from './plan.js';
import type { Start } from './start.js';

type Fields = Record<string, unknown>;

export const DEFAULT_CONFIG = 'streamgauge.config.json';
const PLURALS: Record<string, string> = { prompt: 'prompts', budget: 'budgets' };
const LISTS = ['prompts', 'budgets', 'warn', 'ignore'];
const OF_A_PAGE = [...LISTS, 'turns', 'input', 'send', 'root', 'storageState', 'setup', 'timeout'];

export interface Config {
  pages: PageEntry[];
  start: Start[];
  flags: Fields;
}

const fieldOf = (option: Option): string => PLURALS[option.attributeName()] ?? option.attributeName();

/** `short` is the field that a bare text stands for. */
function objectIn(value: unknown, place: string, known: string[], short?: string): Fields {
  if (short && typeof value === 'string') return { [short]: value };
  if (typeof value !== 'object' || !value || Array.isArray(value))
    throw new Error(`${place} must be an object.`);
  const stray = Object.keys(value).find((name) => !known.includes(name));
  if (stray !== undefined)
    throw new Error(`${place} cannot have "${stray}". It may have: ${known.join(', ')}.`);
  return value as Fields;
}

function textIn(value: unknown, place: string): string {
  if (typeof value === 'number' || (typeof value === 'string' && value.trim())) return `${value}`;
  throw new Error(`${place} must be a text or a number, and not empty.`);
}

function valueOf(option: Option, given: unknown, folder: string): unknown {
  const field = `"${fieldOf(option)}"`;
  if (option.isBoolean()) {
    if (typeof given === 'boolean') return given;
    throw new Error(`${field} must be true or false.`);
  }
  const isFile = /[<[]file[>\]]/.test(option.flags);
  return (LISTS.includes(fieldOf(option)) ? [given].flat() : [given]).reduce((earlier, item) => {
    const text = textIn(item, field);
    try {
      return option.parseArg?.(text, earlier) ?? (isFile && text !== '-' ? resolve(folder, text) : text);
    } catch (cause) {
      throw new Error(`${field} cannot be ${text}. ${messageOf(cause)}`, { cause });
    }
  }, undefined);
}

function configIn(json: unknown, options: Option[], folder: string): Config {
  const flagsIn = (fields: Fields): Fields =>
    Object.fromEntries(
      options
        .filter((option) => fieldOf(option) in fields)
        .map((option) => [option.attributeName(), valueOf(option, fields[fieldOf(option)], folder)]),
    );
  const fields = objectIn(json, 'it', ['pages', 'start', ...options.map(fieldOf)]);
  const pages = [fields.pages ?? []].flat().map((entry) => {
    const page = objectIn(entry, 'a page', ['url', 'name', ...OF_A_PAGE], 'url');
    const name = page.name === undefined ? undefined : textIn(page.name, 'a page’s "name"');
    return { ...flagsIn(page), name, url: readUrl(textIn(page.url, 'a page’s "url"')).href };
  });
  const start = [fields.start ?? []].flat().map((entry) => {
    const {
      command,
      url,
      cwd = '.',
      env = {},
    } = objectIn(entry, '"start"', ['command', 'url', 'cwd', 'env'], 'command');
    return {
      command: textIn(command, 'the "command" of "start"'),
      url: url === undefined ? undefined : readUrl(textIn(url, 'the "url" of "start"')),
      cwd: resolve(folder, textIn(cwd, '"cwd"')),
      env: objectIn(env, '"env"', Object.keys(Object(env))) as Start['env'],
    };
  });
  const flags = flagsIn(fields);
  if (typeof flags.baseline === 'string' && !pages.some(({ name }) => name === flags.baseline))
    flags.baseline = resolve(folder, flags.baseline);
  return { pages, start, flags };
}

/** Sets the options that the command line left out. Budgets from both places hold. */
export async function applyConfig(path: string, command: Command): Promise<Omit<Config, 'flags'>> {
  const options = command.options.filter(({ long }) => long !== '--config');
  const { flags, ...config } = await readInput(path, (bytes) =>
    configIn(jsonOf(bytes), options, dirname(path)),
  );
  for (const [name, value] of Object.entries(flags)) {
    if (command.getOptionValueSource(name) !== 'cli') command.setOptionValue(name, value);
    else if (name === 'budget' || name === 'warn')
      command.setOptionValue(name, [value ?? [], command.getOptionValue(name)].flat());
  }
  return config;
}
