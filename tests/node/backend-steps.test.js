// The example in docs/diagnosis.md, run with the real AI SDK.
import assert from 'node:assert/strict';
import { Writable } from 'node:stream';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as ai from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { transform } from 'esbuild';
import { wrapFetch } from '../../dist/index.js';
import { readPage } from '../support/doc-checks.js';
import { serve } from '../support/server.js';

const chunks = [
  { type: 'text-start', id: '0' },
  ...['Rain', ' is', ' likely.'].map((delta) => ({ type: 'text-delta', id: '0', delta })),
  { type: 'text-end', id: '0' },
];

test('a step that an AI SDK route names inside its stream is found to be slow', async (t) => {
  const example = readPage('docs/diagnosis.md').blocks.find(({ code }) =>
    code.includes('data-server-timing'),
  );
  const { code } = await transform(example.code, { loader: 'ts', format: 'cjs' });
  const model = new MockLanguageModelV3({
    doStream: async () => ({ stream: ai.simulateReadableStream({ chunks }) }),
  });
  const route = {};
  new Function('module', 'require', 'model', 'retrieve', code)(
    route,
    () => ai,
    model,
    () => sleep(800, 'Notes'),
  );

  const server = await serve({
    async '/api/chat'(_, response) {
      const { headers, body } = route.exports.answer('Will it rain?');
      await body.pipeTo(Writable.toWeb(response.writeHead(200, Object.fromEntries(headers))));
    },
  });
  t.after(server.close);

  let onReport;
  const reported = new Promise((resolve) => (onReport = resolve));
  await (await wrapFetch(fetch, onReport)(`${server.origin}/api/chat`, { method: 'POST' })).text();
  const { network, diagnosis } = await reported;
  const [step] = network.serverTiming;
  assert.ok(step.name === 'retrieval' && step.durationMs > 790, JSON.stringify(step));
  assert.deepEqual(diagnosis.findings, [{ code: 'slow-backend-step', evidence: step }]);
});
