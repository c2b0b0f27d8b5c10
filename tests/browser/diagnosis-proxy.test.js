// One upstream through a real nginx: the verdict must name the proxy, the page or nobody. The cures are those
// that docs/diagnosis.md gives.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { locate } from '../../scripts/browsers.js';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { ANSWER, CHAT_PATH, ask, openChat, serveFaultyChat } from '../support/faulty-chat.js';
import { startNginx } from '../support/nginx.js';
import { chatWrites, paced, words } from '../support/paced.js';

const GZIP = 'gzip on; gzip_types text/event-stream;';
const writes = chatWrites(words(`${ANSWER} ${ANSWER}`).slice(0, 90), { gapMs: 30 });
const codes = (report) => report.diagnosis.findings.map(({ code }) => code);

describe('through nginx', { skip: !locate('nginx') && 'nginx is not installed' }, () => {
  let browser, upstream;
  before(async () => {
    browser = await launchChromium();
    upstream = await serveFaultyChat({
      [CHAT_PATH]: paced(writes),
      [`/unbuffered${CHAT_PATH}`]: paced(writes, { 'x-accel-buffering': 'no' }),
    });
  });
  after(() => Promise.all([browser.close(), upstream.close()]));

  async function through(t, directives, plan) {
    const nginx = await startNginx(upstream.origin, directives);
    t.after(nginx.close);
    const page = await openChat(browser, nginx.origin);
    t.after(() => page.close());
    const { report } = await ask(page, plan);
    t.diagnostic(JSON.stringify([report.speed.tokensPerSecond, report.diagnosis.findings]));
    return { page, report };
  }

  test('gzip is buffered, and the widget blames compression', async (t) => {
    const { page, report } = await through(t, GZIP);
    assert.equal(report.diagnosis.delivery, 'buffered');
    assert.ok(codes(report).includes('proxy-compression'), codes(report).join());
    assert.equal(report.speed.tokensPerSecond, null);
    await page.getByRole('button', { name: 'streamgauge' }).click();
    assert.match(await page.locator('[data-finding=proxy-compression]').innerText(), /uncompressed/);
  });

  test('buffering off is smooth, at the upstream’s rate', async (t) => {
    const { report } = await through(t, 'proxy_buffering off;');
    assert.equal(report.diagnosis.delivery, 'smooth');
    assert.deepEqual(
      codes(report).filter((code) => code.startsWith('proxy')),
      [],
    );
    const sent = report.tokens.output / ((writes.at(-2)[0] - writes[1][0]) / 1000);
    assertNear(report.speed.tokensPerSecond, sent, sent / 4, 'rate');
  });

  test('buffering off with a page that blocks 200 ms at a time is main-thread, and names the script', async (t) => {
    const { report } = await through(t, 'proxy_buffering off;', { blockMs: 200 });
    assert.equal(report.diagnosis.delivery, 'main-thread');
    assert.deepEqual(
      codes(report).filter((code) => code.startsWith('proxy')),
      [],
    );
    const { evidence } = report.diagnosis.findings.find(({ code }) => code === 'busy-main-thread');
    assert.ok(evidence.longestBlockMs >= 150, `the longest block is ${evidence.longestBlockMs} ms`);
    assert.match(evidence.script, /\/chat\.js$/);
    assert.equal(evidence.function, 'hogMainThread');
  });

  test('default buffering is blamed on the proxy', async (t) => {
    const { report } = await through(t, 'proxy_http_version 1.0;');
    assert.equal(report.diagnosis.delivery, 'buffered');
    assert.ok(codes(report).includes('proxy-buffering'), codes(report).join());
  });

  test('X-Accel-Buffering: no cures it, even with gzip on', async (t) => {
    const { report } = await through(t, GZIP, { paths: [`/unbuffered${CHAT_PATH}`] });
    assert.equal(report.diagnosis.delivery, 'smooth');
  });
});
