import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadReports, readReports, toCsv } from '../../dist/export.js';
import { analyze, summarize } from '../../dist/index.js';
import { mixedTraffic, reportWith, screenWith, times } from '../support/reports.js';

const load = (...contents) =>
  loadReports(contents.map((content, index) => new File([content], `${index + 1}.jsonl`)));
const beacon = (id, changes) => JSON.stringify(reportWith({ id: `${id}`, trace: undefined, ...changes }));
const ids = ({ reports }) => reports.map(({ id }) => id).join(' ');

test('saved reports read the same in every form', async () => {
  const reports = [reportWith({ labels: { city: 'Zürich 東京' } }), reportWith({ id: 'second' })];
  const lines = reports.map((report) => JSON.stringify(report));
  const forms = [
    JSON.stringify(reports, null, 2),
    ['```json', ...lines, '```'].join('\n'),
    JSON.stringify({ schema: 1, steps: [], reports }),
    Buffer.from(`\ufeff${lines.join('\r\n\r\n')}`),
    Buffer.from(lines.map((line) => `\ufeff${line}\n`).join('')),
    Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le'),
    Buffer.from(`\ufeff${lines.join('\n')}`, 'utf16le').swap16(),
  ];
  for (const form of forms) {
    assert.deepEqual(readReports(form), reports);
    for (const content of [form, gzipSync(form)]) {
      assert.deepEqual(await load(content), { reports, duplicates: 0, skipped: 0, problems: [] });
    }
  }
  assert.deepEqual(readReports(new TextEncoder().encode(lines[0]).buffer), [reports[0]]);

  assert.throws(() => readReports(`${lines[0]}\n${lines[1].slice(0, 99)}`), /line 2 is not valid JSON/);
  assert.throws(() => readReports(JSON.stringify([reports[0], reports[0].trace])), /item 2 is not a report/);
  const indented = JSON.stringify(reportWith({ id: 'NaN, ]' }), null, 2);
  assert.throws(
    () => readReports(indented.replace(/"startedAt": \d+/, '"startedAt": NaN')),
    /line 5 .* no NaN/,
  );
  assert.throws(() => readReports(`${lines[0]}\n${lines[1].replace(/}$/, ',}')}`), /line 2 .* comma before/);
  assert.throws(() => readReports(toCsv(reports)), /CSV .* cannot be read back/);
  assert.throws(() => readReports(' \n'), /empty/);
});

test('what the first release saved gets null for the newer fields', () => {
  const [report] = readReports(readFileSync(new URL('../fixtures/www/beacons-v1.jsonl', import.meta.url)));
  assert.deepEqual(
    [
      report.screen,
      report.request.responseId,
      report.tokens.provider.cacheWrite,
      report.timing.visibleLatencyMs,
    ],
    [null, null, null, 598.8],
  );
});

test('a report that was saved without totals gets those that the engine works out', async () => {
  const chat = (usage) => [{ choices: [{ delta: { content: ' word'.repeat(100) } }], usage }];
  const usage = { input_tokens: 5, cache_read_input_tokens: 40, output_tokens: 9 };
  for (const [events, totals] of [
    [chat({ prompt_tokens: 50, completion_tokens: 100, reasoning_tokens: 30 }), [50, 130]],
    [chat({ prompt_tokens: 50, completion_tokens: 130, reasoning_tokens: 30 }), [50, 130]],
    [[{ type: 'message_start', message: { usage } }], [45, 9]],
    [[{ usageMetadata: { promptTokenCount: 50, thoughtsTokenCount: 30 } }], [50, 30]],
  ]) {
    const chunks = events.map((event) => [100, Buffer.from(`data: ${JSON.stringify(event)}\n\n`)]);
    const fresh = await analyze({
      status: 200,
      contentType: 'text/event-stream',
      headersAtMs: 0,
      endAtMs: 200,
      chunks,
    });
    const saved = JSON.stringify(fresh, (key, value) => (/^(total|gaveUp)/.test(key) ? undefined : value));
    assert.deepEqual([fresh.tokens.provider.totalInput, fresh.tokens.provider.totalOutput], totals);
    assert.deepEqual(readReports(saved), [fresh]);
  }
  const stopped = reportWith({ outcome: 'aborted', 'timing.firstAnswerMs': null });
  assert.equal(readReports(JSON.stringify(stopped))[0].gaveUp, true);
});

test('a report of the screen alone, with no figure of the wire, reads whole and counts', async () => {
  const report = reportWith({
    screen: screenWith(),
    timing: {
      ...reportWith().timing,
      firstOutputMs: null,
      lastOutputMs: null,
      endMs: null,
      visibleLatencyMs: 700,
      visibleUnavailable: null,
    },
    'request.transport': 'screen',
    'request.format': 'screen',
    'speed.tokensPerSecond': null,
  });
  assert.deepEqual(readReports(JSON.stringify(report)), [report]);
  const { visibleLatencyMs, firstOutputMs, screen } = await summarize([report]);
  assert.deepEqual([visibleLatencyMs.p75, firstOutputMs, screen.tokensPerSecond.p50], [700, null, 50]);
});

