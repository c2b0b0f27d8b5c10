// Replay, and the files and links that the page opens.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  assertAccessible,
  choice,
  copyLink,
  download,
  dropFile,
  fixture,
  openFile,
  press,
  shows,
  textOf,
  useDemo,
} from '../support/www.js';

const demo = useDemo();
const read = (name) => readFileSync(fixture(name), 'utf8');
const figures = (page, index) => page.locator('.view:visible [part=figures]').nth(index);
const savedReport = JSON.parse(read('report-v1.json'));
const lane = (page, index) => page.locator('.view:visible .lane').nth(index);
const header = (page, index) => lane(page, index).locator('[part=header]');

test('Replay puts a real buffered stream beside its ideal and a what-if', async (t) => {
  const page = await demo.open(t, '#replay', { url: demo.staticUrl });
  await shows(figures(page, 0), /First visible text 1\.26 s Total time 3\.26 s/);
  await shows(figures(page, 1), /First visible text 1\.26 s Total time 3\.26 s/);
  await shows(figures(page, 2), /First visible text \d+ ms/);
  await choice(page, 'What if').selectOption('Half the TTFT');
  await shows(figures(page, 2), /First visible text 630 ms Total time 2\.63 s/);
  await choice(page, 'What if').selectOption('Twice the rate');
  await shows(figures(page, 2), /Total time 2\.26 s/);
  await shows(page.locator('main'), /A proxy buffers the stream/);
  await page.getByRole('slider', { name: 'Time', exact: true }).fill('600');
  await assertAccessible(page);
});

test('a what-if that changes nothing says why, and no file replaces another', async (t) => {
  const page = await demo.open(t, '#replay?example=nginx-gzip&whatif=double-rate&v=1');
  await shows(lane(page, 2), /Twice the rate No change: all the text came in one burst/);
  await choice(page, 'What if').selectOption('No buffering');
  await shows(lane(page, 2), /No buffering an estimate of the best case.* between \d+ ms and 4\.26 s/);

  const chunks = Array.from({ length: 50 }, (_, index) => [100 + 10 * index, 'answer', 1, 1]);
  const slowPage = {
    schema: 1,
    chunks,
    painted: [
      [110, 1],
      [1400, 50],
    ],
    outcome: 'aborted',
  };
  for (const trace of [savedReport.trace, slowPage, slowPage])
    await openFile(page, 'trace.json', JSON.stringify(trace));
  await shows(lane(page, 3), /No change: nothing held this stream back/);
  const names = await choice(page, 'Measured stream').locator('option').allTextContents();
  assert.deepEqual(names.slice(4), ['trace.json', 'trace.json (2)']);
  await shows(lane(page, 1), /As the user saw it/);
  await shows(lane(page, 1).locator('[part=figures]'), /Total time 1\.40 s.*Freeze 1\.29 s/);
  await shows(lane(page, 0).locator('[part=figures]'), /Total time 590 ms.*Freeze 0 ms/);
  await shows(header(page, 0), /Stopped/);
});

test('a simulated stream says so in a link and a saved trace, and a link keeps the diagnosis', async (t) => {
  const page = await demo.open(t, '#replay');
  const labels = { user: 'MARKER' };
  const step = {
    turn: { id: 'MARKER', index: 0, role: 'step' },
    outcome: 'unknown',
    timing: { ...savedReport.timing, visibleUnavailable: null },
    trace: { ...savedReport.trace, outcome: 'unknown' },
  };
  await openFile(page, 'report.json', JSON.stringify({ ...savedReport, ...step, simulated: true, labels }));
  await shows(lane(page, 0), /Simulated/);
  await shows(header(page, 0), /Done/);
  const about = page.locator('.panel', { hasText: 'What was measured' });
  const [diagnosis] = await shows(about, /.*a step before the reply.*148 tokens out.*/);
  await copyLink(page);
  await page.reload();
  await shows(lane(page, 0), /Simulated/);
  assert.equal(await textOf(about), diagnosis);
  assert.doesNotMatch(await download(page, 'Save report'), /MARKER/);

  await openFile(page, 'trace.json', await download(page, 'Save trace'));
  await shows(about, /was simulated.*This is a trace alone/);
  await shows(lane(page, 0), /Simulated/);
});

