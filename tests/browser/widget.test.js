// What the widget shows.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { formatMs, formatRate } from '../../dist/views.js';
import { launchChromium } from '../support/chromium.js';
import { ANSWER, CHAT_PATH, ask, openChat, pressSend, serveFaultyChat } from '../support/faulty-chat.js';
import { chatEvent, chatWrites, paced, sse, words } from '../support/paced.js';
import { assertAccessible, badge, button, panelText, tab } from '../support/widget.js';

const HTML = '<img src=x onerror=alert(1)>';
const recording = JSON.parse(readFileSync(new URL('../recordings/llamacpp-chat.json', import.meta.url)));
const writes = chatWrites(words(ANSWER), { gapMs: 6 });
const toolCall = {
  tool_calls: [{ index: 0, id: 'a', function: { name: 'search', arguments: '{"q":"rivers"}' } }],
};
const at = (name) => ({ paths: [`/${name}${CHAT_PATH}`] });

let browser, server;
before(async () => {
  browser = await launchChromium();
  server = await serveFaultyChat({
    [CHAT_PATH]: paced(writes),
    [`/real${CHAT_PATH}`]: paced(
      recording.chunks.map(([atMs, bytes]) => [atMs / 4, Buffer.from(bytes, 'base64')]),
    ),
    [`/tool${CHAT_PATH}`]: paced(chatWrites([toolCall], { finish: 'tool_calls' })),
    [`/refused${CHAT_PATH}`]: (request, response) =>
      response
        .writeHead(429, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message: HTML } })),
    [`/hangs${CHAT_PATH}`]: paced([[400, sse({ error: { message: 'Overloaded' } })]]),
    [`/uncounted${CHAT_PATH}`]: paced([
      [0, chatEvent({ content: 'Hello there.' })],
      [20, sse({ choices: [], usage: { prompt_tokens: 0, completion_tokens: 3 } }) + sse('[DONE]')],
    ]),
    [`/html${CHAT_PATH}`]: paced([
      ...writes.slice(0, 20).map(([atMs, bytes]) => [atMs, bytes.replace('test-model', HTML)]),
      [400, sse({ error: { message: HTML, type: HTML } })],
    ]),
  });
});
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, options) {
  const page = await openChat(browser, server.origin, options);
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  return page;
}

/** A route that holds back its last event until it is released. */
function heldStream(stream = writes) {
  const held = { path: `/held${CHAT_PATH}` };
  const released = new Promise((release) => (held.release = release));
  server.routes[held.path] = async (request, response) => {
    const end = response.end.bind(response);
    response.end = () => released.then(() => end(chatEvent({}, 'stop') + sse('[DONE]')));
    await paced(stream.slice(0, -1))(request, response);
  };
  return held;
}

const shownMs = (ms) => formatMs(ms).replace(/\s/, ' ');

test('the badge and the panel show the report’s own figures, beside the provider’s', async (t) => {
  const page = await open(t);
  const { report } = await ask(page, at('real'));
  const visible = shownMs(report.timing.visibleLatencyMs);
  assert.ok((await badge(page).innerText()).replace(/\s+/g, ' ').includes(`${visible} first text`));
  await badge(page).click();
  const text = await panelText(page);
  for (const expected of [
    'smollm2-135m-instruct',
    `First visible text ${visible} ${report.diagnosis.rating}`,
    `First token ${shownMs(report.timing.firstOutputMs)} prompt ${report.tokens.provider.input} tokens`,
    `Speed ${formatRate(report.speed.tokensPerSecond)} ${formatRate(recording.expect.serverTokensPerSecond)}`,
    `max ${shownMs(report.cadence.gapMs.max)}`,
    `${recording.expect.answerTokens} tokens (o200k_base)`,
  ]) {
    assert.ok(text.includes(expected.replace(/\s/g, ' ')), `"${expected}" is not in: ${text}`);
  }
});

test('a freeze is marked between the two lines, with the lag beside the rate', async (t) => {
  const page = await open(t);
  await badge(page).click();
  // The page stops drawing for a while, though text goes on arriving.
  await page.evaluate(() => {
    const answer = document.querySelector('#answer');
    const held = [];
    answer.append = (text) => {
      if (answer.childNodes.length !== 10) return Element.prototype.append.call(answer, text);
      if (held.push(text) === 1) setTimeout(() => Element.prototype.append.call(answer, ...held), 700);
    };
  });
  const { screen } = (await ask(page)).report;
  assert.ok(screen.longestFreezeMs > 600, JSON.stringify(screen));
  const text = await panelText(page);
  assert.ok(text.includes(` Lag ${shownMs(screen.lagMs.p50)} max ${shownMs(screen.lagMs.max)}`), text);
  assert.match(text, /The answer froze on screen .* arrived shown freeze/);
  for (const mark of ['path.arrived', 'path.shown', 'rect.freeze']) {
    assert.ok((await page.locator(`.chart ${mark}`).last().boundingBox()).width > 20, mark);
  }
});

