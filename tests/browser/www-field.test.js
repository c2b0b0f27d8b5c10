// The Field view, over files and over a collector.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { marked } from 'marked';
import { beaconWith, linesOf, startCollector } from '../support/collector.js';
import { NOON, logNormal, reportWith, screenWith, times } from '../support/reports.js';
import { serve } from '../support/server.js';
import {
  assertAccessible,
  choice,
  copyLink,
  download,
  openFile,
  press,
  shows,
  textOf,
  useDemo,
} from '../support/www.js';

const demo = useDemo();
const panel = (page, title) =>
  page.locator('.panel', { has: page.getByRole('heading', { name: title, exact: true }) });

/** Release 2.4 renders 300 ms later in Tokyo, where one user in ten then gives up. */
function beaconsOf(release) {
  const lines = times(60, (index) => {
    const isTokyo = index % 3 > 0;
    const isSlow = release === '2.4' && isTokyo;
    const renderMs = 20 + index + (isSlow ? 300 : 0);
    const seen = {
      screen: screenWith({ longestFreezeMs: isSlow ? 600 : 0 }),
      'timing.visibleLatencyMs': 1000 + renderMs,
      'timing.visibleUnavailable': null,
      'diagnosis.phases': [
        { name: 'server', durationMs: 1000 },
        { name: 'first-render', durationMs: renderMs },
      ],
    };
    const gaveUp = { outcome: 'aborted', 'timing.firstAnswerMs': null };
    const report = reportWith({
      id: `${release}-${index}`,
      labels: { release },
      trace: undefined,
      'page.timeZone': isTokyo ? 'Asia/Tokyo' : 'Europe/Berlin',
      ...(isSlow && index < 6 ? gaveUp : seen),
    });
    return `${JSON.stringify(report)}\n`;
  });
  return lines.join('');
}

test('it says whether a release is slower, in which phase, for whom, and how many gave up', async (t) => {
  const page = await demo.open(t, '#plan', { url: demo.staticUrl });
  const main = page.locator('main');
  const [earlier, later] = [beaconsOf('2.3'), beaconsOf('2.4')];
  await page.locator('#file-picker').setInputFiles([
    { name: 'a.gz', mimeType: '', buffer: gzipSync(earlier) },
    { name: '<b>.jsonl', mimeType: '', buffer: Buffer.from(later + earlier + later.slice(0, 99)) },
  ]);
  await shows(main, /120 reports from 2 files\. Left out as duplicates: 60\. Skipped as unreadable: 1\./);
  await shows(main, /<b>\.jsonl: line 121 is not valid JSON/);
  await shows(
    main,
    /From release 2\.3 to 2\.4, the first visible text comes 30\d ms later for time zone Asia\/Tokyo .* The phase that grew most is First render/,
  );
  await shows(main, /In 2\.4: 4 of 60 \(6\.7%\), after a median 3\.20 s/);
  await shows(main, /Server 1\.00 s 1\.00 s 0 ms unclear .*Longest freeze 0 ms 600 ms \+600 ms worse/);
  await choice(page, 'For whom').selectOption('Time zone');
  await shows(
    main,
    /Asia\/Tokyo 40 and 40 worse \+30\d ms .* 0\.0% to 10\.0% 0\.0% to 0\.0% Europe\/Berlin 20 and 20 unclear 0 ms/,
  );
  await assertAccessible(page);

  await choice(page, 'Filter by').selectOption('Time zone');
  await choice(page, 'Value').selectOption('Europe/Berlin (40)');
  await shows(main, /against another.*No group is clearly different/);
  assert.equal(parse(await download(page, 'Save CSV'), { columns: true }).length, 40);

  await press(page, 'Clear');
  await openFile(page, 'one release.jsonl', earlier);
  await shows(main, /60 reports from 1 file.* 2\.3 60 /);
  assert.doesNotMatch(await textOf(main), /2\.4|against another/);
});

const ODD_MODEL = '<img src=x onerror=alert(1)>|[a](b)';
const USUAL_MS = { small: 400, [ODD_MODEL]: 900, large: 2000 };

