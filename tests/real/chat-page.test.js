// The script in llama.cpp's own chat page, which knows nothing of it.
/* global reports */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { get_encoding } from 'tiktoken';
import { assertNear } from '../support/assertions.js';
import { reportsOf } from '../support/chat-page.js';
import { launchChromium } from '../support/chromium.js';
import { serve } from '../support/server.js';
import { startRealServer } from './server.js';

const PROMPT = 'Explain in one long paragraph why the sky is blue.';
const ANSWER = '[aria-label="Assistant message with actions"] .markdown-block';

async function chat(browser, origin, scriptUrl) {
  const page = await browser.newPage();
  await page.goto(origin);
  await page.fill('textarea', PROMPT);
  if (scriptUrl) {
    // The page is cross-origin isolated, so a script from elsewhere must come by CORS.
    await page.evaluate(async (src) => {
      const script = Object.assign(document.createElement('script'), { src, crossOrigin: '' });
      await new Promise((onload) => document.head.append(Object.assign(script, { onload })));
      await streamgauge.start({ tokenizer: 'estimate' }).end();
      window.reports = [];
      addEventListener('streamgauge:report', ({ detail }) => reports.push(detail));
    }, scriptUrl);
  }
  const answered = new Promise((resolve) => {
    const note = (request) => request.url().includes('/chat/completions') && resolve();
    // Chromium counts a stream that the page stops reading at its last event as failed.
    page.on('requestfinished', note).on('requestfailed', note);
  });
  await page.press('textarea', 'Enter');
  await answered;
  const [report] = scriptUrl ? await reportsOf(page) : [];
  await page.waitForTimeout(1500);
  const shown = await page.locator(ANSWER).allInnerTexts();
  await page.close();
  return { report, shown: shown.join('\n\n') };
}

test('measures a real model in a page that knows nothing of us', async (t) => {
  // Greedy and uncached, so that both runs get one answer. One thread leaves the other core to the browser.
  const model = await startRealServer(['--threads', '1', '--temp', '0', '--no-cache-prompt', '-n', '200']);
  t.after(model.close);
  const files = await serve();
  t.after(files.close);
  const browser = await launchChromium();
  t.after(() => browser.close());

  const without = await chat(browser, model.origin);
  const { report, shown } = await chat(browser, model.origin, `${files.origin}/dist/streamgauge.js`);
  console.log(JSON.stringify({ ...report, trace: undefined }));

  assert.ok(shown.length > 100);
  assert.equal(shown, without.shown);
  const { timing, tokens, speed, server } = report;
  assert.equal(report.outcome, 'complete');
  assert.ok(timing.userActionMs < 0);
  assert.ok(timing.firstVisibleMs >= timing.firstAnswerMs);
  assert.ok(timing.lastVisibleMs > timing.firstVisibleMs);
  assert.equal(tokens.source, 'o200k_base');
  assertNear(
    tokens.answer,
    get_encoding('o200k_base').encode_ordinary(shown).length,
    0.05 * tokens.answer,
    'tokens',
  );

  const inModelTokens = (speed.tokensPerSecond * tokens.provider.output) / tokens.output;
  console.log(
    `In the model's tokens: ${inModelTokens.toFixed(2)} a second; by the server: ${server.tokensPerSecond.toFixed(2)}.`,
  );
  assertNear(inModelTokens, server.tokensPerSecond, 0.05 * server.tokensPerSecond, 'the rate');
});