test('a wait that failed is not the page’s, and an uncounted prompt is not 0 tokens', async (t) => {
  const page = await open(t);
  await badge(page).click();
  await ask(page, at('hangs'));
  assert.match(await page.locator('.waterfall .dominant').innerText(), /^Server\s+\d/);
  await ask(page, { ...at('uncounted'), prompt: '' });
  assert.match(await panelText(page), /prompt length unknown/);
});

test('a Send that gave no report clears the figures and says what was seen, until an answer comes', async (t) => {
  const page = await open(t);
  await ask(page);
  server.routes['/save'] = (request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  await page.getByLabel('Message').fill('Hello there');
  await pressSend(page, { paths: ['/save'] });
  await badge(page).filter({ hasText: 'no report' }).waitFor();
  assert.doesNotMatch(await badge(page).innerText(), /\d/);
  await badge(page).click();
  assert.match(await panelText(page), /^The last Send gave no report \S.{40}/);
  assert.doesNotMatch(await panelText(page), /First visible text/);
  await assertAccessible(page, 'the notice');
  await ask(page);
  assert.doesNotMatch(await panelText(page), /gave no report/);
});

test('only a reply takes the badge, a poor wait looks it, and an unknown end is no failure', async (t) => {
  const page = await open(t);
  const { report } = await ask(page);
  /** Gives the widget a report of a later turn, and then what its badge says. */
  async function hear(turn, role, { visibleLatencyMs = null, rating = null, outcome = 'complete' } = {}) {
    const made = {
      ...report,
      id: `${turn} ${role}`,
      startedAt: report.startedAt + turn * 60_000,
      outcome,
      turn: { id: String(turn), index: 0, role },
      timing: { ...report.timing, visibleLatencyMs },
      diagnosis: { ...report.diagnosis, rating },
    };
    await page.locator('streamgauge-widget').evaluate((widget, made) => {
      widget.show(made);
      widget.open = false;
    }, made);
    return (await page.locator('.edge').innerText()).replace(/\s+/g, ' ');
  }
  const colour = () =>
    page
      .locator('.edge b')
      .first()
      .evaluate((wait) => getComputedStyle(wait).color);

  const good = await hear(1, 'reply', { visibleLatencyMs: 150, rating: 'excellent', outcome: 'unknown' });
  assert.match(good, /^150 ms \S+ tok\/s$/);
  const green = await colour();
  assert.equal(await hear(1, 'aside', { outcome: 'error' }), good);
  assert.equal(await hear(2, 'step'), 'no reply');
  const poor = await hear(3, 'reply', { visibleLatencyMs: 12_000, rating: 'poor' });
  assert.match(poor, /^12\S* s poor wait$/);
  assert.notEqual(await colour(), green);
  await assertAccessible(page, 'a poor wait');
  assert.equal(await hear(2, 'reply', { visibleLatencyMs: 900 }), poor);

  await badge(page).click();
  await tab(page, 'History').click();
  assert.match(await panelText(page), /a step.*an aside/);
});

test('live figures are marked as estimates, and give way to the report', async (t) => {
  const page = await open(t);
  const held = heldStream();
  const asked = ask(page, { paths: [held.path] });
  await badge(page)
    .filter({ hasText: /≈\d.*tok\/s live estimate/ })
    .waitFor();
  await assertAccessible(page, 'the live badge');
  await badge(page).click();
  assert.match(await panelText(page), /Live answering .* Speed ≈\d\S* tok\/s estimate/);
  await assertAccessible(page, 'the live panel');
  held.release();
  await asked;
  assert.doesNotMatch(await panelText(page), /≈|Live/);
  assert.match(await page.getByRole('status').innerText(), /^Request complete, first visible text after/);
});

test('a request that turns out not to be a model’s leaves the badge as it was', async (t) => {
  const page = await open(t);
  const asked = new Promise(
    (resolve) => (server.routes['/api/chat'] = (request, response) => resolve(response)),
  );
  const idle = await badge(page).innerText();
  await page.evaluate(() => void fetch('/api/chat', { method: 'POST' }).then((response) => response.json()));
  await badge(page).filter({ hasText: 'waiting' }).waitFor();
  (await asked).writeHead(200, { 'content-type': 'application/json' }).end('{"saved":true}');
  await badge(page).filter({ hasNotText: 'live' }).waitFor({ timeout: 4000 });
  assert.equal(await badge(page).innerText(), idle);
});

test('the history groups requests by turn, with the page’s percentiles and its failures', async (t) => {
  const page = await open(t);
  const first = await ask(page, { paths: [`/tool${CHAT_PATH}`, CHAT_PATH] });
  const second = await ask(page, { beforeMs: 300 });
  await ask(page, at('refused'));
  await badge(page).click();
  assert.match(await panelText(page), /#4 .*HTTP 429/);
  await tab(page, 'History').click();
  const row = page.getByRole('row', { name: 'First visible text' });
  await row.waitFor();
  const latencies = [first, second].map(({ report }) => report.timing.visibleLatencyMs).sort((a, b) => a - b);
  const cells = (await row.getByRole('cell').allInnerTexts()).map((text) => text.replace(/\s/, ' '));
  assert.deepEqual(cells, [...latencies.map(shownMs), '2']);
  assert.match(await panelText(page), /4 requests, 1 failed/);
  const sizes = await page
    .locator('.turn')
    .evaluateAll((turns) => turns.map((turn) => turn.querySelectorAll('button').length));
  assert.deepEqual(sizes, [1, 1, 2]);

  await page.getByRole('button', { name: '1 tool call' }).click();
  assert.match(await panelText(page), /no answer text to show/);
});

test('a side call after the answer does not take its place, while it runs or afterwards', async (t) => {
  const page = await open(t);
  await badge(page).click();
  const held = heldStream(chatWrites([toolCall]));
  const asked = ask(page, { paths: [CHAT_PATH, held.path] });
  await button(page, 'Copy report').waitFor();
  held.release();
  await asked;
  assert.match(await panelText(page), /First visible text \d/);
});

test('the history keeps the last 200 requests', async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    for (let count = 0; count < 205; count++) await streamgauge.start().end();
  });
  await badge(page).click();
  await tab(page, 'History').click();
  await page.getByText('last 200 requests').waitFor();
  assert.equal(await page.locator('.row').count(), 200);
});

