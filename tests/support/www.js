// What the demo page's tests share: the built site on a server, a page that must stay free of errors, and axe.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { createDemoServer, listen } from './site-server.js';
import { root } from '../../scripts/paths.js';
import { buildSite } from '../../scripts/site.js';
import { launchChromium } from './chromium.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const fixture = (name) => join(root, 'tests', 'fixtures', 'www', name);

/**
 * Builds the site and serves it for this file's tests. `url` has the demo server behind it. `staticUrl` is
 * the same files in a subfolder, as on a static host.
 */
export function useSite() {
  const folder = mkdtempSync(join(tmpdir(), 'streamgauge-www-'));
  const servers = [];
  const site = {};
  before(async () => {
    servers.push(createDemoServer(await buildSite(join(folder, 'some', 'folder'))), createDemoServer(folder));
    site.url = `http://127.0.0.1:${await listen(servers[0], 0)}/`;
    site.staticUrl = `http://127.0.0.1:${await listen(servers[1], 0)}/some/folder/`;
  });
  after(() => {
    for (const server of servers) server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  return site;
}

/**
 * The site, with `open` for a page in Chromium that fails its test on any uncaught error. A race that plays takes half
 * a core, so the page asks for less motion, and shows each race at its end.
 */
export function useDemo() {
  const demo = useSite();
  let browser;
  before(async () => void (browser = await launchChromium()));
  after(() => browser?.close());
  demo.open = async (t, hash = '', { url = demo.url, reducedMotion = 'reduce' } = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 900 },
      reducedMotion,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const page = await context.newPage();
    const errors = [];
    page.requests = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('request', (request) => page.requests.push(request.url()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url + hash);
    await page.getByRole('heading', { level: 1 }).waitFor();
    return page;
  };
  return demo;
}

/** With ordinary spaces, and one of them where there were several. */
export const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ').trim();

/** Waits until the text matches, and gives the match. */
export async function shows(locator, pattern) {
  const deadline = performance.now() + 30_000;
  let text;
  while (!pattern.test((text = await textOf(locator))) && performance.now() < deadline) {
    await locator.page().waitForTimeout(25);
  }
  assert.match(text, pattern);
  return text.match(pattern);
}

export const field = (within, name) => within.getByRole('textbox', { name, exact: true });
export const choice = (within, name) => within.getByRole('combobox', { name, exact: true });
export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

export async function enter(within, name, text) {
  await field(within, name).fill(text);
  await field(within, name).blur();
}

export async function goTo(page, view) {
  await page.getByRole('link', { name: view, exact: true }).click();
  await page.locator('nav [aria-current=page]', { hasText: view }).waitFor();
}

export async function copyLink(page) {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await press(page, 'Copy link');
  let link;
  while (!(link = await page.evaluate(() => navigator.clipboard.readText()))) await page.waitForTimeout(25);
  return new URL(link).hash;
}

export async function download(page, name, within = page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), press(within, name)]);
  return readFileSync(await saved.path(), 'utf8');
}

export async function openFile(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Open file')]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
}

export async function dropFile(target, name, content) {
  const dataTransfer = await target.page().evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await target.dispatchEvent('drop', { dataTransfer });
}

/** No axe violation and no sideways scrolling: light and wide, then dark at 360 px. */
export async function assertAccessible(page) {
  await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const violations = await page.evaluate(
      async () => (await window.axe.run({ resultTypes: ['violations'] })).violations,
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    assert.deepEqual(found, [], `${colorScheme}, ${width} px`);
    assert.ok(
      (await page.evaluate(() => document.documentElement.scrollWidth)) <= width,
      `it overflows ${width} px`,
    );
  }
}

/** Cookies and every kind of storage. */
export async function stored(page) {
  return [
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => ({ ...sessionStorage })),
  ];
}

export const asksBeforeLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
