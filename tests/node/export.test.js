import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { parse } from 'csv-parse/sync';
import { readReports, toBeacon, toCsv, toOpenTelemetry } from '../../dist/export.js';
import { observe } from '../../dist/index.js';
import { eventually, receiver } from '../support/receiver.js';
import { reportWith, times } from '../support/reports.js';
import { serve } from '../support/server.js';

const rows = (csv) => parse(csv, { columns: true });

test('CSV has a row a report, a column a label, and empty cells for what is unknown', () => {
  const note = 'a, "b"\nc';
  const reports = [
    reportWith({ labels: { note }, 'timing.userActionMs': -20 }),
    reportWith({ labels: { constructor: 'x' } }),
    reportWith({ simulated: true }),
  ];
  const [first, second, third] = rows(toCsv(reports));
  assert.deepEqual(
    [
      'startedAt',
      'speed.tokensPerSecond',
      'timing.userActionMs',
      'errorKind',
      'cadence.stalls.length',
      'labels.note',
      'labels.constructor',
    ].map((name) => first[name]),
    ['2026-10-24T12:00:00.000Z', '50', '-20', '', '0', note, ''],
  );
  assert.deepEqual([second['labels.constructor'], third], ['x', undefined]);
  assert.equal(rows(toCsv(reports, { includeSimulated: true })).length, 3);
  assert.throws(() => toCsv([reportWith(), {}]), /reports\[1\] is not a report/);
});

test('a CSV cell that starts like a formula stays text', () => {
  for (const formula of ['=1+1', '+1', '-1+2', '@SUM(A1)', ' =1', '\t=1', '＝1', '=HYPERLINK("x","y")']) {
    const [row] = rows(toCsv([reportWith({ 'request.model': formula, labels: { a: formula } })]));
    for (const cell of [row['request.model'], row['labels.a']]) {
      assert.equal(cell[0], "'");
      assert.equal(cell.replaceAll("'", ''), formula);
    }
  }
  assert.doesNotMatch(toCsv([reportWith({ labels: { 'a;=1': 'b;=2' } })]), /;=/);
});

test('saved reports read the same in every form', () => {
  const reports = [reportWith({ labels: { city: 'Zürich 東京' } }), reportWith({ id: 'second' })];
  const lines = reports.map((report) => JSON.stringify(report));
  const forms = [
    JSON.stringify(reports, null, 2),
    JSON.stringify({ schema: 1, steps: [], reports }),
    Buffer.from(`\ufeff${lines.join('\r\n\r\n')}`),
    Buffer.from(lines.map((line) => `\ufeff${line}\n`).join('')),
    Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le'),
    Buffer.from(lines.join('\n'), 'utf16le').swap16(),
  ];
  for (const form of forms) assert.deepEqual(readReports(form), reports);
  assert.deepEqual(readReports(new TextEncoder().encode(lines[0]).buffer), [reports[0]]);

  assert.throws(() => readReports(`${lines[0]}\n${lines[1].slice(0, 99)}`), /line 2 is not valid JSON/);
  assert.throws(() => readReports(JSON.stringify([reports[0], reports[0].trace])), /item 2 is not a report/);
  const indented = JSON.stringify(reportWith({ id: 'NaN, ]' }), null, 2);
  assert.throws(
    () => readReports(indented.replace(/"startedAt": \d+/, '"startedAt": NaN')),
    /line 4 .* no NaN/,
  );
  assert.throws(() => readReports(`${lines[0]}\n${lines[1].replace(/}$/, ',}')}`), /line 2 .* comma before/);
  assert.throws(() => readReports(toCsv(reports)), /CSV .* cannot be read back/);
  assert.throws(() => readReports(' \n'), /empty/);
});

test('from Node, beacons arrive in order and in small batches, and are not themselves measured', async (t) => {
  const collect = receiver();
  const server = await serve({ '/collect': collect });
  const measured = [];
  t.after(observe((report) => measured.push(report), { match: () => true }));
  t.after(server.close);
  const warn = t.mock.method(console, 'warn', () => undefined);

  const send = toBeacon(`${server.origin}/collect`, { delayMs: 10 });
  send(reportWith({ simulated: true }));
  send(reportWith({ labels: { huge: 'x'.repeat(70_000) } }));
  const reports = times(100, (index) => reportWith({ id: `${index}`, labels: { wide: '語'.repeat(500) } }));
  reports.forEach(send);
  await eventually(() => collect.lines().length >= 100);

  assert.deepEqual(
    collect.lines(),
    JSON.parse(JSON.stringify(reports.map((report) => ({ ...report, trace: undefined })))),
  );
  assert.ok(collect.bodies.length < 30 && collect.bodies.every((body) => Buffer.byteLength(body) <= 16_384));
  assert.deepEqual(measured, []);
  assert.match(warn.mock.calls[0].arguments[0], /over 60 KiB/);
  assert.throws(() => toBeacon('/no-page-to-resolve-against'), /needs an http or https URL/);
});

