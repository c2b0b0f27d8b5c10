// Finds and starts the browser, and opens pages in it.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, BrowserContextOptions, LaunchOptions, Page } from 'playwright-core';
import { messageOf } from '../exit.js';
import disabledFeatures from './disabled-features.json' with { type: 'json' };

const PROGRAMS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const NAME_ONE = 'Install Chrome or Chromium, or give its path with --browser or CHROME_PATH.';
/**
 * Each new window would spend a second of CPU time on its address bar's popups, while the page is measured.
 * The switch replaces Playwright's own, so it repeats the features that change a page's behaviour or use the network.
 */
const ARGS = [`--disable-features=${Object.values(disabledFeatures).flat().join()}`];

export interface Visitor {
  phone?: boolean;
  storageState?: BrowserContextOptions['storageState'];
}

/** Imported late, because it takes a while to load and only `audit` needs it. */
const playwright = () => import('playwright-core');

function installedBrowsers(): LaunchOptions[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const paths = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [
    ...[...paths, '/Applications/Chromium.app/Contents/MacOS/Chromium']
      .filter((path) => existsSync(path))
      .map((executablePath) => ({ executablePath })),
    // Playwright knows where each system keeps these, and `chromium` is its own download.
    ...['chrome', 'chromium', 'msedge'].map((channel) => ({ channel })),
  ];
}

export async function launchBrowser(path: string | undefined, headed = false): Promise<Browser> {
  if (path && !existsSync(path)) throw new Error(`there is no browser at ${path}. ${NAME_ONE}`);
  const { chromium } = await playwright();
  // The audit closes the browser itself, once it has saved what was measured.
  const options = { headless: !headed, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  let failure: string | undefined;
  for (const candidate of path ? [{ executablePath: path }] : installedBrowsers()) {
    try {
      return await chromium.launch({ ...options, ...candidate, args: ARGS });
    } catch (error) {
      const { executablePath } = candidate;
      if (executablePath) failure ??= `${executablePath} did not start: ${messageOf(error)}\n`;
    }
  }
  throw new Error(`${failure ?? 'no browser was found. '}${NAME_ONE}`);
}

/** A page with a cache, cookies and storage of its own. */
export async function openFreshPage(browser: Browser, { phone, storageState }: Visitor): Promise<Page> {
  const device = phone ? (await playwright()).devices['Pixel 7'] : { viewport: { width: 1280, height: 800 } };
  const context = await browser.newContext({ ...device, storageState });
  return context.newPage();
}
