import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { get_encoding } from 'tiktoken';
import { dist } from '../../scripts/paths.js';
import { inEachBrowser } from '../support/browsers/index.js';
import { serve } from '../support/server.js';

const TEXT = 'Grüße, 世界! 👋🏽 <|endoftext|> for (;;) {}\n';
const TOKENS = get_encoding('o200k_base').encode_ordinary(TEXT).length;
const SCRIPTS = "script-src 'self' 'wasm-unsafe-eval'";
const TRUSTED_TYPES = "require-trusted-types-for 'script'";
const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};
const csp = (policy) => ({ 'content-security-policy': policy });

function script(body, headers) {
  return (request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript', ...headers }).end(body);
}

const realWorker = (headers) => script(readFileSync(join(dist, 'tokenizer-worker.js')), headers);

const cdn = await serve();
after(cdn.close);

/** A page that has imported the tokenizer, and notes what a host would notice. */
async function open(browser, t, { headers, worker = realWorker(), library = '' }) {
  const site = await serve({
    '/': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', ...headers })
        .end('<!doctype html><script src="/import.js"></script>'),
    '/import.js': script(
      `window.imported = import('${library}/dist/tokenizer.js').then((module) => void (window.tokenizer = module))`,
    ),
    '/dist/tokenizer-worker.js': worker,
  });
  t.after(site.close);
  await browser.open(site.origin);
  await browser.evaluate(() => {
    const seen = (window.seen = { errors: [], violations: [], instances: 0 });
    addEventListener('error', (event) => seen.errors.push(event.message));
    addEventListener('unhandledrejection', (event) => seen.errors.push(String(event.reason)));
    addEventListener('securitypolicyviolation', (event) => seen.violations.push(event.violatedDirective));
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (module) => (seen.instances++, instantiate(module));
  });
  await browser.evaluate(() => window.imported);
}

async function countTwice(browser) {
  const counts = await browser.evaluate(
    (text) => Promise.all([text, ''].map((each) => window.tokenizer.countTokens(each))),
    TEXT,
  );
  assert.deepEqual(counts, [TOKENS, 0]);
  return browser.evaluate(() => window.seen);
}

const IN_A_WORKER = {
  'a plain page': {},
  'the library on another origin': { library: cdn.origin },
  'COOP and COEP on every file': { headers: ISOLATED, worker: realWorker(ISOLATED) },
  'COOP and COEP, from another origin': { headers: ISOLATED, library: cdn.origin },
  'Trusted Types': { headers: csp(TRUSTED_TYPES) },
  'the documented policy': {
    headers: csp(
      `default-src 'none'; ${SCRIPTS}; connect-src 'self'; worker-src 'self'; ${TRUSTED_TYPES}; trusted-types streamgauge`,
    ),
  },
  'the documented policy, from another origin': {
    library: cdn.origin,
    headers: csp(
      `default-src 'none'; script-src 'self' ${cdn.origin} 'wasm-unsafe-eval'; connect-src ${cdn.origin}; ` +
        `worker-src blob:; ${TRUSTED_TYPES}; trusted-types streamgauge`,
    ),
  },
};

const ON_THE_MAIN_THREAD = {
  'workers are forbidden': { headers: csp(`${SCRIPTS}; worker-src 'none'`) },
  'blob: workers are forbidden': { headers: csp(`worker-src ${cdn.origin}`), library: cdn.origin },
  'our Trusted Types policy is forbidden': { headers: csp(`${TRUSTED_TYPES}; trusted-types 'none'`) },
  'COEP is on the page but not on the Worker': { headers: ISOLATED },
  'the Worker cannot instantiate the module': {
    worker: script('onmessage = () => postMessage({ error: "out of memory" })'),
  },
  "the Worker's file is missing": { worker: (request, response) => response.writeHead(404).end() },
  'the Worker throws': { worker: script('throw new Error("broken")') },
  'the Worker never answers': { worker: script('onmessage = () => {}') },
  'the Worker fails with a count in hand': {
    worker: script('onmessage = ({ data }) => Array.isArray(data) ? null.x : postMessage({ ends: [] })'),
  },
};

inEachBrowser('the tokenizer', (browser) => {
  for (const [name, setting] of Object.entries(IN_A_WORKER)) {
    test(`counts in a Worker: ${name}`, async (t) => {
      await open(browser, t, setting);
      assert.deepEqual(await countTwice(browser), { errors: [], violations: [], instances: 0 });
      assert.equal(await browser.evaluate(() => window.trustedTypes?.defaultPolicy ?? null), null);
    });
  }

  for (const [name, setting] of Object.entries(ON_THE_MAIN_THREAD)) {
    test(`counts on the main thread, and throws nothing into the page: ${name}`, async (t) => {
      await open(browser, t, setting);
      const { errors, instances } = await countTwice(browser);
      assert.deepEqual({ errors, instances }, { errors: [], instances: 1 });
    });
  }

  test('on the main thread, the vocabulary and a long text take many tasks', async (t) => {
    await open(browser, t, { headers: csp("worker-src 'none'") });
    const { count, steps, mostInOneTask } = await browser.evaluate(async () => {
      // With a clock that each step moves by a millisecond, a task's length does not depend on the machine.
      let steps = 0;
      performance.now = () => steps;
      const { instantiate } = WebAssembly;
      WebAssembly.instantiate = async (module) => {
        const { exports } = await instantiate(module);
        return { exports: { ...exports, step: () => (steps++, exports.step()) } };
      };
      let [stepsBefore, mostInOneTask] = [0, 0];
      const { port1, port2 } = new MessageChannel();
      const look = () => {
        mostInOneTask = Math.max(mostInOneTask, steps - stepsBefore);
        stepsBefore = steps;
        port2.postMessage(0);
      };
      port1.onmessage = look;
      look();
      const count = await window.tokenizer.countTokens(' word'.repeat(200_000));
      look();
      return { count, steps, mostInOneTask };
    });
    assert.equal(count, 200_000);
    assert.ok(steps > 1000, `${steps} steps`);
    assert.ok(mostInOneTask <= 16, `${mostInOneTask} steps in one task`);
  });

  test('a million tokens, two million spaces and a megabyte with no space pass through the Worker', async (t) => {
    await open(browser, t, {});
    const found = await browser.evaluate(async () => {
      const texts = [' word'.repeat(1e6), ' '.repeat(2e6), new TextEncoder().encode('a'.repeat(1e6))];
      return (await window.tokenizer.tokenEnds(texts)).map((ends) => [ends.length, ends.at(-1)]);
    });
    assert.deepEqual(found, [
      [1e6, 5e6],
      [2e6 / 128, 2e6],
      [1e6 / 8, 1e6],
    ]);
  });

  test('where wasm is forbidden, the call is rejected with the reason and the page sees nothing else', async (t) => {
    if (browser.name === 'webkit') return t.skip('WebKit lets a Worker run the module all the same');
    await open(browser, t, { headers: csp("script-src 'self'") });
    const message = await browser.evaluate(() =>
      window.tokenizer.countTokens('a').catch((error) => error.message),
    );
    assert.match(message, /tokenizer\.wasm could not be loaded: .*(Content Security|CSP)/i);
    assert.deepEqual(await browser.evaluate(() => window.seen.errors), []);
  });
});
