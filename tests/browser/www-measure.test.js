import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { formatMs } from '../../dist/views.js';
import { assertNear } from '../support/assertions.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { CORS, endpoint } from '../support/www-endpoint.js';
import {
  asksBeforeLeaving,
  assertAccessible,
  copyLink,
  download,
  enter,
  field,
  goTo,
  press,
  shows,
  stored,
  textOf,
  useDemo,
} from '../support/www.js';

const demo = useDemo();
const lastAnswer = (page) => page.locator('.chat .answer').last();
const lastReport = async (page) => {
  await lastAnswer(page).getByRole('button', { name: 'Save report' }).waitFor();
  return JSON.parse(await download(page, 'Save report', lastAnswer(page)));
};

async function runScenario(page, name) {
  await page.getByRole('group', { name: 'Scenarios' }).getByRole('button', { name }).click();
  return lastReport(page);
}

async function send(page, message) {
  await field(page, 'Message').fill(message);
  await field(page, 'Message').press('Enter');
}

test('the scenarios stream over HTTP, and each report blames the right part', async (t) => {
  const page = await demo.open(t, '#measure');
  const { expect } = JSON.parse(readFileSync(new URL('../recordings/llamacpp-chat.json', import.meta.url)));
  const smooth = await runScenario(page, 'Smooth');
  assert.equal(
    await textOf(lastAnswer(page).locator('.markdown')),
    expect.answer.replace(/\s+/g, ' ').trim(),
  );
  assert.equal(smooth.simulated, false);
  assertNear(smooth.speed.tokensPerSecond, 42, 6, 'the rate');
  assert.ok(smooth.timing.visibleLatencyMs > expect.firstAnswerMs);
  await shows(lastAnswer(page), /First visible text [\d.]+ m?s .*Rate [\d.]+ tok\/s/);

  assert.equal((await runScenario(page, 'Buffering proxy')).diagnosis.delivery, 'buffered');
  assert.equal((await runScenario(page, 'Reasoning model')).diagnosis.dominantPhase, 'reasoning');
  assert.equal((await runScenario(page, 'Slow rendering')).diagnosis.dominantPhase, 'first-render');
  await page.locator('streamgauge-widget').getByText('The first text was slow to appear').waitFor();
  const janky = await runScenario(page, 'Janky page');
  assert.ok(janky.screen.longestFreezeMs >= 700 && janky.screen.flickers === 2, JSON.stringify(janky.screen));
  await shows(lastAnswer(page), /The answer froze on screen.*main thread was busy.*The answer flickered/);
  assert.equal(JSON.parse(await download(page, 'Save 5 reports')).length, 5);
  await assertAccessible(page);

  await press(page.locator('.chat .answer').nth(1), 'Replay');
  await shows(page.locator('main'), /Replay a real stream.*A proxy buffers the stream/);
  await goTo(page, 'Measure');
  await press(lastAnswer(page), 'Replay');
  const seen = page.locator('.view:visible .lane', { hasText: 'As the user saw it' });
  const { timing, screen } = janky;
  const reported = `First visible text ${formatMs(timing.visibleLatencyMs)} .* Lag ${formatMs(Math.round(screen.lagMs.p50))} .* Freeze ${formatMs(screen.longestFreezeMs)} longest of`;
  await shows(seen.locator('[part=figures]'), new RegExp(reported.replaceAll('\u00a0', ' ')));
  await shows(page.locator('.view:visible .lane').last(), /^D With an idle page/);
});

test('without the demo server it says so, and the reports say that they are simulated', async (t) => {
  const page = await demo.open(t, '#measure', { url: demo.staticUrl });
  await shows(page.locator('main'), /There is no demo server here/);
  const report = await runScenario(page, 'Buffering proxy');
  assert.deepEqual([report.simulated, report.diagnosis.delivery], [true, 'buffered']);
});

