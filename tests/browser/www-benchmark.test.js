import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { chatWrites, paced, words } from '../support/paced.js';
import { CORS, endpoint } from '../support/www-endpoint.js';
import {
  asksBeforeLeaving,
  assertAccessible,
  choice,
  copyLink,
  download,
  dropFile,
  enter,
  fixture,
  press,
  shows,
  stored,
  useDemo,
} from '../support/www.js';

const demo = useDemo();
const card = (page, letter) => page.getByRole('region', { name: `Endpoint ${letter}` });
const figures = (page) => page.getByRole('group', { name: 'Figures for each set' });
const changes = (page) => page.getByRole('group', { name: 'Changes in the medians' });
const finished = (page) => shows(page.locator('.run'), /(Done|Stopped), with (\d+) requests? measured/);

test('a sweep gives a verdict, charts and downloads, and its result loads again', async (t) => {
  // A briefer answer has no rate if a busy machine makes it uneven.
  const link = '#benchmark?output=36&runs=5&warmup=1&levels=1+5&a.rate=50&a.ttft=50&b.rate=100&b.ttft=50&v=1';
  const page = await demo.open(t, link, { url: demo.staticUrl });
  await page.getByRole('button', { name: 'Run benchmark' }).dblclick();
  await shows(page.locator('.run'), /\d+ of 22 requests, 0 failed/);
  assert.deepEqual((await finished(page)).slice(1), ['Done', '20']);
  await shows(changes(page), /B: simulated, 1 at once .*better \+.* B: simulated, 5 at once .*better \+/);
  const text = await page.locator('main').innerText();
  assert.equal(text.match(/are simulated/g).length, 1);
  assert.doesNotMatch(text, /[a-z](Ms|PerSecond)\b/);
  await page.locator('.chart canvas').nth(1).waitFor();
  await assertAccessible(page);

  const json = await download(page, 'Save JSON');
  const [alone, , loaded] = JSON.parse(json).steps.map(({ summary }) => summary);
  assert.ok(loaded.tokensPerSecond.p50 < alone.tokensPerSecond.p50);
  assert.ok(loaded.systemTokensPerSecond > alone.systemTokensPerSecond);
  assert.equal((await download(page, 'Save CSV')).trim().split('\n').length, 21);
  assert.match(await download(page, 'Save Markdown'), /\| A: simulated/);

  const again = await demo.open(t);
  await dropFile(again.locator('main'), 'saved.json', json);
  await figures(again).waitFor();
  assert.equal(await figures(again).innerText(), await figures(page).innerText());
  await again
    .getByRole('button', { name: /^Replay request/ })
    .first()
    .click();
  await shows(again.locator('main'), /Replay a real stream/);
});