test('a report and a trace are saved and load again, by picker, by drop and by link', async (t) => {
  const page = await demo.open(t, '#replay?example=llamacpp-chat&v=1');
  const before = await textOf(figures(page, 0));
  const [report, trace] = [await download(page, 'Save report'), await download(page, 'Save trace')];

  const other = await demo.open(t, '#plan');
  const asWindowsSavesIt = `\ufeff${JSON.stringify(JSON.parse(report), null, '\t').replaceAll('\n', '\r\n')}`;
  await openFile(other, 'report.json', asWindowsSavesIt);
  await shows(other.locator('#status'), /Opened report\.json/);
  assert.deepEqual(JSON.parse(await download(other, 'Save report')), JSON.parse(report));

  await dropFile(other.locator('main'), 'trace.txt', trace);
  await shows(other.locator('main'), /This is a trace alone/);
  assert.equal(await textOf(figures(other, 0)), before);

  const linked = await demo.open(t, await copyLink(other));
  assert.deepEqual(JSON.parse(await download(linked, 'Save trace')), JSON.parse(trace));
});

test('a recording is analyzed, and its text goes no further', async (t) => {
  const page = await demo.open(t);
  await openFile(
    page,
    'recording.json',
    readFileSync(new URL('../recordings/ollama-chat.json', import.meta.url)),
  );
  await shows(page.locator('main'), /First token 196 ms/);
  assert.doesNotMatch(await download(page, 'Save report'), /bicycle/);
});

test('a file that cannot be opened says why, and the page stays as it was', async (t) => {
  const page = await demo.open(t, '#replay?example=nginx-gzip&v=1');
  const before = await copyLink(page);
  for (const [name, content, message] of [
    [
      'newer.json',
      JSON.stringify({ ...savedReport, schema: 2 }),
      /newer\.json cannot be opened.*has schema 2/,
    ],
    ['package.json', '{ "name": "app" }', /JSON of another kind/],
    [
      '<b>.json',
      JSON.stringify({ ...savedReport, timing: { ...savedReport.timing, endMs: -1 } }),
      /<b>\.json.*timing\.endMs must be 0 or more/,
    ],
  ]) {
    await openFile(page, name, content);
    await shows(page.locator('#problem'), message);
    assert.equal(await copyLink(page), before);
  }
  await press(page, 'Dismiss');
  assert.equal(await textOf(page.locator('#problem')), '');
});

// These were written by version 1 and are never regenerated: users hold links and files like them.
test('every version 1 link still opens', async (t) => {
  const page = await demo.open(t);
  for (const { link, shows: pattern } of JSON.parse(read('links-v1.json'))) {
    await page.evaluate((hash) => (location.hash = hash), link);
    await shows(page.locator('main'), new RegExp(pattern));
    assert.equal(await textOf(page.locator('#problem')), '');
    const now = new URLSearchParams((await copyLink(page)).split('?')[1]);
    for (const [name, value] of new URLSearchParams(link.split('?')[1])) {
      // Another browser may deflate the same trace to other bytes, and a report loses its names.
      if (name !== 'trace' && name !== 'report') assert.equal(now.get(name), value, name);
    }
  }
});

test('every version 1 file still opens', async (t) => {
  const page = await demo.open(t);
  for (const [name, pattern] of [
    ['report-v1.json', /First token 1\.\d+ s .*148 tokens out/],
    ['trace-v1.json', /This is a trace alone/],
    ['recording-v1.json', /First token 1\.00 s .*Rate 50 tok\/s/],
    ['benchmark-v1.json', /A: simulated, 2 at once 2 0 /],
  ]) {
    await openFile(page, name, read(name));
    await shows(page.locator('#status'), new RegExp(`Opened ${name}`));
    await shows(page.locator('main'), pattern);
  }
  for (const name of ['reports-v1.json', 'beacons-v1.jsonl']) {
    await openFile(page, name, read(name));
    await shows(page.locator('main'), /3 reports from 1 file\..* What users got .*Requests 3 /);
    await press(page, 'Clear');
  }
});
