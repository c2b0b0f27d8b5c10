// The crate as wasm-pack builds and tests it, against a server that streams.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { after, describe, test } from 'node:test';
import { locate } from '../../scripts/browsers.js';
import { root } from '../../scripts/paths.js';
import { buildWithWasmPack } from '../../scripts/wasm-pack.js';
import { launchChromium } from '../support/chromium.js';
import { folderRoutes } from '../support/folder-routes.js';
import { chatEvent, chatWrites, paced, sse, words } from '../support/paced.js';
import { run, temporaryFolder } from '../support/programs.js';
import { serve } from '../support/server.js';
import { typeErrors } from '../support/type-errors.js';

const ANSWER = 'Grüße aus 東京, where the sky is as blue as it is anywhere else.';
const CALL = {
  tool_calls: [{ index: 0, id: 'a', function: { name: 'weather', arguments: '{"city":"Tokyo"}' } }],
};

const PACKAGE = join(root, 'build', 'measure-fetch');
await buildWithWasmPack('Building measureFetch', root, PACKAGE);

const answer = paced(chatWrites(words(ANSWER)));
const endless = (request, response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chatEvent({ content: 'Hello' }));
const closings = new Map();

const server = await serve({
  '/': '<!doctype html><title>Chat</title><script src="/dist/streamgauge.js" data-tokenizer="estimate"></script>',
  ...folderRoutes(PACKAGE, '/pkg/'),
  '/v1/chat/completions': answer,
  '/answer': answer,
  '/answer-for-later': answer,
  '/endless': endless,
  '/endless-dropped': endless,
  '/kinds': paced(chatWrites([{ reasoning_content: 'Let me look.' }, 'One ', 'moment.', CALL])),
  '/tool': paced(chatWrites([CALL], { finish: 'tool_calls' })),
  '/late-tag': paced(chatWrites(['Let me', ' look.', '</think>', 'It is blue.'])),
  '/unknown-format': paced([[0, sse({ figure: 1 })]]),
  '/lone-envelope': paced([[0, sse({ data: { choices: [{ index: 0, delta: { content: 'Hello' } }] } })]]),
  '/no-content': (request, response) => response.writeHead(204).end(),
  '/refused': (request, response) => response.writeHead(429).end('Slow down'),
  '/silent': () => {},
  '/cut': (request, response) => response.destroy(),
  '/broken': async (request, response) => {
    endless(request, response);
    await sleep(300);
    response.destroy();
  },
  '/hung-up': async (request, response, { searchParams }) => {
    await closings.get(searchParams.get('path'));
    response.end();
  },
});
server.server.prependListener('request', ({ url }, response) => {
  response.setHeader('access-control-allow-origin', '*').setHeader('timing-allow-origin', '*');
  closings.set(url, once(response, 'close'));
});
after(server.close);

test(
  'the wasm-bindgen-test cases pass, and the Rust in the docs compiles',
  { skip: !locate('chromedriver') },
  async () => {
    const capabilities = join(temporaryFolder(), 'webdriver.json');
    const args = ['--disable-background-networking', '--disable-component-update'];
    writeFileSync(
      capabilities,
      JSON.stringify({ 'goog:chromeOptions': { binary: locate('chromium'), args } }),
    );
    const options = ['--headless', '--chrome', '--chromedriver', locate('chromedriver'), '--mode=no-install'];
    const { stdout, stderr } = await run(root, ['wasm-pack', 'test', ...options, 'tests/crate'], {
      MODEL_ORIGIN: server.origin,
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
      WASM_BINDGEN_TEST_TIMEOUT: '120',
    });
    assert.match(stdout, /turns::\w+ \.\.\. ok/);
    assert.match(stderr, /Doc-tests/);
  },
);

describe('measureFetch', async () => {
  const browser = await launchChromium();
  after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.origin);

  async function measure(origin, path) {
    const { default: start, measureFetch } = await import(`${origin}/pkg/streamgauge.js`);
    await start();
    const body = JSON.stringify({ model: 'asked-for', messages: [{ role: 'user', content: 'Say hello' }] });
    return measureFetch(new URL(path, origin), { method: 'POST', body });
  }
  const measuring = (path) => `(${measure})('${server.origin}', '${path}')`;
  // How many tokens the first read holds depends on when it was taken.
  const untimed = ({ schema, outcome, finishReason, request, tokens }) => ({
    ...{ schema, outcome, finishReason, request, tokens: { ...tokens, firstChunk: null } },
  });

  test("it gives the script tag's report, in a window and in a Worker", async () => {
    const [tags, inWindow] = await page.evaluate(`Promise.all([
      new Promise((resolve) => streamgauge.observe(resolve)), ${measuring('/v1/chat/completions')}])`);
    const inWorker = await page.evaluate(
      (code) =>
        new Promise((resolve) => {
          const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
          worker.onmessage = ({ data }) => resolve(data);
        }),
      `${measuring('/v1/chat/completions')}.catch(String).then(postMessage)`,
    );
    assert.ok(tags.tokens.answer > 10);
    assert.match(inWindow.page.visit, /^[\da-f]{16}$/);
    assert.deepEqual(inWindow.page, { ...tags.page, visit: inWindow.page.visit });
    assert.deepEqual(inWorker.page, { ...tags.page, visit: '', device: null, browser: null });
    for (const report of [inWindow, inWorker]) {
      assert.deepEqual(untimed(report), untimed(tags));
      assert.deepEqual(Object.keys(report), Object.keys(tags));
      assert.ok(report.timing.firstOutputMs >= 95, 'the server waits 100 ms');
    }
  });

  test('it reports a refusal, and rejects only what makes no request', async () => {
    assert.equal((await page.evaluate(measuring('/refused'))).request.status, 429);
    const getWithBody = async () => (await import('/pkg/streamgauge.js')).measureFetch('/', { body: 'a' });
    await assert.rejects(page.evaluate(getWithBody), /TypeError.*body/);
  });

  test('it has types', () => {
    const consumer = `import { type Report, measureFetch } from './streamgauge.js';
      const report: Report = await measureFetch('/chat', { method: 'POST' });
      // @ts-expect-error: a figure may be null, which shows too that a report is not \`any\`.
      const speed: number = (await measureFetch(new URL('/chat'))).speed.tokensPerSecond;`;
    const options = { lib: ['esnext', 'dom'], types: [], skipDefaultLibCheck: true };
    assert.deepEqual(typeErrors(PACKAGE, { 'consumer.mts': consumer }, options), []);
  });
});