test('each key goes to its own endpoint, and no secret reaches a link, a file or storage', async (t) => {
  const good = await endpoint(
    t,
    paced(chatWrites(words('SECRET answer of several more words here'), { firstAtMs: 10 }), CORS),
  );
  const bad = await endpoint(t, (_, response) =>
    response.writeHead(401, CORS).end('{"error":{"message":"SECRET refusal of SECRET-b"}}'),
  );
  const page = await demo.open(t, '#benchmark?runs=2&warmup=0&levels=1&v=1');
  await choice(card(page, 'A'), 'Kind').selectOption('openai');
  await enter(card(page, 'A'), 'Address', `${good.origin}/v1?token=SECRET`);
  await enter(card(page, 'A'), 'Model', `=1+1${'accounts/models/'.repeat(5)}`);
  await enter(card(page, 'A'), 'Extra body fields, which no link holds', '{ "user": "SECRET" }');
  await card(page, 'A').getByLabel('Key', { exact: true }).fill('SECRET-a');
  await choice(card(page, 'B'), 'Kind').selectOption('custom');
  await enter(card(page, 'B'), 'Address', `${bad.origin}/v1/chat/completions`);
  await card(page, 'B').getByLabel('Key', { exact: true }).fill('SECRET-b');
  await enter(card(page, 'B'), 'Header for the key', 'x-key');
  await enter(
    card(page, 'B'),
    'JSON body',
    '{ "q": "{{prompt}}", "system": "SECRET", "n": {{outputTokens}} }',
  );

  await choice(page, 'Prompts').selectOption('file');
  await press(page, 'Run benchmark');
  await shows(page.locator('main'), /Choose a prompts file/);
  await choice(page, 'Prompts').selectOption('1k');
  for (const [name, content] of [
    ['old.txt', 'An earlier prompt'],
    ['old.jsonl', '{"prompt":"An earlier prompt"}\n{"prompt":"Another"}\n'],
    ['old.csv', 'prompt,\nAn earlier prompt,a note'],
  ]) {
    await dropFile(card(page, 'A'), name, content);
    await shows(page.locator('main'), new RegExp(`prompts? from ${name}.*: An earlier prompt`));
  }
  await dropFile(card(page, 'A'), 'cut.json', '{"schema":1,"steps":[');
  await shows(page.locator('#problem'), /cut\.json cannot be opened.*not valid JSON/);
  const picker = page.getByLabel('Prompts file');
  const buffer = Buffer.from('\ufeffNr;Frage\r\n1;"SECRET ""one"""\r\n2;SECRET two\r\n');
  await picker.setInputFiles({ name: 'prompts.csv', mimeType: 'text/csv', buffer });
  await shows(page.locator('main'), /prompts\.csv cannot be used/);
  await press(page, 'Run benchmark');
  assert.deepEqual(
    [await page.locator(':focus').getAttribute('type'), await picker.inputValue()],
    ['file', ''],
  );
  await choice(page, 'Column or field').selectOption('Frage');
  await shows(page.locator('main'), /2 prompts from prompts\.csv, under “Frage”: SECRET "one" SECRET two/);
  await press(page, 'Run benchmark');
  await finished(page);
  await shows(
    page.locator('main'),
    /answered 401: .*SECRET refusal of \[key\].*B: 127\.0\.0\.1:\d+, 2 requests .*key/,
  );

  const keys = ({ requests }) => requests.map(({ headers }) => [headers.authorization, headers['x-key']]);
  assert.deepEqual(keys(good), Array(2).fill(['Bearer SECRET-a', undefined]));
  assert.deepEqual(keys(bad), Array(2).fill([undefined, 'SECRET-b']));
  assert.match(bad.requests[0].body.q, /SECRET "one"$/);
  assert.equal(good.requests[0].body.user, 'SECRET');

  assert.equal(await asksBeforeLeaving(page), true);
  const kept = [await copyLink(page), page.url(), await stored(page)];
  for (const format of ['JSON', 'CSV', 'Markdown']) kept.push(await download(page, `Save ${format}`));
  assert.doesNotMatch(JSON.stringify(kept), /SECRET/);
  assert.equal(await asksBeforeLeaving(page), false);
  await assertAccessible(page);

  await dropFile(page.locator('main'), 'other.json', readFileSync(fixture('benchmark-v1.json'), 'utf8'));
  await shows(figures(page), /A: simulated/);
  assert.doesNotMatch(await page.locator('main').innerText(), /answered 401|Done, with/);
  await choice(page, 'Showing').selectOption('Run 1');
  await shows(page.locator('main'), /answered 401/);
});

test('a hang is told while it lasts, though the server keeps its connection alive', async (t) => {
  const pings = Array.from({ length: 200 }, (_, index) => [300 * index, ': ping\n\n']);
  const { origin } = await endpoint(t, paced(pings, CORS));
  const page = await demo.open(t, `#benchmark?a.api=openai&a.url=${origin}/v1&v=1`);
  await press(page, 'Run benchmark');
  await shows(page.locator('main'), /has sent nothing for \d+ s\. The time-out is 120 s\./);
  await press(page, 'Stop');
  await finished(page);
  assert.doesNotMatch(await page.locator('main').innerText(), /has sent nothing/);
});

test('a bad field stops the run before any request, and Stop keeps what was measured', async (t) => {
  const page = await demo.open(t, '#benchmark?runs=100&warmup=0&a.api=recording&v=1');
  await enter(page, 'Loads to try', '1, 0');
  await press(page, 'Run benchmark');
  await shows(page.locator('main'), /Loads to try must be a whole number from 1 to 256, not 0/);
  assert.equal(await page.locator(':focus').inputValue(), '1, 0');
  assert.deepEqual(
    page.requests.filter((url) => url.includes('/completions')),
    [],
  );

  await enter(page, 'Loads to try', '2');
  await press(page, 'Run benchmark');
  await shows(page.locator('.run'), /[2-9] of 100 requests/);
  await press(page, 'Stop');
  const [, how, measured] = await finished(page);
  assert.equal(how, 'Stopped');
  assert.ok(measured >= 2 && measured < 100);
  await shows(page.locator('main'), /A: Ollama, recorded, 2 at once.*stopped before its end/);
});
