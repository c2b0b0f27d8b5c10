// The code blocks under "Recipes" in docs/formats.md, each against its project's event shapes and transport.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { transformSync } from 'esbuild';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { Server } from 'socket.io';
import { root } from '../../scripts/paths.js';
import { launchChromium } from '../support/chromium.js';
import {
  ANSWER,
  ARGUMENTS,
  REASONING,
  dify,
  langGraph,
  libreChat,
  openWebUi,
} from '../support/house-formats.js';
import { paced } from '../support/paced.js';
import { serve } from '../support/server.js';

const FIRST_AT_MS = 150;
const GAP_MS = 15;
const THREAD = '0b9f6c1e-52d3-4c0a-9a57-3f1d2e8b7a64';
const manual = readFileSync(join(root, 'docs', 'formats.md'), 'utf8');
let browser, site, sockets;

before(async () => {
  [browser, site] = await Promise.all([launchChromium(), serve()]);
  sockets = new Server(site.server, { path: '/ws/socket.io' });
});

after(async () => {
  await browser.close();
  sockets.disconnectSockets(true);
  await site.close();
});

/** A page that runs the recipe under `heading`, and keeps what it logs. */
async function open(context, heading) {
  const [, block] = manual.split(`### ${heading}\n`)[1].match(/```ts\n([^]*?)```/);
  site.routes['/'] = `<!doctype html>
    <script type="importmap">{ "imports": { "streamgauge": "/dist/index.js" } }</script>
    <script>reports = []; console.log = (report) => reports.push(report)</script>
    <script type="module">${transformSync(block, { loader: 'ts' }).code}</script>
    <button>Send</button><main></main>`;
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'warning' && complaints.push(message.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(site.origin);
  return page;
}

/** Has Send call `request`, presses it, and gives the report that follows. */
async function send(page, request, path) {
  const earlier = await page.evaluate('reports.length');
  await page.evaluate(`void (document.querySelector('button').onclick = async () => {
    document.querySelector('main').textContent = '';
    await (${request})(${JSON.stringify(path)});
    document.querySelector('main').textContent = ${JSON.stringify(ANSWER)};
  })`);
  await page.click('button');
  await page.waitForFunction(`reports.length > ${earlier}`);
  return page.evaluate(`reports[${earlier}]`);
}

function stream(path, events) {
  site.routes[path] = paced(events.map((event, index) => [FIRST_AT_MS + index * GAP_MS, event]));
  return path;
}

const byFetch = async (path) => (await fetch(path, { method: 'POST', body: '{}' })).text();

function assertRead(report, transport, { reasoning = '', toolArguments = '', usage = null } = {}) {
  const { request, outcome, tokens, toolCalls, timing, cadence } = report;
  assert.deepEqual([request.transport, request.format, outcome], [transport, 'custom', 'complete']);
  assert.deepEqual(
    [tokens.answer, tokens.reasoning, tokens.toolArguments, toolCalls],
    [countTokens(ANSWER), countTokens(reasoning), countTokens(toolArguments), toolArguments ? 1 : 0],
  );
  assert.deepEqual(tokens.provider && [tokens.provider.input, tokens.provider.output], usage);
  // A busy page can get a whole HTTP body in one read, but never two socket messages as one.
  if (transport === 'websocket') assert.ok(cadence.chunks > 1, 'the text was read as it grew');
  assert.ok(timing.firstOutputMs >= FIRST_AT_MS - 5, `the first output came at ${timing.firstOutputMs}`);
  assert.ok(timing.visibleLatencyMs >= timing.firstAnswerMs, 'the answer was found on the page');
}

describe('Open WebUI', () => {
  async function connect(context) {
    const page = await open(context, 'Open WebUI');
    await page.addScriptTag({ url: '/ws/socket.io/socket.io.js' });
    await page.evaluate(() => {
      window.socket = window.io({ path: '/ws/socket.io', transports: ['websocket'] });
      return new Promise((connected) => window.socket.on('connect', connected));
    });
    return page;
  }

  /** The prompt goes by HTTP, and the answer comes on the socket. */
  function ask(page, id, updates) {
    site.routes['/api/chat/completions'] = async (_, response) => {
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":true,"task_id":"t"}');
      await sleep(FIRST_AT_MS);
      for (const data of [...updates, { type: 'chat:title', data: 'Tides' }]) {
        sockets.emit('events', { chat_id: 'chat', message_id: id, data });
        await sleep(GAP_MS);
      }
    };
    const request = (path) =>
      new Promise((answered) => {
        window.socket.on('events', ({ data }) => data.data?.done && answered());
        fetch(path, { method: 'POST', body: '{}' });
      });
    return send(page, request, '/api/chat/completions');
  }

  test('each way of sending an answer gives one report on the same socket', async (context) => {
    const page = await connect(context);
    for (const [id, updates] of Object.entries(openWebUi.answers)) {
      const toolArguments = id === 'responses' ? ARGUMENTS : '';
      assertRead(await ask(page, id, updates), 'websocket', {
        reasoning: REASONING,
        toolArguments,
        usage: [21, 34],
      });
    }
    assert.equal(await page.evaluate('reports.length'), Object.keys(openWebUi.answers).length);
  });

  test('a failure and a stopped answer are reported as such', async (context) => {
    const page = await connect(context);
    assert.equal((await ask(page, 'failed', openWebUi.failure)).outcome, 'error');
    assert.equal((await ask(page, 'stopped', openWebUi.stopped)).outcome, 'aborted');
  });
});

describe('LibreChat', () => {
  const byXhr = (path) =>
    new Promise((loaded) => {
      const request = new XMLHttpRequest();
      request.open('GET', path);
      request.onload = loaded;
      request.send();
    });
  const path = `/api/agents/chat/stream/${THREAD}`;

  test("an agent's run is read through XMLHttpRequest", async (context) => {
    const report = await send(await open(context, 'LibreChat'), byXhr, stream(path, libreChat.run));
    assertRead(report, 'xhr', { reasoning: REASONING, toolArguments: ARGUMENTS });
    assert.equal(report.request.url, `${site.origin}/api/agents/chat/stream/:id`);
  });

  test('a failure and a stopped answer are reported as such', async (context) => {
    const page = await open(context, 'LibreChat');
    assert.equal((await send(page, byXhr, stream(path, libreChat.failure))).errorKind, 'in-stream');
    assert.equal((await send(page, byXhr, stream(path, libreChat.stopped))).outcome, 'aborted');
  });
});

describe('Dify', () => {
  test('a chat, a workflow and a failure are read', async (context) => {
    const page = await open(context, 'Dify');
    const chat = await send(page, byFetch, stream('/v1/chat-messages', dify.chat));
    assertRead(chat, 'fetch', { reasoning: REASONING, usage: [21, 34] });
    assertRead(await send(page, byFetch, stream('/v1/workflows/run', dify.workflow)), 'fetch');
    assert.equal(
      (await send(page, byFetch, stream('/v1/chat-messages', dify.failure))).errorKind,
      'in-stream',
    );
  });
});

describe('LangGraph', () => {
  test('a run with a tool, and a failure, are read', async (context) => {
    const [page, path] = [await open(context, 'LangGraph'), `/threads/${THREAD}/runs/stream`];
    const report = await send(page, byFetch, stream(path, langGraph.run));
    assertRead(report, 'fetch', { reasoning: REASONING, toolArguments: ARGUMENTS });
    assert.equal(report.timing.toolWaits.length, 1);
    assert.equal(report.request.url, `${site.origin}/threads/:id/runs/stream`);
    assert.equal((await send(page, byFetch, stream(path, langGraph.failure))).errorKind, 'in-stream');
  });
});
