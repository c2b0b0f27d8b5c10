// `streamgauge/playwright` on pages that go wrong. tests/packaging runs it under @playwright/test.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { measure, missedBudgets } from '../../dist/playwright.js';
import { launchChromium } from '../support/chromium.js';
import { chatPage, startServe } from '../support/cli.js';
import { serve } from '../support/server.js';

const [model, site, browser] = await Promise.all([
  startServe('--ttft', 100, '--rate', 100, '--tokens', 30),
  serve(),
  launchChromium(),
]);
after(() => Promise.all([model.close(), site.close(), browser.close()]));

/** Opens a page whose box runs `onEnter`, and sends a question. */
async function send(t, onEnter, options, modelUrl = model.url) {
  const path = `/${Object.keys(site.routes).length}`;
  site.routes[path] = chatPage(modelUrl, `<input onkeydown="if (event.key === 'Enter') { ${onEnter} }">`);
  const page = await browser.newPage();
  t.after(() => page.close());
  const gauge = await measure(page, options);
  await page.goto(site.origin + path);
  await page.fill('input', 'Why is the sky blue?');
  await page.press('input', 'Enter', { noWaitAfter: true });
  return { page, gauge };
}

test('each Send gives its reply, under a policy that allows no wasm and that stays in force', async (t) => {
  const policy = `default-src 'none'; script-src 'unsafe-inline'; connect-src ${model.url}; require-trusted-types-for 'script'`;
  site.routes['/strict'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
      .end(
        `<script>violations = []; onsecuritypolicyviolation = (event) => violations.push(event.blockedURI)</script>${chatPage(model.url)}`,
      );
  const page = await browser.newPage();
  t.after(() => page.close());
  const gauge = await measure(page, { labels: { suite: 'smoke' } });
  await page.goto(`${site.origin}/strict?delay=400`);
  const replies = [];
  for (const question of ['Why is the sky blue?', 'And the sea?']) {
    await page.fill('input', question);
    await page.press('input', 'Enter');
    replies.push(await gauge.nextReply());
  }
  assert.deepEqual(gauge.reports, replies);
  assert.notEqual(replies[0].turn.id, replies[1].turn.id);
  for (const { timing, tokens, labels } of replies) {
    assert.ok(timing.visibleLatencyMs >= 500);
    assert.deepEqual([tokens.answer, tokens.source, labels], [30, 'o200k_base', { suite: 'smoke' }]);
  }
  assert.deepEqual(await page.evaluate('violations'), []);
  await assert.rejects(
    page.evaluate('WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))'),
    /Content Security/,
  );
  assert.match(
    missedBudgets(gauge.reports, ['timing.visibleLatencyMs<=60s', 'max(timing.visibleLatencyMs)<=100']).join(
      '\n',
    ),
    /^The budget max\(timing\.visibleLatencyMs\) <= 100 was missed: the greatest of 2 replies was .*The page was slow to ask/,
  );
});

test('a reply that failed is handed out, and meets no budget', async (t) => {
  site.routes['/down/v1/chat/completions'] = (_, response) => response.writeHead(503).end('{}');
  const { gauge } = await send(t, 'ask(value)', {}, '/down');
  assert.equal((await gauge.nextReply()).outcome, 'error');
  assert.deepEqual(missedBudgets(gauge.reports, []), [
    'Reply 1 of 1 failed: the reply did not finish: HTTP 503.',
  ]);
});

describe('where no reply comes, the error says what happened', { concurrency: true }, () => {
  const options = { timeoutMs: 3000 };
  site.routes['/login'] = 'Log in';
  site.routes['/never/v1/chat/completions'] = () => {};
  for (const [name, onEnter, cause, more, modelUrl] of [
    ['it navigates', "location = '/login?next=secret'", /the page loaded http:\S+\/login in its place/],
    ['it throws', "throw Error('no model')", /the page made no request.*\n.*The page threw: no model/s],
    [
      'its server never responds',
      'ask(value)',
      /POST http:\S+\/never\S+ was sent, and got no response/,
      {},
      '/never',
    ],
    [
      'its answer is ignored',
      'ask(value)',
      /got responses, but it showed no answer/,
      { ignore: [/completions$/] },
    ],
  ]) {
    test(name, async (t) => {
      const { gauge } = await send(t, onEnter, { ...options, ...more }, modelUrl);
      await assert.rejects(gauge.nextReply(), cause);
    });
  }

  test('it crashes', async (t) => {
    const { page, gauge } = await send(t, '');
    (await page.context().newCDPSession(page)).send('Page.crash').catch(String);
    await assert.rejects(gauge.nextReply(), /the page crashed/);
  });

  test('it had loaded already', async (t) => {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(`${site.origin}/login`);
    await assert.rejects((await measure(page, { timeoutMs: 100 })).nextReply(), /before page\.goto/);
  });
});