test('a model name and an error that hold HTML stay text', async (t) => {
  const page = await open(t);
  await ask(page, at('refused'));
  await ask(page, at('html'));
  await badge(page).click();
  assert.match(await panelText(page), /error in the stream/);
  for (const name of ['Request', 'History']) {
    await tab(page, name).click();
    assert.ok((await panelText(page)).includes(HTML), name);
    assert.equal(await page.locator('img').count(), 0);
  }
});

test('"Copy report" copies the report, or shows it where there is no clipboard', async (t) => {
  const page = await open(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  const { report } = await ask(page);
  await badge(page).click();
  await button(page, 'Copy report').click();
  await button(page, 'Copied').waitFor();
  assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), report);

  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await page.locator('#copy').click();
  assert.deepEqual(JSON.parse(await page.getByLabel('The report as JSON').inputValue()), report);
});

for (const [colorScheme, width] of [
  ['light', 360],
  ['dark', 1200],
]) {
  test(`axe finds no violation, and nothing overflows: ${colorScheme}, ${width} px`, async (t) => {
    const page = await open(t, { colorScheme, viewport: { width, height: 740 } });
    await assertAccessible(page, 'the empty badge');
    await ask(page, at('html'));
    await ask(page, { ...at('real'), beforeMs: 600, renderMs: 600 });
    await assertAccessible(page, 'the badge');
    await badge(page).click();
    const paper = await page.locator('.panel').evaluate((panel) => getComputedStyle(panel).backgroundColor);
    assert.equal(paper === 'rgb(255, 255, 255)', colorScheme === 'light');
    for (const name of ['Request', 'History', 'Simulate']) {
      await tab(page, name).click();
      if (name === 'History') await page.getByRole('table').waitFor();
      await assertAccessible(page, name);
      const { x, width: panelWidth } = await page.locator('.panel').boundingBox();
      assert.ok(x >= 0 && x + panelWidth <= width, `${name} spans ${x} to ${x + panelWidth}`);
      assert.ok(
        await page.getByRole('tabpanel').evaluate((body) => body.scrollWidth <= body.clientWidth),
        name,
      );
    }
  });
}
