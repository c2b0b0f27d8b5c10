// The simulator beneath our own tap in Chromium, with margins for a noisy machine. benches/simulator.js has the tight ones.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { chatWrites, paced } from '../support/paced.js';
import { serve } from '../support/server.js';
import { tappedSimulation } from '../support/tapped-simulation.js';

const server = await serve({
  '/': '<!doctype html><title>Simulator</title>',
  '/real': paced(chatWrites(Array(81).fill(' word'), { firstAtMs: 0, gapMs: 0 })),
});
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(server.origin);
after(() => Promise.all([browser.close(), server.close()]));

const LATE_MS = 400;
const measure = (source, options, throttle) => page.evaluate(tappedSimulation, { source, options, throttle });

function assertPace(report, { ttftMs, tokensPerSecond }) {
  assert.equal(report.simulated, true);
  assertNear(report.timing.firstOutputMs, ttftMs + LATE_MS / 2 - 1, LATE_MS / 2, 'the TTFT');
  assertNear(report.speed.tokensPerSecond, tokensPerSecond, tokensPerSecond * 0.25, 'the rate');
}

// The engine and the tokenizer load here, and not during a measurement.
await measure({ ttftMs: 0, tokensPerSecond: 1000 }, { answerTokens: 10 });

// Side by side, because each report waits 3 s for a paint that never comes.
const eachAtOnce = (cases, check) => Promise.all(cases.map(check));

test('the tap finds 5, 50, 500 and 3,000 tokens a second', () =>
  eachAtOnce([5, 50, 500, 3000], async (tokensPerSecond) => {
    const profile = { ttftMs: 300, tokensPerSecond };
    const report = await measure(profile, { answerTokens: 2 * tokensPerSecond });
    assertPace(report, profile);
    assert.deepEqual([report.outcome, report.tokens.answer], ['complete', 2 * tokensPerSecond]);
  }));

test('a slow download of the wasm does not add to the TTFT', async (t) => {
  const cold = await browser.newPage();
  t.after(() => cold.close());
  await cold.route('**/sim.wasm', (route) => setTimeout(() => route.continue(), 800));
  await cold.goto(server.origin);
  const source = { ttftMs: 3000, tokensPerSecond: 50 };
  const report = await cold.evaluate(tappedSimulation, {
    source,
    options: { answerTokens: 5 },
    isCold: true,
  });
  assertNear(report.timing.firstOutputMs, 3350, 351, 'the TTFT');
});

test("a replayed trace gives the original's TTFT, rate, stalls and verdict", async () => {
  const base = { ttftMs: 300, tokensPerSecond: 80 };
  const cases = [
    [{ ...base, stalls: [{ afterTokens: 40, durationMs: 2000 }] }, 'smooth', 1],
    [{ ...base, bufferBytes: 4096 }, 'buffered', 0],
    [{ ...base, tokensPerChunk: 20 }, 'batched', 0],
  ];
  await eachAtOnce(cases, async ([profile, delivery, stalls]) => {
    const original = await measure(profile, { answerTokens: 180 });
    const again = await measure(original.trace);
    assertPace(again, {
      ttftMs: original.timing.firstOutputMs,
      tokensPerSecond: original.speed.tokensPerSecond,
    });
    for (const { diagnosis, cadence } of [original, again]) {
      const longStalls = cadence.stalls.filter(({ durationMs }) => durationMs > 1500);
      assert.deepEqual([diagnosis.delivery, longStalls.length], [delivery, stalls]);
    }
  });
});

test('a real response is slowed, and its report is marked', async () => {
  const profile = { ttftMs: 600, tokensPerSecond: 40 };
  assertPace(await measure(profile, {}, '/real'), profile);
});

test('each failure is reported as what it is', async () => {
  const cases = [
    ['http', 'error', 'http'],
    ['in-stream', 'error', 'in-stream'],
    ['network', 'truncated', 'network'],
    ['truncated', 'truncated', null],
  ];
  await eachAtOnce(cases, async ([kind, outcome, errorKind]) => {
    const report = await measure({ ttftMs: 20, tokensPerSecond: 3000 }, { fail: { kind } });
    assert.deepEqual([report.outcome, report.errorKind, report.simulated], [outcome, errorKind, true]);
  });
});

test('a body aborts with an AbortError, and can be read into a buffer', async () => {
  const seen = await page.evaluate(async () => {
    const { simulateFetch } = await import('/dist/simulate.js');
    const controller = new AbortController();
    const reading = (await simulateFetch({ ttftMs: 0, tokensPerSecond: 1 })('/', controller)).text();
    controller.abort();
    const { body, url } = await simulateFetch(
      { ttftMs: 0, tokensPerSecond: 99 },
      { format: 'text', answerTokens: 1 },
    )('/a');
    const reader = body.getReader({ mode: 'byob' });
    const reads = [];
    for (let count = 0; count < 3; count++) reads.push(await reader.read(new Uint8Array(3)));
    return [
      await reading.catch(({ name }) => name),
      url,
      reads.map(({ done, value }) => done || value.length),
    ];
  });
  assert.deepEqual(seen, ['AbortError', `${server.origin}/a`, [3, 2, true]]);
});

test('without its wasm, a throttled page still gets its answer', async (t) => {
  const blocked = await browser.newPage();
  t.after(() => blocked.close());
  await blocked.route('**/sim.wasm', (route) => route.fulfill({ status: 404 }));
  await blocked.goto(server.origin);
  const [text, isMarked, problem] = await blocked.evaluate(async () => {
    const { simulateFetch, throttleFetch } = await import('/dist/simulate.js');
    const profile = { ttftMs: 3_600_000, tokensPerSecond: 1 };
    const response = await throttleFetch(fetch, profile)('/real');
    return [
      await response.text(),
      response.headers.has('streamgauge-simulated'),
      await simulateFetch(profile)('/').catch(String),
    ];
  });
  assert.ok(text.endsWith('[DONE]\n\n') && !isMarked);
  assert.match(problem, /sim\.wasm did not load.*404/);
});