test('it talks to one’s own endpoint, keeps that conversation, shows markup as text, and leaks no word of it', async (t) => {
  const reply =
    'SECRET **bold** <img src=x onerror=alert(1)> ![pixel](/pixel.png) [link](javascript:void) and then the answer ends in plain words.';
  const { origin, requests } = await endpoint(t, paced(chatWrites(words(reply)), CORS));
  const page = await demo.open(t, '#measure');
  await page.getByRole('button', { name: 'Your endpoint' }).click();
  await send(page, 'SECRET question');
  await shows(page.locator('main'), /Address is needed/);
  assert.equal(await field(page, 'Message').inputValue(), 'SECRET question');

  await enter(page, 'Address', `${origin}/v1?token=SECRET`);
  await page.getByLabel('Key').fill('SECRET-key');
  await press(page, 'Send');
  const report = await lastReport(page);
  const markdown = lastAnswer(page).locator('.markdown');
  assert.equal(
    await textOf(markdown),
    'SECRET bold <img src=x onerror=alert(1)> pixel link and then the answer ends in plain words.',
  );
  assert.deepEqual(
    [await markdown.locator('strong').count(), await markdown.locator('img, a').count()],
    [1, 0],
  );

  await page.getByRole('button', { name: 'Smooth' }).click();
  await page.getByRole('button', { name: 'Your endpoint' }).click();
  await page.getByRole('tab', { name: 'Simulate' }).click();
  await page.getByRole('radio', { name: /^Moderate/ }).check();
  await page.getByText('The next answers are slowed').waitFor();
  await send(page, 'And then?');
  await shows(lastAnswer(page), /slowed by the widget/);
  await lastReport(page);
  const { headers, query, body } = requests[1];
  assert.deepEqual([headers.authorization, query], ['Bearer SECRET-key', '?token=SECRET']);
  assert.deepEqual(
    body.messages.map(({ content }) => content),
    ['SECRET question', reply, 'And then?'],
  );

  const link = await copyLink(page);
  assert.match(link, /url=http/);
  await press(lastAnswer(page), 'Replay');
  await shows(page.locator('main'), /Replay a real stream/);
  const kept = [link, report, await download(page, 'Save trace'), await stored(page)];
  assert.doesNotMatch(JSON.stringify(kept), /SECRET/);
});

test('a key does not follow the address to another origin, typed or linked', async (t) => {
  const reply = paced(chatWrites(['Hello.']), CORS);
  const [first, second] = [await endpoint(t, reply), await endpoint(t, reply)];
  const page = await demo.open(t, `#measure?scenario=endpoint&url=${first.origin}&v=1`);
  await page.getByLabel('Key').fill('first-key');
  await send(page, 'One');
  await lastReport(page);
  await enter(page, 'Address', second.origin);
  await shows(page.locator('main'), /The key was cleared/);
  await send(page, 'Two');
  await lastReport(page);
  assert.deepEqual(
    second.requests.map(({ headers, body }) => [headers.authorization, body.messages.length]),
    [[undefined, 1]],
  );

  await page.getByLabel('Key').fill('second-key');
  await page.evaluate((url) => (location.hash = `#measure?scenario=endpoint&url=${url}&v=1`), first.origin);
  await shows(page.locator('main'), /The key was cleared/);
  assert.equal(await page.getByLabel('Key').inputValue(), '');
  assert.equal(first.requests.length, 1);
});

