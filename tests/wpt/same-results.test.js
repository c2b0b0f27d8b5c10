// Each of the Web Platform Tests must end the same with the tag as without it, whether or not the browser passes it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { dist } from '../../scripts/paths.js';
import { launchChromium } from '../support/chromium.js';
import { freePort } from '../support/server.js';

const { WPT_CHECKOUT: checkout, WPT_PYTHON: python, WPT_PATHS: chosen } = process.env;
const FOLDERS = ['eventsource', 'fetch/api', 'xhr'];
/** Helpers, and tests that need TLS, HTTP/2, a Worker, a person or minutes of waiting. */
const LEFT_OUT = /resources\/|crashtests\/|\.(https|h2)\.|worker|-manual|keepalive|timeout/;
/** Chromium itself fails this one, and passes it with the tag, whose reads always resolve in a microtask. */
const MENDED = 'reading from a body stream should occur in a microtask scope';
const PASS = 0;
/** The harness gives up on a test after 10 s, or after 60 s on one that is marked as long. */
const PAGE_MS = 70_000;

function pagesIn(folder) {
  const paths = readdirSync(join(checkout, folder), { recursive: true }).map((name) => `${folder}/${name}`);
  return paths
    .filter((path) => /\.(html?|(any|window)\.js)$/.test(path) && !LEFT_OUT.test(path))
    .filter(
      (path) => path.endsWith('.js') || readFileSync(join(checkout, path), 'utf8').includes('testharness.js'),
    )
    .map((path) => path.replace(/\.js$/, '.html'));
}

/** Runs first in each frame. With this `match`, every response is relayed as a model's would be. */
function runAsTag(tag) {
  if (!location.protocol.startsWith('http')) return;
  const value = {
    src: `${location.origin}/dist/streamgauge.js`,
    dataset: { match: '/', tokenizer: 'estimate' },
  };
  Object.defineProperty(document, 'currentScript', { value, configurable: true });
  tag();
  delete document.currentScript;
}

const ports = [await freePort(), await freePort()];
const server = spawn(python, ['-B', join(import.meta.dirname, 'serve.py'), checkout, dist, ...ports], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
await once(server.stdout, 'data');
// Whatever host a test names, the browser reaches only our two ports.
const rules = [...ports.map((port) => `MAP *.test:${port} 127.0.0.1:${port}`), 'MAP * ~NOTFOUND'];
const browser = await launchChromium({
  args: [`--host-resolver-rules=${rules.join(',')}`, '--no-proxy-server'],
});
after(() => browser.close().then(() => server.stdin.end()));

const [bare, tapped] = [await browser.newContext(), await browser.newContext()];
await tapped.addInitScript(`(${runAsTag})(() => {\n${readFileSync(join(dist, 'streamgauge.js'))}\n})`);

/** The status of each subtest, in order. Names are left out of the comparison, since some hold a random id. */
async function run(context, path) {
  const page = await context.newPage();
  try {
    await page.goto(`http://web-platform.test:${ports[0]}/${path}`, { timeout: PAGE_MS });
    const { subtests, hasTag } = await page.evaluate(async () => ({
      subtests: (await window.subtests).map(({ name, status, message }) => ({ name, status, message })),
      hasTag: 'streamgauge' in window,
    }));
    assert.equal(hasTag, context === tapped);
    return subtests;
  } finally {
    await page.close();
  }
}

const differing = (without, withTag) =>
  without.flatMap(({ name, status }, index) =>
    withTag[index]?.status === (name === MENDED ? PASS : status)
      ? []
      : [`${name}: ${withTag[index]?.message ?? 'the status differs'}`],
  );

const pages = FOLDERS.flatMap(pagesIn).filter((path) =>
  JSON.parse(chosen).some((part) => path.startsWith(part)),
);
let [compared, passed] = [0, 0];

for (const path of pages.sort()) {
  test(path, { timeout: 2 * PAGE_MS }, async () => {
    const [without, withTag] = [await run(bare, path), await run(tapped, path)];
    assert.deepEqual(differing(without, withTag), []);
    assert.equal(withTag.length, without.length);
    compared += without.length;
    passed += without.filter(({ status }) => status === PASS).length;
  });
}

test('some subtests were run', (t) => {
  t.diagnostic(`${compared} subtests end the same with the tag, of which the browser passes ${passed}`);
  assert.ok(passed > 0);
});