test('a trace is sent on request, unless it alone would not fit', async (t) => {
  const collect = receiver();
  const server = await serve({ '/collect': collect });
  t.after(server.close);
  const send = toBeacon(`${server.origin}/collect`, { includeTrace: true, delayMs: 600_000 });
  send(reportWith());
  send(reportWith({ 'trace.chunks': times(10_000, (index) => [index, 'answer', 1, 1]) }));
  send.flush();
  await eventually(() => collect.lines().length === 2);
  assert.deepEqual(
    collect.lines().map(({ trace }) => trace?.chunks.length),
    [21, undefined],
  );
});

/** The data points, by metric name, that the real SDK makes of these reports. */
async function recorded(reports, options) {
  const reader = new (class extends MetricReader {
    async onShutdown() {}
    async onForceFlush() {}
  })();
  reports.forEach(toOpenTelemetry(new MeterProvider({ readers: [reader] }).getMeter('test'), options));
  const { scopeMetrics } = (await reader.collect()).resourceMetrics;
  const metrics = scopeMetrics.flatMap((scope) => scope.metrics);
  return Object.fromEntries(
    metrics.map(({ descriptor, dataPoints }) => [
      descriptor.name.replace('gen_ai.client.inference.', ''),
      dataPoints,
    ]),
  );
}

test('metrics have few attributes: no id, no path, and only the labels that are named', async () => {
  const reports = times(50, (index) =>
    reportWith({
      id: `${index}`,
      labels: { traceId: `${index}`, plan: 'pro' },
      'request.url': `https://api.groq.com/chat/${index}`,
    }),
  );
  const { duration } = await recorded(reports, { labels: ['plan'] });
  assert.deepEqual(
    duration.map(({ attributes, value }) => [attributes, value.count]),
    [
      [
        {
          'gen_ai.operation.name': 'chat',
          'gen_ai.provider.name': 'groq',
          'gen_ai.response.model': 'test-model',
          'server.address': 'api.groq.com',
          'server.port': 443,
          'streamgauge.label.plan': 'pro',
        },
        50,
      ],
    ],
  );
});

test('failures have an error type; aborted, hidden and simulated requests skew no time', async () => {
  const metrics = await recorded([
    reportWith({ outcome: 'error', errorKind: 'http', 'request.status': 429 }),
    reportWith({ outcome: 'truncated' }),
    reportWith({ outcome: 'aborted', 'page.hidden': true, 'timing.visibleLatencyMs': 9000 }),
    reportWith({ simulated: true }),
  ]);
  assert.deepEqual(
    metrics.duration.map(({ attributes }) => attributes['error.type']),
    ['429', 'truncated'],
  );
  assert.deepEqual(
    metrics['streamgauge.requests'].map(({ attributes }) => attributes['streamgauge.outcome']),
    ['error', 'truncated', 'aborted'],
  );
  assert.equal(metrics['streamgauge.visible_latency'], undefined);
});

test("usage is the provider's own, with cached input and reasoning included", async () => {
  const usage = async (format, provider) => {
    const metrics = await recorded([reportWith({ 'request.format': format, 'tokens.provider': provider })]);
    return ['input', 'output', 'cache_read.input', 'reasoning.output'].map(
      (name) => metrics[`usage.${name}_tokens`]?.[0].value,
    );
  };
  const reported = { input: 100, cachedInput: 80, output: 50, reasoning: 30 };
  assert.deepEqual(await usage('openai-chat', reported), [100, 50, 80, 30]);
  assert.deepEqual(await usage('anthropic', reported), [180, 50, 80, 30]);
  assert.deepEqual(await usage('gemini', reported), [100, 80, 80, 30]);
  assert.deepEqual(await usage('openai-chat', null), [undefined, undefined, undefined, undefined]);
});

test('the wait for a tool is not time per chunk', async () => {
  const chunks = [
    [100, 'reasoning'],
    [100, 'answer'],
    [200, 'tool-call'],
    [5200, 'answer'],
    [5300, 'answer'],
  ];
  const report = reportWith({ 'trace.chunks': chunks, 'trace.toolWaits': [{ atMs: 210, durationMs: 4990 }] });
  const [{ value }] = (await recorded([report])).time_per_output_chunk;
  assert.deepEqual([value.count, value.max], [2, 0.1]);
});
