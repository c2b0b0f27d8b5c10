import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { summarize } from '../../dist/index.js';
import { streamgauge } from '../support/cli.js';
import { beaconWith, linesOf, startCollector } from '../support/collector.js';
import { temporaryFolder } from '../support/programs.js';
import { mixedTraffic, times } from '../support/reports.js';

const TOKEN = 'a-token-of-some-length';
const fileOf = (daysAgo) => `${new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10)}.jsonl`;
const idsOf = (reports) => reports.map(({ id }) => id);
const metricsOf = async ({ url }) => (await fetch(`${url}/metrics`)).text();

/** `fetch` would not send these headers. */
async function statusOf(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

test('each report is stored once, and a line that is no report is counted and dropped', async (t) => {
  const collector = await startCollector(t);
  const [first, second] = [beaconWith({ foreign: 'MARKER' }), beaconWith()];
  const bad = [
    'no JSON',
    '{"schema":1}',
    JSON.stringify(beaconWith({ labels: { release: 'x'.repeat(201) } })),
    JSON.stringify(beaconWith({ labels: Object.fromEntries(times(33, (index) => [index, 'x'])) })),
    JSON.stringify(beaconWith({ 'request.url': 'x'.repeat(33_000) })),
  ];
  const body = `\ufeff${linesOf([first, first])}\r\n${bad.join('\r\n')}\n${JSON.stringify(second)}`;
  const answers = await Promise.all(times(3, async () => (await collector.post(body)).json()));
  assert.deepEqual(answers.map(({ stored }) => stored).sort(), [0, 0, 2]);
  assert.equal(answers[0].dropped, 5);
  assert.match(answers[0].problem, /^the line is not valid JSON/);
  assert.deepEqual(idsOf(collector.stored()), [first.id, second.id]);
  assert.doesNotMatch(JSON.stringify(collector.stored()), /MARKER/);
  assert.match(
    await metricsOf(collector),
    /lines_total\{result="duplicate"\} 7\n.*\{result="dropped"\} 15\n/,
  );
});

test('a kill loses no answered batch, spoils no file, and lets no batch count twice', async (t) => {
  const collector = await startCollector(t);
  const [sent, answered] = [[], []];
  async function keepPosting() {
    for (;;) {
      const batch = times(20, () => beaconWith());
      sent.push(batch);
      assert.equal((await collector.post(batch)).status, 200);
      if (answered.push(batch) === 12) collector.child.kill('SIGKILL');
    }
  }
  await Promise.all([once(collector.child, 'exit'), Promise.allSettled(times(4, keepPosting))]);
  appendFileSync(join(collector.dir, readdirSync(collector.dir).at(-1)), '{"id":"cut short","sche');

  const again = await startCollector(t, { dir: collector.dir });
  const kept = new Set(idsOf(again.stored()));
  assert.ok(answered.length >= 12 && answered.flat().every(({ id }) => kept.has(id)));
  await Promise.all(sent.map((batch) => again.post(batch)));
  assert.deepEqual(idsOf(again.stored()).sort(), idsOf(sent.flat()).sort());
});

test('old days are deleted, and a batch that cannot be written is refused and can come again', async (t) => {
  const dir = temporaryFolder();
  const whole = beaconWith();
  for (const name of [fileOf(4), fileOf(2), '2001-01-01.txt'])
    writeFileSync(join(dir, name), JSON.stringify(whole));
  const collector = await startCollector(t, { dir, args: ['--keep-days', 3, '--day-size', 1] });
  assert.deepEqual(readdirSync(dir), ['2001-01-01.txt', fileOf(2)]);
  assert.deepEqual(idsOf(collector.stored()), [whole.id]);

  const batch = times(300, () => beaconWith());
  rmSync(dir, { recursive: true });
  assert.equal((await collector.post(batch)).status, 507);
  mkdirSync(dir);
  assert.equal((await (await collector.post(batch)).json()).stored, 300);
  assert.equal((await collector.post(times(400, () => beaconWith()))).status, 507);
  assert.equal(collector.stored().length, 300);
  assert.match(
    (await collector.close()).stderr,
    /deleted \d.*\.jsonl.*reports could not be written: ENOENT/s,
  );
});

test('a body or a sender past its limit is refused, and others are not', async (t) => {
  const collector = await startCollector(t);
  const large = 'x'.repeat(2 ** 20 + 1);
  const streamed = { method: 'POST', body: new Blob([large]).stream(), duplex: 'half' };
  assert.equal((await collector.post(large)).status, 413);
  assert.equal((await fetch(`${collector.url}/collect`, streamed)).status, 413);
  assert.equal((await collector.post('x\n'.repeat(1001))).status, 413);

  const from = (address) => collector.post('x\n'.repeat(600), { 'x-forwarded-for': `made-up, ${address}` });
  const statuses = await Promise.all(['192.0.2.1', '192.0.2.1', '192.0.2.1', '192.0.2.2'].map(from));
  assert.ok(statuses.slice(0, 3).some(({ status }) => status === 429));
  assert.equal(statuses[3].status, 200);
});

test('with no token only this machine reads, and no other site through its browser', async (t) => {
  const { url, post } = await startCollector(t);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
  await post([beaconWith()]);
  for (const path of ['/', '/metrics', '/reports', `/reports/${fileOf(0)}`]) {
    const response = await fetch(url + path, { headers: { origin: 'https://other.example' } });
    assert.deepEqual([response.status, response.headers.get('access-control-allow-origin')], [200, null]);
    for (const headers of [
      { host: 'other.example' },
      { 'x-forwarded-for': '192.0.2.1' },
      { 'sec-fetch-site': 'same-site' },
    ])
      assert.equal(await statusOf(url + path, headers), 403);
  }
  const asNginxAsks = connect(new URL(url).port, '127.0.0.1').end(
    'GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n',
  );
  assert.match(await text(asNginxAsks), /^HTTP\/1\.1 403/);
  assert.equal(await statusOf(`${url}/reports/..%2F..%2Fpackage.json`), 404);
});

test('with a token everyone needs it to read, and nobody to post', async (t) => {
  const { url, post } = await startCollector(t, { token: TOKEN });
  assert.equal((await post([beaconWith()], { 'sec-fetch-site': 'cross-site' })).status, 200);
  const asking = (authorization) => statusOf(`${url}/reports`, { host: 'gauge.example', authorization });
  assert.deepEqual(
    await Promise.all(
      [`Bearer ${TOKEN}`, `Basic ${btoa(`anyone:${TOKEN}`)}`, `Bearer ${TOKEN}x`, ''].map(asking),
    ),
    [200, 200, 401, 401],
  );
  assert.equal(await statusOf(`${url}/metrics`), 401);
  const short = await streamgauge(['collect', '--dir', temporaryFolder()], {
    env: { STREAMGAUGE_TOKEN: '' },
  });
  assert.match(short.stderr, /STREAMGAUGE_TOKEN must have at least 16 characters/);
});

test('the metrics count as a summary does, and have a bounded number of series', async (t) => {
  const collector = await startCollector(t, { args: ['--label', 'price-plan'] });
  const reports = mixedTraffic(300).map((report) => ({ ...report, trace: undefined }));
  await collector.post(reports);
  const [summary, metrics] = [await summarize(reports), await metricsOf(collector)];
  const total = (name) =>
    [...metrics.matchAll(new RegExp(`^streamgauge_${name}\\{.*\\} (\\S+)$`, 'gm'))].reduce(
      (sum, [, value]) => sum + +value,
      0,
    );
  assert.deepEqual(
    [
      'requests_total',
      'failures_total',
      'gave_up_total',
      'visible_latency_seconds_count',
      'output_tokens_per_second_count',
    ].map(total),
    [
      summary.requests,
      summary.failures,
      summary.gaveUp,
      summary.visibleLatencyMs.count,
      summary.tokensPerSecond.count,
    ],
  );

  await collector.post(times(300, (index) => beaconWith({ labels: { 'price-plan': `plan ${index}` } })));
  const series = (await metricsOf(collector)).match(/^streamgauge_requests_total.*/gm);
  assert.equal(series.length, 201);
  assert.match(series[200], /price_plan="\(other\)"/);
});
