// What is to be done with each page, from the command's options and the configuration file.
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import type { Budget } from '../../gate.js';
import { readUrl } from '../arguments.js';
import { jsonOf, readInput } from '../files.js';
import type { Visitor } from './browser.js';
import type { SendSettings } from './send.js';
import type { Slowdown } from './slowdown.js';

const PROMPT = 'Explain in about 100 words why the sky is blue.';

export interface Plan extends Visitor, Slowdown, SendSettings {
  name: string;
  url: URL;
  runs: number;
  /** One for each turn. */
  prompts: string[];
  ignore?: string[];
  root?: string;
  setup?: (page: Page) => unknown;
  /** Where to save a picture of the first failure. */
  screenshot: string;
  budgets: Budget[];
  /** Budgets that only warn. */
  warn: Budget[];
}

export interface PlanFlags extends Pick<
  Plan,
  'runs' | 'input' | 'send' | 'ignore' | 'root' | 'cpu' | 'network' | 'phone' | 'screenshot'
> {
  prompt?: string[];
  turns?: number;
  storageState?: string;
  setup?: string;
  timeout: number;
  budget?: Budget[];
  warn?: Budget[];
}

export type PageEntry = Partial<PlanFlags> & { name?: string; url: string };

/** `URL` or `NAME=URL`. */
export function pageIn(argument: string): PageEntry {
  const [, name, url = argument] = /^([^=/:?]+)=(.*)$/.exec(argument) ?? [];
  return { name, url };
}

function storageStateIn(bytes: Uint8Array): Plan['storageState'] {
  const state = jsonOf(bytes) as { cookies?: unknown; origins?: unknown } | null;
  if (Array.isArray(state?.cookies) || Array.isArray(state?.origins)) return state as Plan['storageState'];
  throw new Error(
    'it is not a storage state. Save one with: npx playwright open --save-storage=login.json URL',
  );
}

async function importSetup(path: string): Promise<Plan['setup']> {
  const { default: setup } = (await import(pathToFileURL(path).href)) as { default?: unknown };
  if (typeof setup === 'function') return setup as Plan['setup'];
  throw new Error('it must export a function: export default async (page) => { … }');
}

async function planOf(page: PageEntry, name: string, shared: PlanFlags): Promise<Plan> {
  const flags = { ...shared, ...page };
  const { prompt = [PROMPT], turns = prompt.length, storageState, setup, timeout } = flags;
  if (turns < prompt.length) throw new Error(`--turns is ${turns}, but there are ${prompt.length} prompts.`);
  return {
    ...flags,
    name,
    url: readUrl(page.url),
    prompts: Array.from({ length: turns }, (_, turn) => prompt[turn % prompt.length] as string),
    storageState: storageState ? await readInput(storageState, storageStateIn) : undefined,
    setup: setup ? await readInput(setup, () => importSetup(setup)) : undefined,
    timeoutMs: timeout * 1000,
    budgets: [...(shared.budget ?? []), ...(page.budget ?? [])],
    warn: [...(shared.warn ?? []), ...(page.warn ?? [])],
  };
}

/** A page with no name goes by its host, and never by its path, which may be private. */
export function plansOf(pages: PageEntry[], flags: PlanFlags): Promise<Plan[]> {
  if (pages.length === 0)
    throw new Error('give the URL of a chat page, or --config with a file that has pages.');
  const wanted = pages.map(({ name, url }) => name?.trim() || readUrl(url).host);
  return Promise.all(
    pages.map((page, index) => {
      const name = wanted[index] as string;
      if (wanted.indexOf(name) === wanted.lastIndexOf(name)) return planOf(page, name, flags);
      if (page.name) throw new Error(`two pages are named ${name}.`);
      return planOf(page, `${name} (${index + 1})`, flags);
    }),
  );
}
