// One delay, planted in turn along the path, must be found where it was planted. A busy machine stretches a
// delay, so each is compared with the page's own stamps and not with the figure that was asked for.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { ANSWER, CHAT_PATH, ask, openChat, serveFaultyChat } from '../support/faulty-chat.js';
import { chatWrites, paced, sse, words } from '../support/paced.js';
import { serve } from '../support/server.js';

const DELAY_MS = 800;
const MARGIN_MS = 50;
const answer = words(ANSWER).slice(0, 30);
const prompt = chatWrites(answer, { firstAtMs: 0 });
const thoughts = Array.from({ length: DELAY_MS / 20 }, () => ({ reasoning_content: ' hmm' }));
const late = (writes, from, byMs) =>
  writes.map(([atMs, bytes], at) => [atMs + (at >= from ? byMs : 0), bytes]);

function withUsage(promptTokens, cachedTokens) {
  const usage = { prompt_tokens: promptTokens, prompt_tokens_details: { cached_tokens: cachedTokens } };
  const writes = late(prompt, 1, 1500);
  return writes.toSpliced(-1, 0, [
    writes.at(-1)[0],
    sse({ object: 'chat.completion.chunk', choices: [], usage }),
  ]);
}

let browser, server;
before(async () => {
  browser = await launchChromium();
  server = await serveFaultyChat();
});
after(() => Promise.all([browser.close(), server.close()]));

async function measure(t, writes, plan) {
  const page = await openChat(browser, server.origin);
  t.after(() => page.close());
  server.routes[CHAT_PATH] = paced(writes);
  return { page, ...(await ask(page, plan)) };
}

function evidenceOf({ diagnosis }, code) {
  const finding = diagnosis.findings.find((finding) => finding.code === code);
  assert.ok(finding, `no ${code} in ${JSON.stringify(diagnosis.findings)}`);
  return finding.evidence;
}

const PLANTED = [
  {
    phase: 'page',
    writes: prompt,
    plan: { beforeMs: DELAY_MS },
    between: ['action', 'request'],
    finding: 'page-work',
  },
  { phase: 'server', writes: late(prompt, 1, DELAY_MS), between: ['request', 'output'] },
  {
    phase: 'reasoning',
    writes: chatWrites([...thoughts, ...answer], { firstAtMs: 0 }),
    between: ['output', 'answer'],
    finding: 'long-reasoning',
  },
  {
    phase: 'first-render',
    writes: prompt,
    plan: { renderMs: DELAY_MS },
    between: ['answer', 'painted'],
    finding: 'slow-render',
  },
];

for (const { phase, writes, plan, between, finding } of PLANTED) {
  test(`${DELAY_MS} ms planted in ${phase} is the dominant phase, to within ${MARGIN_MS} ms`, async (t) => {
    const { page, report, stamps } = await measure(t, writes, plan);
    const { phases, dominantPhase } = report.diagnosis;
    const lengths = Object.fromEntries(phases.map(({ name, durationMs }) => [name, durationMs]));
    // The page cannot see where connecting ends and the server's time begins.
    const measured = lengths[phase] + (phase === 'server' ? (lengths.connect ?? 0) : 0);
    const stamped = stamps[between[1]] - stamps[between[0]];
    t.diagnostic(`${lengths[phase]} ms; ${stamped.toFixed(1)} ms by the page's stamps`);
    assert.equal(dominantPhase, phase);
    assertNear(measured, stamped, MARGIN_MS, phase);
    const total = phases.reduce((sum, { durationMs }) => sum + durationMs, 0);
    assertNear(
      total,
      report.timing.lastVisibleMs - report.timing.userActionMs,
      0.01,
      'the sum of the phases',
    );
    if (finding) evidenceOf(report, finding);

    await page.getByRole('button', { name: 'streamgauge' }).click();
    assert.equal(await page.locator('.waterfall .dominant').getAttribute('data-phase'), phase);
  });
}

test('a typewriter effect is text held back, and the chart has both lines', async (t) => {
  const { page, report } = await measure(t, prompt, { wordMs: 80 });
  assert.ok(evidenceOf(report, 'text-held-back').heldMs > 1000);
  await page.getByRole('button', { name: 'streamgauge' }).click();
  const halfway = (kind) =>
    page.locator(`path.${kind}`).evaluate((path) => path.getPointAtLength(path.getTotalLength() / 2).x);
  assert.ok((await halfway('shown')) > (await halfway('arrived')));
});

test('slow work in the page’s read loop is blamed on that loop, and not on streamgauge’s own read', async (t) => {
  const { report } = await measure(t, prompt, { chunkMs: 70 });
  t.diagnostic(JSON.stringify(report.diagnosis.findings));
  const evidence = evidenceOf(report, 'busy-main-thread');
  assert.deepEqual([evidence.script, evidence.function], [`${server.origin}/chat.js`, 'deltas']);
});

test('a silence in the stream is a stall, marked on the chart', async (t) => {
  const { page, report, stamps } = await measure(t, late(prompt, 15, 1500));
  const silenceMs = stamps.pieces[14] - stamps.pieces[13];
  assertNear(evidenceOf(report, 'stall').longestMs, silenceMs, 2 * MARGIN_MS, 'the stall');
  await page.getByRole('button', { name: 'streamgauge' }).click();
  assert.equal(await page.locator('rect.stall').count(), report.cadence.stalls.length);
});

test('a slow start on a long prompt is shown with its length and cached share', async (t) => {
  const { page, report } = await measure(t, withUsage(40_000, 4000));
  assert.equal(evidenceOf(report, 'uncached-prompt').cachedTokens, 4000);
  await page.getByRole('button', { name: 'streamgauge' }).click();
  assert.match(await page.locator('.headline').innerText(), /prompt 40,000\stokens, 10%\scached/);
});

test('another origin reveals what docs/diagnosis.md says, with the headers that it names', async (t) => {
  const hidden = {
    'access-control-allow-origin': '*',
    'content-encoding': 'gzip',
    'server-timing': 'auth;dur=12',
  };
  const revealing = {
    ...hidden,
    'timing-allow-origin': '*',
    'access-control-expose-headers': 'Content-Encoding',
  };
  const atOnce = [[300, gzipSync(prompt.map(([, bytes]) => bytes).join(''))]];
  const api = await serve({
    [`/hidden${CHAT_PATH}`]: paced(atOnce, hidden),
    [`/revealing${CHAT_PATH}`]: paced(atOnce, revealing),
  });
  t.after(api.close);

  const { page, report: unknown } = await measure(t, [], { paths: [`${api.origin}/hidden${CHAT_PATH}`] });
  assert.deepEqual([unknown.network.connectMs, unknown.network.serverTiming], [null, null]);
  await page.getByRole('button', { name: 'streamgauge' }).click();
  await page.getByText('Timing-Allow-Origin').waitFor();

  const { report } = await ask(page, { paths: [`${api.origin}/revealing${CHAT_PATH}`] });
  assert.equal(report.network.compressed, true);
  assert.equal(typeof report.network.connectMs, 'number');
  assert.match(await page.getByRole('tabpanel').innerText(), /Server-Timing\s+auth 12\sms/);
  assert.equal(await page.getByText('Timing-Allow-Origin').count(), 0);
});
