import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { startCommand, streamgauge } from '../support/cli.js';

const demo = await startCommand(['demo']);
const address = `${demo.url}/`;
after(demo.close);

test('it serves the site on loopback, and nothing outside it', async () => {
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.match(await (await fetch(address)).text(), /<title>streamgauge/);
  assert.equal(
    (await fetch(`${address}streamgauge/engine.wasm`)).headers.get('content-type'),
    'application/wasm',
  );
  const outside = ['..%2F..%2Fpackage.json', 'streamgauge/..%2Fpackage.json'];
  for (const path of [...outside, '%E0%A4%A', 'app', 'demo/no-such/v1/chat/completions']) {
    assert.equal((await fetch(address + path)).status, 404, path);
  }
});

test('a recording comes back byte for byte, and no part of it before its time', async () => {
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

test('a port that is taken is refused where it was asked for, and passed over otherwise', async (t) => {
  const { status, stderr } = await streamgauge(['demo', '--port', new URL(address).port]);
  assert.match(stderr, /port \d+ is in use\. Choose another with --port/);
  assert.equal(status, 2);
  const second = await startCommand(['demo']);
  t.after(second.close);
  assert.notEqual(second.url, demo.url);
});
