// Past each bound in js/common/limits.ts the caller still gets every byte.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { start, wrapFetch } from '../../dist/index.js';
import { FINISH, FIRST, POST, PROMPT, REST, delta, sleep, until } from '../support/plans.js';
import { serveScripted } from '../support/scripted.js';

const READ_AHEAD_BYTES = 8 << 20;
const OPEN_STREAMS = 1024;
const QUEUED_BYTES = 4 << 20;
const ENTRY_BYTES = 80;
const REMEMBERED_ROUTES = 1000;

const URL = 'http://127.0.0.1/chat/completions';
const ESTIMATE = { tokenizer: 'estimate' };
const encode = (text) => new TextEncoder().encode(text);
const streaming = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });

function measured(inner) {
  const reports = [];
  return { reports, send: wrapFetch(inner, (report) => reports.push(report), ESTIMATE) };
}

// First, since the engine must not have loaded yet.
test('a measurement that outgrows the queue before the engine loads is lost, and says so', async (t) => {
  const lost = start(ESTIMATE);
  const warn = t.mock.method(console, 'warn', () => {});
  for (let bytes = 0; bytes <= QUEUED_BYTES; bytes += ENTRY_BYTES) lost.answer(' word');
  await assert.rejects(lost.end());
  assert.equal(warn.mock.callCount(), 1);
  assert.equal((await start(ESTIMATE).end()).outcome, 'complete');
});

test('reading ahead stops at its bound, and goes on when the caller reads', async () => {
  const block = encode(`: ${'x'.repeat(1020)}\n\n`);
  const parts = [encode(FIRST), ...Array(12_000).fill(block), encode(REST)];
  let taken = 0;
  const source = {
    pull: (controller) => (taken < parts.length ? controller.enqueue(parts[taken++]) : controller.close()),
  };
  const { reports, send } = measured(async () => streaming(new ReadableStream(source, { highWaterMark: 0 })));
  const response = await send(URL, POST);
  await sleep(50);
  assert.equal(taken, READ_AHEAD_BYTES / block.length + 1);

  // A constructed body keeps its chunks apart, as it does without the tap.
  const chunks = [];
  for await (const chunk of response.body) chunks.push(chunk);
  assert.ok(chunks.length === parts.length && chunks.every((chunk, index) => chunk === parts[index]));
  await until(() => reports.length);
  assert.deepEqual([reports[0].outcome, reports[0].limits], ['complete', ['read-ahead']]);
});

test('an abort is reported while reading ahead has stopped', async () => {
  const controller = new AbortController();
  const source = {
    start(stream) {
      stream.enqueue(encode(FIRST + '\n'.repeat(READ_AHEAD_BYTES)));
      controller.signal.onabort = () => stream.error(controller.signal.reason);
    },
  };
  const { reports, send } = measured(async () => streaming(new ReadableStream(source)));
  const response = await send(URL, { ...POST, signal: controller.signal });
  await sleep(10);
  controller.abort();
  await assert.rejects(response.body.getReader().read(), { name: 'AbortError' });
  await until(() => reports.length);
  assert.equal(reports[0].outcome, 'aborted');
});

test('streams past the most at once are timed but not read', async () => {
  const { reports, send } = measured(async () => streaming(FIRST + REST));
  const responses = await Promise.all(Array.from({ length: OPEN_STREAMS + 3 }, () => send(URL, POST)));
  for (const response of responses) assert.equal(await response.text(), FIRST + REST);
  await until(() => reports.length === responses.length);
  const cut = reports.filter(({ limits }) => limits.includes('streams'));
  assert.deepEqual(
    cut.map(({ tokens, timing }) => [tokens.output, typeof timing.firstByteMs]),
    Array(3).fill([null, 'number']),
  );
  assert.equal(reports.filter(({ tokens }) => tokens.output > 0).length, OPEN_STREAMS);
});

test('the oldest remembered route makes room for a new one', async () => {
  let respond = () => streaming(delta('Hi') + FINISH);
  const { reports, send } = measured(async () => respond());
  const route = (index) => `http://host-${index}.test/threads`;
  for (let index = 0; index <= REMEMBERED_ROUTES; index++) await (await send(route(index))).text();
  await until(() => reports.length > REMEMBERED_ROUTES);
  reports.length = 0;
  respond = () => new Response('Busy', { status: 503 });
  for (const index of [0, 1]) await send(route(index));
  await until(() => reports.length);
  assert.deepEqual(
    reports.map(({ request }) => request.url),
    [route(1)],
  );
});

// No browser sends a stream over HTTP/1.1, and Node does.
test('a stream body reaches the server whole, and is not read for its prompt', async (t) => {
  const server = await serveScripted();
  t.after(server.close);
  const { reports, send } = measured(fetch);
  const url = `${server.origin}/case/upload/chat/completions?plan=${encodeURIComponent(JSON.stringify({ steps: [FIRST, REST] }))}`;
  const init = () => ({
    method: 'POST',
    duplex: 'half',
    headers: { 'content-type': 'application/json' },
    body: ReadableStream.from([...PROMPT].map(encode)),
  });
  for (const args of [[url, init()], [new Request(url, init())]])
    assert.equal(await (await send(...args)).text(), FIRST + REST);
  assert.deepEqual(
    server.requestsOf('upload').map(({ body }) => body),
    [PROMPT, PROMPT],
  );
  await until(() => reports.length === 2);
  assert.deepEqual(
    reports.map(({ tokens }) => tokens.prompt),
    [null, null],
  );
});
