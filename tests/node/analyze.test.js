import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { analyze, start, wrapFetch } from '../../dist/index.js';
import { chatEvent, chatWrites, paced, sse, words } from '../support/paced.js';
import { serve } from '../support/server.js';

const recording = JSON.parse(readFileSync(new URL('../recordings/llamacpp-chat.json', import.meta.url)));

test('a recording gives exact counts, no visible times, and plain JSON without its text', async () => {
  const report = await analyze(recording, { labels: { run: 'a' } });
  assert.deepEqual(
    [report.tokens.source, report.tokens.answer],
    ['o200k_base', recording.expect.answerTokens],
  );
  assert.deepEqual([report.timing.visibleUnavailable, report.labels], ['no-page', { run: 'a' }]);
  assert.deepEqual(JSON.parse(JSON.stringify(report)), report);
  assert.ok(!JSON.stringify(report).includes(recording.expect.answer.slice(0, 12)));
});

test('a bad recording is refused with the name of the field', async () => {
  for (const [change, field] of [
    [{ status: '200' }, 'recording.status'],
    [{ contentType: null }, 'recording.contentType'],
    [{ headersAtMs: -1 }, 'recording.headersAtMs'],
    [{ endAtMs: 1 }, 'recording.endAtMs'],
    [{ chunks: [[500, 'not base64!']] }, 'recording.chunks[0][1]'],
    [
      {
        chunks: [
          [500, ''],
          [400, ''],
        ],
      },
      'recording.chunks[1][0]',
    ],
  ]) {
    await assert.rejects(analyze({ ...recording, ...change }), (error) =>
      error.message.includes(`${field} must be`),
    );
  }
});

test('extract can say that an answer was stopped', async () => {
  const chunks = [sse({ say: 'Hello' }), sse({ stopped: true })].map((text, index) => [
    10 + index,
    Buffer.from(text),
  ]);
  const extract = (data) => ({ answer: data.say, aborted: data.stopped });
  const report = await analyze({ ...recording, headersAtMs: 0, chunks }, { extract });
  assert.deepEqual([report.request.format, report.outcome, report.tokens.answer], ['custom', 'aborted', 1]);
});

test('wrapFetch and start() measure in Node, and leave the global fetch alone', async (t) => {
  const server = await serve({ '/v1/chat/completions': paced(chatWrites(words('One two three four'))) });
  t.after(server.close);
  const native = globalThis.fetch;
  const report = await new Promise((onReport) => {
    const body = JSON.stringify({ messages: [{ role: 'user', content: 'Count to four' }] });
    const measured = wrapFetch(fetch, onReport);
    measured(`${server.origin}/v1/chat/completions?key=secret`, { method: 'POST', body }).then((response) =>
      response.text(),
    );
  });
  assert.equal(globalThis.fetch, native);
  assert.deepEqual([report.tokens.answer, report.tokens.prompt], [4, 3]);
  assert.equal(report.request.url, `${server.origin}/v1/chat/completions`);

  const measurement = start();
  measurement.reasoning('Hm');
  measurement.answer('Yes');
  measurement.mark('spoken');
  const { tokens, timing, outcome } = await measurement.end('truncated');
  assert.deepEqual([tokens.reasoning, tokens.answer, outcome], [1, 1, 'truncated']);
  assert.ok(timing.marks.spoken >= timing.firstAnswerMs);
});

test('an outcome that is not known is refused, and the next measurement is not harmed', async () => {
  const [wrong, right] = [start(), start()];
  for (const measurement of [wrong, right]) measurement.answer('Yes');
  await assert.rejects(wrong.end('finished'), /an outcome is complete, aborted, truncated or error/);
  assert.equal((await right.end()).tokens.answer, 1);
});

test('a stream of a million tokens is counted exactly', async () => {
  const read = Buffer.from(chatEvent({ content: ' word'.repeat(10) }).repeat(5));
  const chunks = Array.from({ length: 20_000 }, (_, index) => [index * 10, read]);
  const report = await analyze({ ...recording, headersAtMs: 0, endAtMs: 200_000, chunks });
  assert.deepEqual([report.tokens.answer, report.speed.tokensPerSecond], [1_000_000, 5000]);
});
