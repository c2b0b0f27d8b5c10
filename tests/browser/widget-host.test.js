// How the widget behaves in someone else's page.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import {
  ANSWER,
  CHAT_PATH,
  ask,
  chatPage,
  openChat,
  pressSend,
  serveFaultyChat,
} from '../support/faulty-chat.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { assertAccessible, badge, button, focused, panelText, tab } from '../support/widget.js';

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; " +
  "require-trusted-types-for 'script'; trusted-types streamgauge";
const TAG = '<script src="/dist/streamgauge.js" data-widget></script>';
const MODULE = '<script type="module" src="/dist/widget.js"></script>';

let browser, server;
before(async () => {
  browser = await launchChromium();
  server = await serveFaultyChat({
    [CHAT_PATH]: paced(chatWrites(words(ANSWER), { gapMs: 3 })),
    [`/long${CHAT_PATH}`]: paced(chatWrites(words(ANSWER), { firstAtMs: 600, gapMs: 10 })),
    '/plain': chatPage('<script src="/dist/streamgauge.js"></script>'),
    '/strict': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': POLICY })
        .end(chatPage()),
    '/styled': chatPage(`${TAG}<style>
      body { display: grid; gap: 40px; transform: scale(1); overflow: hidden; direction: rtl; font: 30px serif }
      body > * { display: block; padding: 30px; letter-spacing: 5px }</style>`),
    '/composer': chatPage(
      TAG,
      `<p style="margin: 8px">${'Read <a href="#">this link</a> first. '.repeat(300)}</p>
      <div style="position: fixed; inset: auto 0 0; display: flex; padding: 20px">
        <textarea style="flex: 1; height: 40px"></textarea>
        <button disabled style="pointer-events: none; width: 80px">Ask</button></div>`,
    ),
    '/top-left': chatPage(TAG.replace('data-widget', 'data-widget="top-left"')),
    '/module': chatPage(
      MODULE + MODULE.replace('.js', '.js?again'),
      '<streamgauge-widget inline></streamgauge-widget>',
    ),
  });
});
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, path = '/', options) {
  const page = await openChat(browser, server.origin + path, options);
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  return page;
}

const downloads = (page) =>
  page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .join(' '),
  );

test('it can be imported where there is no DOM', async () => {
  const { fetch } = globalThis;
  await import('../../dist/widget.js');
  assert.equal(globalThis.fetch, fetch);
});

test('it is downloaded only when asked for, and so are the statistics and the simulator', async (t) => {
  const plain = await open(t, '/plain');
  await ask(plain);
  assert.doesNotMatch(await downloads(plain), /widget/);
  const page = await open(t);
  await ask(page);
  await badge(page).click();
  assert.match(await downloads(page), /widget\.js/);
  assert.doesNotMatch(await downloads(page), /stats|sim/);
});

test('as a module, loaded twice and inline, it measures only while it is in the page', async (t) => {
  const page = await open(t, '/module');
  await pressSend(page);
  await button(page, 'Copy report').waitFor();
  await assertAccessible(page, 'the inline panel');
  assert.equal(
    (await page.locator('.panel').boundingBox()).width,
    (await page.locator('main').boundingBox()).width,
  );

  const widget = await page.locator('streamgauge-widget').elementHandle();
  await widget.evaluate((widget) => widget.remove());
  await pressSend(page);
  await widget.evaluate((widget) => document.body.append(widget));
  await pressSend(page);
  await page.getByText('#2').waitFor();
  await tab(page, 'History').click();
  assert.equal(await page.locator('.row').count(), 2);
});

test('every view works under a strict policy and Trusted Types', async (t) => {
  const page = await open(t, '/strict');
  await ask(page);
  await badge(page).click();
  assert.equal((await page.locator('.panel').boundingBox()).width, 400);
  assert.ok((await page.locator('[data-phase=streaming] span').boundingBox()).width > 20);
  await tab(page, 'History').click();
  await page.getByRole('table').waitFor();
  await tab(page, 'Simulate').click();
  await page.getByRole('radio', { name: /^Moderate/ }).check();
  await page.getByText('The next answers are slowed').waitFor();
  assert.deepEqual(await page.evaluate(() => window.violations), []);
});

test('the page’s styles do not reach it, and it takes no room in the page', async (t) => {
  const page = await open(t, '/styled');
  const { width, height } = page.viewportSize();
  assert.deepEqual(await badge(page).boundingBox(), {
    x: width - 16,
    y: height - height * 0.3 - 148,
    width: 16,
    height: 148,
  });
  const bodyHeight = () => page.evaluate(() => document.body.offsetHeight);
  const withWidget = await bodyHeight();
  await page.locator('streamgauge-widget').evaluate((widget) => widget.remove());
  assert.equal(await bodyHeight(), withWidget);
});