test('a whole JSON reply is shown as an answer, and a key in the path enters no link and no report', async (t) => {
  const message = { role: 'assistant', content: 'The whole answer came in one piece.' };
  const whole = { object: 'chat.completion', choices: [{ index: 0, message, finish_reason: 'stop' }] };
  const bodies = ['{"status":"ok"}', JSON.stringify(whole, null, 2)];
  const { origin } = await endpoint(t, (_, response) =>
    response.writeHead(200, { ...CORS, 'content-type': 'application/json' }).end(bodies.shift()),
  );
  const page = await demo.open(t, `#measure?scenario=endpoint&url=${origin}&v=1`);
  await send(page, 'Hello');
  await shows(lastAnswer(page), /not in OpenAI’s chat format/);
  await send(page, 'Hello again');
  await shows(
    lastAnswer(page),
    /did not stream The whole answer came in one piece\. First visible text \d.*Save report/,
  );
  assert.equal(await page.getByRole('button', { name: 'Save report' }).count(), 1);
  assert.equal(await asksBeforeLeaving(page), true);
  assert.equal((await lastReport(page)).outcome, 'complete');
  assert.equal(await asksBeforeLeaving(page), false);

  await enter(page, 'Address', `${origin}/sk-SECRET/v1`);
  await send(page, 'Hello');
  const [report, link] = [await lastReport(page), await copyLink(page)];
  assert.doesNotMatch(JSON.stringify([report, link, page.url()]), /SECRET/);
  await page.reload();
  await shows(page.locator('main'), /Type that part in place of \*/);
  assert.equal(await field(page, 'Address').inputValue(), `${origin}/*/v1`);
});

test('a refusal of any shape is explained, the chat agrees with the report on a cut, and Stop closes the connection', async (t) => {
  let respond = (_, response) => response.writeHead(401, CORS).end('{"error":{"message":"No such key"}}');
  const { origin } = await endpoint(t, (...exchange) => respond(...exchange));
  const page = await demo.open(t, `#measure?scenario=endpoint&url=${origin}&v=1`);
  await send(page, 'Hello');
  await shows(lastAnswer(page), /answered 401\. Check the key\. It said: No such key.*HTTP 401/);

  await page.getByLabel('Key').fill('sk-mine');
  for (const [body, said] of [
    ['{"detail":[{"loc":["body"],"msg":"Field required"}]}', 'Field required'],
    ['[{"error":{"code":400,"message":"Key sk-mine has expired"}}]', 'Key [your key] has expired'],
    ['{"fault":7}', '{"fault":7}'],
    ['upstream connect error', 'upstream connect error'],
    ['<html><title>502 Bad Gateway</title><body>nginx</body></html>', '502 Bad Gateway'],
  ]) {
    respond = (_, response) => response.writeHead(502, CORS).end(body);
    await send(page, 'Hello');
    await lastReport(page);
    const problem = await textOf(lastAnswer(page).locator('.field-error'));
    assert.equal(problem, `The endpoint answered 502. It said: ${said}.`);
  }

  const whole = chatWrites(['One', ' two.'], { firstAtMs: 0 });
  for (const [writes, breaks, outcome, problem] of [
    [whole.slice(0, -1), false, 'truncated', /cut short: the stream closed/],
    [whole.slice(0, -1), true, 'truncated', /cut short: the connection broke/],
    [whole, true, 'complete', /^$/],
    [
      [...whole.slice(0, -1), [50, 'event: error\ndata: {"detail":"Out of memory"}\n\n']],
      false,
      'error',
      /It said: Out of memory/,
    ],
  ]) {
    respond = (request, response) => {
      if (breaks) response.end = () => setTimeout(() => response.destroy(), 100);
      return paced(writes, CORS)(request, response);
    };
    await send(page, 'Hello');
    assert.equal((await lastReport(page)).outcome, outcome);
    await page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'hidden' });
    await shows(lastAnswer(page).locator('.field-error'), problem);
  }

  respond = paced(chatWrites(['Hello.']));
  await send(page, 'Hello');
  await shows(lastAnswer(page), /answered before, but now it has dropped the connection.*CORS/);

  const closed = new Promise((resolve) => {
    respond = (request, response) => {
      response.on('close', () => resolve(response.writableEnded));
      return paced(chatWrites(Array(2000).fill(' more')), CORS)(request, response);
    };
  });
  await send(page, 'Go on');
  await shows(lastAnswer(page), /more more/);
  await press(page, 'Stop');
  assert.equal(await closed, false);
  assert.equal((await lastReport(page)).outcome, 'aborted');
});
