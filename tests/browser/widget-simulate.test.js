// The widget slows the host page's own answers.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { get_encoding as getEncoding } from 'tiktoken';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { ANSWER, CHAT_PATH, ask, chatPage, openChat, serveFaultyChat } from '../support/faulty-chat.js';
import { chatWrites, paced, sse, words } from '../support/paced.js';
import { badge, button, panelText, tab } from '../support/widget.js';

const quick = chatWrites(words(ANSWER), { firstAtMs: 0, gapMs: 2 });
const stalling = quick.map(([atMs, bytes], index) => [500 + atMs * 2 + (index > 30 ? 700 : 0), bytes]);

/** The answer in an app's own format, six words at a time. */
const ownWrites = (frame) =>
  ANSWER.match(/(\s*\S+){1,6}/g).map((t, index) => [10 + index * 10, frame({ t })]);
const jsonLine = (value) => `${JSON.stringify(value)}\n`;

/** Runs in the page: it asks as `window.plan` says, and notes when it drew each piece. */
function ownChat() {
  window.reports = [];
  addEventListener('streamgauge:report', ({ detail }) => window.reports.push(detail));
  document.querySelector('button').addEventListener('click', async () => {
    const [{ path, method, stopAfter }, input] = [window.plan, document.querySelector('input')];
    const [question, stop, drawnAt] = [input.value, new AbortController(), (window.drawnAt = [])];
    const add = (textContent) =>
      document.querySelector('main').appendChild(Object.assign(document.createElement('p'), { textContent }));
    input.value = '';
    add(question);
    const [answer, sentAt] = [add(''), performance.now()];
    const body = method === 'POST' ? JSON.stringify({ question }) : undefined;
    const response = await fetch(path, { method, body, signal: stop.signal });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const [event] of text.matchAll(/{.*}/g)) {
        answer.append(JSON.parse(event).t);
        if (drawnAt.push(performance.now() - sentAt) === stopAfter) return stop.abort();
      }
    }
  });
}

