import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { before, test } from 'node:test';
import { root } from '../../scripts/paths.js';
import { buildSite } from '../../scripts/site.js';

before(() => buildSite());

function start(t, port) {
  const child = spawn(process.execPath, ['scripts/start.js', '--no-build'], {
    cwd: root,
    env: { ...process.env, PORT: port },
  });
  t.after(() => child.kill());
  return child;
}

async function addressOf(child) {
  let printed = '';
  for await (const piece of child.stdout) {
    const [address] = (printed += piece).match(/http:\S+\/(?= )/) ?? [];
    if (address) return address;
  }
  assert.fail(`it printed no address: ${printed}`);
}

test('it serves the site on loopback, and nothing outside it', async (t) => {
  const address = await addressOf(start(t, '0'));
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.match(await (await fetch(address)).text(), /<title>streamgauge/);
  assert.equal(
    (await fetch(`${address}streamgauge/engine.wasm`)).headers.get('content-type'),
    'application/wasm',
  );
  for (const path of ['..%2F..%2Fpackage.json', '%E0%A4%A', 'app', 'demo/no-such/v1/chat/completions']) {
    assert.equal((await fetch(address + path)).status, 404, path);
  }
});

test('a recording comes back byte for byte, and no part of it before its time', async (t) => {
  const address = await addressOf(start(t, '0'));
  const recording = JSON.parse(readFileSync(new URL('../recordings/nginx-ollama-sse.json', import.meta.url)));
  const chunks = recording.chunks.map(([atMs, base64]) => ({ atMs, bytes: Buffer.from(base64, 'base64') }));
  const startedAt = performance.now();
  const response = await fetch(`${address}demo/nginx-ollama-sse/v1/chat/completions`, {
    method: 'POST',
    body: '{}',
  });
  assert.equal(response.headers.get('content-type'), recording.contentType);
  const reads = [];
  for await (const bytes of response.body) {
    reads.push(bytes);
    const due = chunks.filter(({ atMs }) => atMs <= performance.now() - startedAt + 5);
    assert.ok(Buffer.concat(reads).length <= Buffer.concat(due.map(({ bytes }) => bytes)).length);
  }
  assert.ok(reads.length > 1);
  assert.deepEqual(Buffer.concat(reads), Buffer.concat(chunks.map(({ bytes }) => bytes)));
});

test('a PORT that is taken or is no port gets a clear message', async (t) => {
  const { port } = new URL(await addressOf(start(t, '0')));
  for (const [asked, message] of [
    [port, /port \d+ is taken\. Set PORT/],
    ['http', /PORT must be a whole number/],
  ]) {
    const child = start(t, asked);
    const [printed, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    assert.match(printed, message);
    assert.equal(code, 1);
  }
});

test('with no PORT, a second demo takes another port', async (t) => {
  const first = await addressOf(start(t, ''));
  assert.notEqual(await addressOf(start(t, '')), first);
});