/** One release for a whole day. `models` are asked in turn, and `laterMs` is added for the odd one. */
function dayOf(day, release, { models = Object.keys(USUAL_MS), laterMs = 0 } = {}) {
  const draw = logNormal(day + 1, 1, 0.2);
  return times(240, (index) => {
    const model = models[index % models.length];
    const waitMs = USUAL_MS[model] * draw() + (model === ODD_MODEL ? laterMs : 0);
    return beaconWith({
      startedAt: NOON + (24 * day - 12 + index / 10) * 3_600_000,
      labels: { release },
      'request.requestedModel': model,
      'timing.visibleLatencyMs': waitMs,
      'timing.visibleUnavailable': null,
      'diagnosis.phases': [{ name: 'server', durationMs: waitMs }],
      'diagnosis.findings': model === 'large' ? [{ code: 'proxy-buffering', evidence: {} }] : [],
    });
  });
}

const FOUND =
  /From release f3a9 to 9be2, the first visible text comes [34]\d\d ms later for model <img src=x/;
const slowerDays = [dayOf(0, 'f3a9'), dayOf(1, '9be2', { laterMs: 400 }), dayOf(2, '14dd', { laterMs: 400 })];

test('it leads with the one model that got slower, and a link and a saved answer keep that', async (t) => {
  const page = await demo.open(t, '#field');
  await openFile(page, 'week.jsonl', linesOf(slowerDays.flat()));
  await shows(panel(page, 'What changed'), FOUND);
  await shows(panel(page, 'Groups'), /f3a9 240 .* A proxy buffers the stream: 33\.3% 9be2 240 .* 14dd 240/);
  await shows(panel(page, 'One group against another'), FOUND);
  assert.equal(await panel(page, 'Over time').locator('canvas').count(), 3);

  const saved = await page.context().newPage();
  for (const html of [await download(page, 'Save HTML'), marked(await download(page, 'Save Markdown'))]) {
    await saved.setContent(html);
    await shows(saved.locator('body'), FOUND);
    assert.equal(await saved.locator('script, a, button, select, img:not([src^="data:"])').count(), 0);
    assert.equal(await saved.getByRole('table').first().getByRole('row').count(), 4);
  }
  await saved.close();

  await choice(page, 'For whom').selectOption('Hour of day (UTC)');
  await shows(panel(page, 'The same comparison within other groups'), /00:00 10 and 10 .* 23:00 10 and 10/);
  await choice(page, 'For whom').selectOption('Device');
  await panel(page, 'What changed').getByRole('button').click();
  await shows(panel(page, 'Groups'), /f3a9 80 /);
  const linked = await demo.open(t, await copyLink(page));
  await openFile(linked, 'week.jsonl', linesOf(slowerDays.flat()));
  await shows(
    linked.locator('main'),
    /Model is <img.*Gave up in f3a9: 0 of 80.*In 9be2.*\(none\) 80 and 80 worse/,
  );

  await choice(linked, 'Group by').selectOption('Day and hour (UTC)');
  await shows(panel(linked, 'Groups'), /Groups 1 to 50 of 72/);
  await press(panel(linked, 'Groups'), 'Next');
  await shows(panel(linked, 'Groups'), /2026-10-26 23:00 .*Groups 51 to 72 of 72/);
});

test("a collector's page follows its reports, calls a shift of traffic a mix, and no other site reads it", async (t) => {
  const collector = await startCollector(t);
  const page = await demo.open(t, '', { url: `${collector.url}/` });
  await shows(page.locator('main'), /No report has come yet/);
  await collector.post(dayOf(0, 'f3a9'));
  await shows(page.locator('main'), /240 reports from 1 file.*The search needs two releases/);
  await collector.post(dayOf(1, '9be2', { models: ['large', 'small', 'large', ODD_MODEL, 'large'] }));
  await shows(
    panel(page, 'One group against another'),
    /Mix From release f3a9 to 9be2, the mix of traffic changed: model large went from 33\.3% to 60\.0%/,
  );
  assert.doesNotMatch(await textOf(panel(page, 'What changed')), /Worse|Server/);
  assert.equal((await download(page, 'Save JSON Lines')).match(/\n/g).length, 480);

  const other = await serve({ '/': '<!doctype html>' });
  t.after(other.close);
  await page.goto(other.origin);
  const reading = await page.evaluate(
    async ([url, body]) => {
      await fetch(`${url}/collect`, { method: 'POST', mode: 'no-cors', body });
      return fetch(`${url}/reports`).then(
        () => 'read',
        () => 'refused',
      );
    },
    [collector.url, linesOf([beaconWith()])],
  );
  assert.deepEqual([reading, collector.stored().length], ['refused', 481]);
});
