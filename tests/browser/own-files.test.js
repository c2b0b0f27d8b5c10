// Our own files may fail, or never arrive. That costs one warning, and a later answer tries again.
/* global reports */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { dist } from '../../scripts/paths.js';
import { brief } from '../support/kit-page.js';
import { chatEvent, paced } from '../support/paced.js';
import { FINISH } from '../support/plans.js';
import { eventually, receiver } from '../support/receiver.js';
import { ANSWER, typedChats } from '../support/typed-chat.js';

const COMPLETE = 'fetch openai-chat complete';
const NOT_MEASURING = /^streamgauge: not measuring/;
const NOT_SENT = /^streamgauge: attributes.js did not load/;
const PATIENCE_MS = 15_000;
/** The queue's 4 MiB, and room for the browser's own. */
const MOST_KEPT_BYTES = 8 << 20;

const never = () => {};
const busy = (response) => response.writeHead(503).end();

/** A route for one of our files, whose first request gets `fault`. */
function failingOnce(name, fault) {
  let count = 0;
  const type = name.endsWith('.js') ? 'text/javascript' : 'application/wasm';
  const route = (_, response) =>
    count++
      ? response.writeHead(200, { 'content-type': type }).end(readFileSync(join(dist, name)))
      : fault(response);
  return { [`/dist/${name}`]: route };
}

async function assertAnswered(chat) {
  await chat.send();
  await chat.answered();
  assert.equal(await chat.page.textContent('#log > :last-child'), ANSWER);
}

async function assertOneWarning(chat, pattern) {
  const warnings = await chat.warnings(1);
  assert.equal(warnings.length, 1, warnings.join('\n'));
  assert.match(warnings[0], pattern);
}

async function assertLaterAnswerIsMeasured(chat) {
  await assertAnswered(chat);
  const ofLastSend = () =>
    reports.find(({ startedAt }) => startedAt > performance.timeOrigin + window.turns.at(-1).at - 100);
  const report = await (await chat.until(ofLastSend)).jsonValue();
  assert.deepEqual([brief(report), report.timing.visibleUnavailable], [COMPLETE, null]);
}

const open = typedChats();

describe('where our own files fail', { concurrency: true }, () => {
  for (const name of ['engine.js', 'engine.wasm']) {
    test(`${name} never arrives: one warning within 15 s, and a later answer tries again`, async (t) => {
      const chat = await open(t, { routes: failingOnce(name, never) });
      await chat.page.evaluate(() => {
        const { warn } = console;
        addEventListener('click', ({ timeStamp }) => (window.sentAt ??= timeStamp));
        console.warn = (...parts) => ((window.waitedMs = performance.now() - window.sentAt), warn(...parts));
      });
      await assertAnswered(chat);
      await assertOneWarning(chat, NOT_MEASURING);
      assert.ok((await chat.page.evaluate(() => window.waitedMs)) < PATIENCE_MS);
      await assertLaterAnswerIsMeasured(chat);
      await assertOneWarning(chat, NOT_MEASURING);
    });

    test(`after one 503 for ${name}, a later answer is measured`, async (t) => {
      const chat = await open(t, { routes: failingOnce(name, busy) });
      await chat.page.evaluate(() => streamgauge.startTurn());
      await assertOneWarning(chat, NOT_MEASURING);
      await assertLaterAnswerIsMeasured(chat);
      await assertOneWarning(chat, NOT_MEASURING);
    });

    test(`after window.stop() while ${name} loads, a later answer is measured`, async (t) => {
      const chat = await open(t, { routes: failingOnce(name, never) });
      await chat.page.evaluate(() => streamgauge.startTurn());
      await eventually(() => chat.asked.includes(`/dist/${name}`));
      await chat.page.evaluate(() => window.stop());
      await assertOneWarning(chat, NOT_MEASURING);
      await assertLaterAnswerIsMeasured(chat);
    });
  }

  test('after one 503 for recorder.js, a later answer has its headline', async (t) => {
    const chat = await open(t, { routes: failingOnce('recorder.js', busy) });
    await assertOneWarning(chat, NOT_MEASURING);
    await chat.warmUp();
    await chat.page.fill('#box', 'H');
    await chat.until(() =>
      performance.getEntriesByType('resource').some(({ name }) => /recorder.js\?/.test(name)),
    );
    await assertAnswered(chat);
    assert.ok((await chat.reports(1))[0].timing.visibleLatencyMs > 0);
  });

  for (const [title, fault] of Object.entries({ 'never arrives': never, 'gets a 503': busy })) {
    test(`the beacon's file ${title}: one warning, and the next report sends all`, async (t) => {
      const collect = receiver();
      const routes = { ...failingOnce('attributes.js', fault), '/collect': collect };
      const chat = await open(t, { attributes: 'data-beacon="/collect"', routes });
      await assertAnswered(chat);
      await assertOneWarning(chat, NOT_SENT);
      await assertAnswered(chat);
      const ids = (await chat.reports(2)).map(({ id }) => id);
      await eventually(async () => (await chat.leave(), collect.lines().length >= 2));
      assert.deepEqual(
        collect.lines().map(({ id }) => id),
        ids,
      );
    });
  }

  test('200 long answers keep little memory while the engine does not come', async (t) => {
    const long = paced([[0, chatEvent({ content: 'word '.repeat(20_000) }) + FINISH]]);
    const chat = await open(t, { routes: { '/dist/engine.wasm': never, '/long/completions': long } });
    const devtools = await chat.page.context().newCDPSession(chat.page);
    async function bytes() {
      await devtools.send('HeapProfiler.collectGarbage');
      const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
      return usedSize + backingStorageSize;
    }
    const before = await bytes();
    await chat.page.evaluate(async () => {
      const ask = () => window.post('/long/completions', { prompt: `${Math.random()} `.repeat(5000) });
      for (let count = 0; count < 200; count++) await (await ask()).text();
    });
    const kept = (await bytes()) - before;
    t.diagnostic(`${kept} bytes are kept`);
    assert.ok(kept < MOST_KEPT_BYTES, `${kept} bytes are kept`);
    await assertOneWarning(chat, NOT_MEASURING);
  });
});