test('a cut or foreign line is skipped with its place, and an id counts once', async () => {
  const tokyo = Buffer.from(beacon('cut', { labels: { city: '東京' } }));
  const first = Buffer.concat([
    Buffer.from(`${beacon(1).slice(500)}\n${beacon(1)}\n`),
    tokyo.subarray(0, tokyo.indexOf('東') + 1),
    Buffer.from(`\n{"level":"info"}\n${beacon(2, { 'timing.endMs': '3' })}\n${beacon(3)}\n${beacon(1)}`),
  ]);
  const loaded = await load(first, `${beacon(3)}\n${beacon(4).slice(0, 99)}`, '', beacon(5));
  assert.deepEqual([ids(loaded), loaded.duplicates, loaded.skipped], ['1 3 5', 2, 6]);
  assert.deepEqual(
    loaded.problems.map(({ file, message }) => `${file} ${/line \d|empty/.exec(message)}`),
    [
      '1.jsonl line 1',
      '1.jsonl line 3',
      '1.jsonl line 4',
      '1.jsonl line 5',
      '2.jsonl line 2',
      '3.jsonl empty',
    ],
  );
  const noisy = await load(`${beacon(1)}\n${'{"level":"info"}\n'.repeat(150)}`);
  assert.deepEqual([ids(noisy), noisy.skipped, noisy.problems.length], ['1', 150, 100]);
});

test('gzip files that were joined read whole, and one that was cut keeps its start', async () => {
  const lines = mixedTraffic(600).map((report) => `${JSON.stringify(report)}\n`);
  const joined = Buffer.concat(
    times(6, (part) => gzipSync(lines.slice(100 * part, 100 * part + 100).join(''), { level: part })),
  );
  const progress = [];
  const whole = await loadReports([new Blob([joined])], { onProgress: (step) => progress.push(step) });
  assert.deepEqual([whole.reports, whole.skipped], [readReports(lines.join('')), 0]);
  assert.ok(progress.length > 1 && progress.at(-1).bytes === joined.length);

  const cut = await load(joined.subarray(0, -2000));
  assert.ok(cut.reports.length >= 500 && cut.reports.length < 600, `${cut.reports.length}`);
  assert.match(cut.problems[0].message, /gzip data is cut short/);

  const small = gzipSync(lines.slice(0, 3).join(''));
  for (let lost = 1; lost < 100; lost++) {
    const { problems } = await load(small.subarray(0, -lost));
    assert.match(problems.at(-1).message, /gzip data is cut short/, `${lost} bytes lost`);
  }
});

test('a long list is read an item at a time, however its bytes come', async () => {
  const labels = { odd: '"],\\{東' };
  const reports = readReports(JSON.stringify(mixedTraffic(150).map((report) => ({ ...report, labels }))));
  const list = Buffer.from(JSON.stringify(reports, null, 1).replace('"id": "7"', '"id": NaN'));
  async function* inPieces(bytes) {
    for (let at = 0, size = 1; at < bytes.length; at += size++) yield bytes.subarray(at, at + size);
  }
  for (const bytes of [list.subarray(0, -50), gzipSync(list.subarray(0, -50))]) {
    const taken = [];
    const onReport = (report) => taken.push(report);
    const loaded = await loadReports([{ name: 'pipe', pieces: inPieces(bytes) }], { onReport });
    assert.deepEqual([taken, loaded.reports], [reports.toSpliced(7, 1).slice(0, -1), []]);
    assert.match(
      loaded.problems.map(({ message }) => message).join(),
      /^item 8 is not valid.*list is cut short/,
    );
  }
  assert.deepEqual((await load(JSON.stringify(reports))).reports, reports);
});

test('whatever the schema lets through, summarize takes', async () => {
  const paths = (value, path = []) =>
    value && typeof value === 'object'
      ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...paths(inner, [...path, key])])
      : [];
  const provider = { input: 9, cachedInput: 0, cacheWrite: 0, output: 9, reasoning: 0 };
  const clean = beacon(0, { screen: screenWith(), labels: { a: 'b' }, 'tokens.provider': provider });
  const odd = [null, undefined, -1, 0.5, 1e300, '', 'new-code', '\ud800', true, [], {}];
  const lines = paths(JSON.parse(clean)).flatMap((path) =>
    odd.map((value, index) => {
      const report = { ...JSON.parse(clean), id: `${path} ${index}` };
      path.slice(0, -1).reduce((part, key) => part[key], report)[path.at(-1)] = value;
      return JSON.stringify(report);
    }),
  );
  const { reports, skipped } = await load(lines.join('\n'));
  assert.ok(reports.length > 100 && skipped > 100);
  const { requests } = await summarize(reports, { by: 'hour', includeSimulated: true });
  assert.equal(requests, reports.length);
});