test('it shifts no layout and takes no focus, closed or open', async (t) => {
  const page = await open(t);
  await badge(page).waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.localName), 'body');
  await ask(page, { paths: [`/long${CHAT_PATH}`] });
  await page.getByLabel('Message').focus();
  await badge(page).click();
  assert.equal(await focused(page), 'Message');
  for (const name of ['Request', 'History']) {
    await tab(page, name).click();
    await ask(page, { paths: [`/long${CHAT_PATH}`] });
    assert.equal(await focused(page), 'Send');
  }
  await page.getByText('3 requests').first().waitFor();
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer
      .takeRecords()
      .filter((shift) => !shift.hadRecentInput)
      .map((shift) => shift.sources);
  });
  assert.deepEqual(shifts, []);
});

test('it works by keyboard, and its keys do not reach the page', async (t) => {
  const page = await open(t);
  await ask(page);
  await page.evaluate(() => addEventListener('keydown', ({ key }) => (window.keys ??= new Set()).add(key)));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };
  assert.match(await press('Tab'), /^streamgauge/);
  const before = await badge(page).boundingBox();
  await press('ArrowLeft', 'ArrowUp', 'ArrowUp');
  assert.deepEqual(await badge(page).boundingBox(), { ...before, x: 0, y: before.y - 48 });
  assert.equal(await press('Enter'), 'Request');
  assert.equal(await press('ArrowLeft'), 'Simulate');
  assert.equal(await press('ArrowRight', 'ArrowRight'), 'History');
  assert.match(await press('Tab', 'Tab'), /^#1/);
  await press('Enter');
  assert.match(await panelText(page), /Where the time went/);
  assert.equal(await press('Tab'), 'Copy report');
  assert.match(await press('Escape'), /^streamgauge/);
  assert.equal(await press('Space', 'Shift+Tab'), 'Close');
  assert.equal(await press('Enter'), 'Send');
  assert.equal(await page.locator('.frame').isVisible(), false);
  assert.deepEqual(await page.evaluate(() => [...window.keys]), ['Tab']);
});

test('the badge stays in a phone’s margin as the page scrolls, and the panel opens clear of the message box', async (t) => {
  const page = await open(t, '/composer', { viewport: { width: 360, height: 640 } });
  const atRest = await badge(page).boundingBox();
  const [text, composer] = await Promise.all(
    ['body > p', 'textarea'].map((selector) => page.locator(selector).boundingBox()),
  );
  assert.ok(atRest.x >= text.x + text.width && atRest.y + atRest.height < composer.y, JSON.stringify(atRest));
  await ask(page);
  await page.evaluate(() => scrollBy(0, 333));
  assert.deepEqual(await badge(page).boundingBox(), atRest);
  const beside = { x: atRest.x - 60, y: atRest.y + atRest.height / 2 };
  const hit = await page.evaluate(({ x, y }) => document.elementFromPoint(x, y).localName, beside);
  assert.match(hit, /^(p|a)$/);

  await badge(page).click();
  const panel = await page.locator('.panel').boundingBox();
  assertNear(composer.y - panel.y - panel.height, 16, 1, 'the gap above the message box');

  await page.goto(`${server.origin}/top-left`);
  assert.deepEqual(await badge(page).boundingBox(), { ...atRest, x: 0, y: 640 * 0.3 });
});

test('it can be dragged or sent to a corner, remembers that, and never leaves the viewport', async (t) => {
  const page = await open(t);
  async function drag({ x, y }, toX, toY) {
    await page.mouse.move(x + 8, y + 20);
    await page.mouse.down();
    await page.mouse.move(toX + 8, toY + 20, { steps: 4 });
    await page.mouse.up();
  }
  const from = await badge(page).boundingBox();
  await drag(from, 300, 100);
  await page.reload();
  assert.deepEqual(await badge(page).boundingBox(), { ...from, x: 0, y: 100 });

  await badge(page).click();
  await drag(await page.locator('.panel').boundingBox(), 300, 20);
  assertNear((await page.locator('.panel').boundingBox()).x, 300, 1, 'the panel');
  await page.setViewportSize({ width: 500, height: 400 });
  const { x, y, width, height } = await page.locator('.panel').boundingBox();
  assert.ok(x >= 0 && y >= 0 && x + width <= 500 && y + height <= 400, `it is at ${x}, ${y}`);
  await button(page, 'Move to the next corner').click();
  await button(page, 'Minimize').click();
  assert.deepEqual(await badge(page).boundingBox(), { ...from, x: 0, y: 120 });
  await page.reload();
  assert.deepEqual(await badge(page).boundingBox(), { ...from, x: 0, y: 120 });
});

test('a click in the widget does not begin a turn', async (t) => {
  const page = await open(t);
  await badge(page).click();
  await page.evaluate(
    (path) => fetch(path, { method: 'POST' }).then((response) => response.text()),
    CHAT_PATH,
  );
  await page.waitForFunction(() => window.reports.length === 1);
  assert.equal(await page.evaluate(() => window.reports[0].timing.userActionMs), null);
});