let browser, server;
before(async () => {
  browser = await launchChromium();
  server = await serveFaultyChat({
    [CHAT_PATH]: paced(quick),
    '/threads/7f3a/chat': paced(quick),
    [`/stalling${CHAT_PATH}`]: paced(stalling),
    '/own': chatPage().replace('<script src="/chat.js">', `<script>(${ownChat})()`),
    '/ask': paced(ownWrites(sse)),
    '/lines': paced(ownWrites(jsonLine), { 'content-type': 'application/json' }),
    '/stream/7f3a': paced(ownWrites(sse)),
    '/settings': (request, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end('{}'),
  });
});
after(() => Promise.all([browser.close(), server.close()]));

async function openSimulate(t, path = '/') {
  const page = await openChat(browser, server.origin + path);
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  await badge(page).click();
  await tab(page, 'Simulate').click();
  return page;
}

const slowed = (page) => page.getByText('The next answers are slowed').waitFor();

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

test('a chosen speed slows the next answer on any route, and everything says that it is simulated', async (t) => {
  const page = await openSimulate(t);
  assert.match(await panelText(page), /XMLHttpRequest, EventSource or WebSocket are not/);
  await type(page, 'First token (ms)', '600');
  await type(page, 'Tokens a second', '80,5');
  await slowed(page);
  const { report } = await ask(page, { paths: ['/threads/7f3a/chat'] });
  t.diagnostic(`${report.timing.firstOutputMs} ms, then ${report.speed.tokensPerSecond} tokens a second`);
  assert.equal(report.simulated, true);
  assert.ok(report.timing.firstOutputMs >= 595, 'first token');
  assertNear(report.speed.tokensPerSecond, 80.5, 20, 'rate');
  assert.equal(await page.locator('#answer').innerText(), ANSWER);
  assert.equal(
    await page.evaluate(async () => (await fetch('/settings')).headers.has('streamgauge-simulated')),
    false,
  );
  await tab(page, 'Request').click();
  assert.match(await panelText(page), /simulated/);
  await button(page, 'Minimize').click();
  assert.match(await badge(page).innerText(), /simulated/);

  await badge(page).click();
  await tab(page, 'Simulate').click();
  await page.evaluate((path) => {
    const request = new XMLHttpRequest();
    request.open('POST', path);
    request.send('{}');
  }, CHAT_PATH);
  await page.getByText('The last answer was not slowed. It came by XMLHttpRequest').waitFor();
  await page.getByRole('radio', { name: 'Off' }).check();
  assert.equal((await ask(page)).report.simulated, false);
});

test('an app’s own format is slowed by its tokens however it is fetched, and is reported as simulated', async (t) => {
  const page = await openSimulate(t, '/own');
  await type(page, 'First token (ms)', '300');
  await type(page, 'Tokens a second', '80');
  await slowed(page);
  const tokens = getEncoding('o200k_base').encode_ordinary(ANSWER).length;
  async function askOwn(plan) {
    await page.evaluate((plan) => void Object.assign(window, { plan, reports: [] }), plan);
    await page.getByLabel('Message').fill('How do rivers reach the sea?');
    await button(page, 'Send').click();
    await page.waitForFunction(() => window.reports.length > 0, null, { polling: 100 });
    const [report, drawnAt] = await page.evaluate(() => [window.reports[0], window.drawnAt]);
    assert.equal(report.simulated, true, JSON.stringify(plan));
    return { report, drawnAt };
  }

  for (const [method, path] of [
    ['POST', '/ask'],
    ['POST', '/lines'],
    ['GET', '/stream/7f3a'],
  ]) {
    const { report, drawnAt } = await askOwn({ method, path });
    assert.equal(report.tokens.answer, tokens, path);
    // A busy machine can make a piece late, but never early. Six words are six tokens at least.
    const early = drawnAt.filter((atMs, index) => atMs < 295 + (index * 5 * 1000) / 80);
    assert.deepEqual(early, [], `${path}: ${drawnAt}`);
  }
  assert.equal((await askOwn({ method: 'POST', path: '/ask', stopAfter: 4 })).report.outcome, 'aborted');

  await page.getByRole('radio', { name: /^Buffered/ }).check();
  await slowed(page);
  const { report, drawnAt } = await askOwn({ method: 'POST', path: '/ask' });
  assert.equal(report.tokens.answer, tokens);
  assert.ok(drawnAt[0] > 1500, `the first text came after ${drawnAt[0]} ms`);
});

test('a past request’s start and stall are played into the next answer', async (t) => {
  const page = await openSimulate(t);
  const past = page.getByRole('radio', { name: 'A past request' });
  assert.equal(await past.isDisabled(), true);
  const { report: original } = await ask(page, { paths: [`/stalling${CHAT_PATH}`] });
  await past.check();
  await slowed(page);
  const { report } = await ask(page);
  assert.equal(report.simulated, true);
  assertNear(report.timing.firstOutputMs, original.timing.firstOutputMs, 250, 'first token');
  assertNear(report.cadence.gapMs.max, original.cadence.gapMs.max, 250, 'the stall');
});

test('a bad number is refused by its field’s name, what was typed stays, and Close ends a simulation', async (t) => {
  const page = await openSimulate(t);
  await type(page, 'Tokens a second', '0');
  await page.getByText(/Tokens a second must be .* Answers are not slowed/).waitFor();
  assert.equal((await ask(page)).report.simulated, false);
  assert.equal(await page.getByLabel('Tokens a second').inputValue(), '0');
  assert.equal(await page.getByLabel('Tokens a second').getAttribute('aria-invalid'), 'true');

  await page.getByRole('radio', { name: /^Slow/ }).check();
  await slowed(page);
  await button(page, 'Close').click();
  assert.equal((await ask(page)).report.simulated, false);
});

test('a simulator that does not load is said so, and the page goes on', async (t) => {
  const page = await openSimulate(t);
  await page.route('**/sim.wasm', (route) => route.abort());
  await page.getByRole('radio', { name: /^Slow/ }).check();
  await page.getByText('The simulator did not load').waitFor();
  assert.equal((await ask(page)).report.simulated, false);
});
