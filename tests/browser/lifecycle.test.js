// Reports that are flagged or estimated, where the page or the tokenizer cannot give more.
/* global ask, bubble, reports, chat, sleep */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { chatPage, openChat, reportsOf } from '../support/chat-page.js';
import { launchChromium } from '../support/chromium.js';
import { chatEvent, chatWrites, paced, words } from '../support/paced.js';
import { serve } from '../support/server.js';

const CHAT = '/v1/chat/completions';
const TEXT = 'Rivers carry water from the hills to the sea.';
const head = `<script>
  window.chat = (url) => { const answer = bubble(); return ask(url, (text) => (answer.textContent = text)); };
  addEventListener('streamgauge:report', ({ detail }) => {
    if (detail.request.transport === 'fetch') navigator.sendBeacon('/sent', JSON.stringify(detail));
  });
</script>`;

let onSent = () => {};
const nextSent = () => new Promise((resolve) => (onSent = resolve));
const server = await serve({
  '/': chatPage({ head }),
  '/auto': chatPage({ head, attributes: '' }),
  '/elsewhere': '<p>Elsewhere</p>',
  [CHAT]: paced(chatWrites(words(TEXT)), { 'cache-control': 'no-cache' }),
  '/endless': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chatEvent({ content: TEXT })),
  '/sent': async (request, response) => {
    onSent(JSON.parse(Buffer.concat(await request.toArray())));
    response.end();
  },
});
const browser = await launchChromium({ ignoreDefaultArgs: ['--disable-back-forward-cache'] });
after(() => Promise.all([browser.close(), server.close()]));

// A headless tab is never hidden, so the page is told that it is.
const hide = (page) =>
  page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  });

test('in a hidden tab arrival times stand, visible times are null and the report is flagged', async () => {
  const page = await openChat(browser, server.origin);
  await hide(page);
  await page.evaluate((url) => chat(url), CHAT);
  const [{ timing, page: flags }] = await reportsOf(page);
  assert.ok(timing.firstOutputMs >= 100);
  assert.deepEqual([timing.firstVisibleMs, timing.visibleUnavailable, flags.hidden], [null, 'hidden', true]);
  await page.close();
});

test('a tab that is hidden after the first text keeps that time', async () => {
  const page = await openChat(browser, server.origin);
  await page.evaluate(async () => {
    const abort = new AbortController();
    window.stopAnswer = () => abort.abort();
    await new Promise((seen) => {
      streamgauge.observe(() => {}, { onUpdate: (live) => live.firstVisibleMs && seen() });
      ask('/endless', (text) => (bubble().textContent = text), { signal: abort.signal }).catch(() => {});
    });
  });
  await hide(page);
  await page.evaluate(() => window.stopAnswer());
  const [{ timing, page: flags, outcome }] = await reportsOf(page);
  assert.deepEqual([outcome, flags.hidden, timing.firstVisibleMs > 0], ['aborted', true, true]);
  await page.close();
});

test('a page that closes mid-stream reports what is known, with estimated tokens', async () => {
  const page = await openChat(browser, `${server.origin}/auto`);
  await page.evaluate(() => void chat('/endless').catch(() => {}));
  await page.getByText(TEXT).waitFor();
  const sent = nextSent();
  await page.goto(`${server.origin}/elsewhere`);
  const { outcome, page: flags, tokens, timing } = await sent;
  assert.deepEqual([outcome, flags.closed, tokens.source], ['aborted', true, 'estimate']);
  assert.ok(tokens.answer >= 8 && timing.firstOutputMs > 0);
  await page.close();
});

test('a page still enters the back/forward cache, and measures again when it comes back', async () => {
  const page = await openChat(browser, server.origin);
  await page.evaluate((url) => chat(url), CHAT);
  await reportsOf(page);
  // Playwright loses track of a restored page, so the page carries on by itself.
  await page.evaluate((url) => addEventListener('pageshow', ({ persisted }) => persisted && chat(url)), CHAT);
  server.routes['/and-back'] = '<script>onload = () => setTimeout(() => history.back(), 200)</script>';
  await page.goto(`${server.origin}/and-back`, { waitUntil: 'commit' });
  const { outcome, page: flags, timing } = await nextSent();
  assert.deepEqual([outcome, flags.closed, flags.hidden], ['complete', false, false]);
  assert.ok(timing.firstVisibleMs > timing.firstOutputMs);
  await page.close();
});

test('a request made while prerendering is flagged', async () => {
  const page = await openChat(browser, server.origin);
  // Chromium does not prerender under Playwright.
  await page.evaluate(() => Object.defineProperty(document, 'prerendering', { value: true }));
  await hide(page);
  await page.evaluate((url) => chat(url), CHAT);
  const [{ page: flags, timing }] = await reportsOf(page);
  assert.deepEqual([flags.prerendered, timing.visibleLatencyMs], [true, null]);
  await page.close();
});

test('where the tokenizer would cost the user, or cannot be had, tokens are estimated', async () => {
  const phone = {
    userAgent: 'Mozilla/5.0 (Linux; Android 14) Chrome/140.0 Mobile Safari/537.36',
    isMobile: true,
  };
  const saveData = (page) =>
    page.evaluate(() => Object.defineProperty(navigator.connection, 'saveData', { value: true }));
  const unreachable = (page) => page.route('**/tokenizer.wasm', (route) => route.abort());
  for (const [path, context, prepare, downloads] of [
    ['/', {}, null, false],
    ['/auto', phone, null, false],
    ['/auto', {}, saveData, false],
    ['/auto', {}, unreachable, true],
  ]) {
    const page = await openChat(browser, server.origin + path, context);
    const asked = [];
    page.on('request', (request) => asked.push(request.url()));
    await prepare?.(page);
    await page.evaluate((url) => chat(url), CHAT);
    const [{ tokens }] = await reportsOf(page);
    assert.equal(tokens.source, 'estimate');
    assert.ok(tokens.answer >= 9 && tokens.answer <= 13, `${tokens.answer}`);
    assert.equal(
      asked.some((url) => url.includes('tokenizer')),
      downloads,
    );
    assert.equal(page.problems.length, downloads ? 1 : 0);
    await page.close();
  }
});

test('onUpdate comes at most once a frame, and never after the report', async () => {
  const page = await openChat(browser, server.origin);
  const { frames, lives, report } = await page.evaluate(async (url) => {
    const [frames, lives] = [[], []];
    const onUpdate = (live) => {
      frames.push(document.timeline.currentTime);
      lives.push({ ...live, late: reports.length > 0 });
    };
    streamgauge.observe(() => {}, { onUpdate });
    await chat(url);
    while (reports.length === 0) await sleep(20);
    await sleep(100);
    return { frames, lives, report: reports[0] };
  }, CHAT);
  assert.ok(lives.length > 0);
  assert.equal(new Set(frames).size, frames.length);
  assert.ok(lives.every(({ id, late }) => id === report.id && !late));
  await page.close();
});
