// The crate and the script tag measure the same streams in one page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveLeptosChat } from '../../examples/leptos/serve.js';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';

const FRAME_MS = 17;
const TAG = '<script src="/dist/streamgauge.js" data-tokenizer="exact"></script>';

test("the Leptos chat's reports agree with the script tag's", async (t) => {
  const [server, browser] = [await serveLeptosChat(), await launchChromium()];
  t.after(() => Promise.all([server.close(), browser.close()]));
  server.routes['/leptos/'] = server.routes['/leptos/'].replace('<head>', `<head>${TAG}`);
  const page = await browser.newPage();
  await page.goto(`${server.origin}/leptos/`);

  for (const [index, question] of ['Why is the sky blue?', 'And at night?'].entries()) {
    await page.getByLabel('Your question').fill(question);
    const [tags, shown] = await Promise.all([
      page.evaluate(() => new Promise((resolve) => streamgauge.observe(resolve))),
      page.locator('pre').nth(index).textContent(),
      page.getByRole('button', { name: 'Send' }).click(),
    ]);
    const crates = JSON.parse(shown);

    assert.equal(crates.tokens.source, 'o200k_base');
    for (const part of ['outcome', 'request', 'tokens']) assert.deepEqual(crates[part], tags[part], part);
    // Each recorder makes up its own id for the visit.
    assert.deepEqual({ ...crates.page, visit: tags.page.visit }, tags.page);
    for (const time of [
      'firstOutputMs',
      'lastOutputMs',
      'firstVisibleMs',
      'lastVisibleMs',
      'visibleLatencyMs',
    ]) {
      t.diagnostic(`${time}: ${crates.timing[time]} from the crate, ${tags.timing[time]} from the tag`);
      assertNear(crates.timing[time], tags.timing[time], FRAME_MS, time);
    }
    assertNear(crates.speed.tokensPerSecond, tags.speed.tokensPerSecond, 1, 'tokens a second');
    assertNear(crates.screen.updates, tags.screen.updates, 2, 'updates');
    assert.equal(crates.screen.flickers, tags.screen.flickers);
  }
});
