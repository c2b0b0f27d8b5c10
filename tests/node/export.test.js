import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { parse } from 'csv-parse/sync';
import { toBeacon, toCsv, toOpenTelemetry, toRecord } from '../../dist/export.js';
import { analyze, observe, summarize } from '../../dist/index.js';
import { root } from '../../scripts/paths.js';
import { assertNear } from '../support/assertions.js';
import { chatEvent } from '../support/paced.js';
import { eventually, receiver } from '../support/receiver.js';
import { mixedTraffic, reportWith, screenWith, times } from '../support/reports.js';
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

test('CSV has the screen, and empty cells for a report that was saved without it', () => {
  const screen = screenWith({ freezes: [{ atMs: 1500, durationMs: 600 }], longestFreezeMs: 600 });
  const columns = [
    'screen.lagMs.p50',
    'screen.freezes.length',
    'screen.longestFreezeMs',
    'request.responseId',
  ];
  const reports = [
    reportWith({ screen, 'request.responseId': 'msg_1' }),
    reportWith({ screen: undefined, 'request.responseId': undefined }),
  ];
  assert.deepEqual(
    rows(toCsv(reports)).map((row) => columns.map((name) => row[name])),
    [
      ['12', '1', '600', 'msg_1'],
      ['', '', '', ''],
    ],
  );
});

test('the flat record has what a CSV row has, and both open a report of 0.1', () => {
  const report = reportWith({
    outcome: 'unknown',
    labels: { release: '2.4' },
    turn: { id: 't', index: 1, role: 'aside' },
    page: { ...reportWith().page, visit: 'v', sampleRate: 0.1, device: 'phone', browser: 'webkit' },
    'network.serverTiming': [700, 0, 700].map((durationMs) => ({
      name: durationMs ? 'db' : 'hit',
      durationMs,
    })),
  });
  const record = toRecord(report);
  assert.deepEqual(
    ['version', 'outcome', 'gaveUp', 'turn.role', 'labels.release', 'phases.server'].map(
      (name) => record[name],
    ),
    [report.version, 'unknown', false, 'aside', '2.4', 1000],
  );
  assert.deepEqual(
    Object.entries(record).filter(([name]) => /^(backendSteps|page\.(?!hidden|closed))/.test(name)),
    Object.entries({
      'page.visit': 'v',
      'page.sampleRate': 0.1,
      'page.device': 'phone',
      'page.browser': 'webkit',
      'backendSteps.db': 1400,
    }),
  );
  const old = JSON.parse(readFileSync(join(root, 'tests/fixtures/www/report-v1.json')));
  for (const each of [report, old]) {
    assert.deepEqual(
      Object.entries(rows(toCsv([each], { includeSimulated: true }))[0]).filter(([, cell]) => cell),
      Object.entries(toRecord(each)).map(([name, value]) => [name, `${value}`]),
    );
  }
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
  assert.match(warn.mock.calls[0].arguments[0], /over 32 KiB/);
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

/** A beacon to a receiver that answers each request as `answers` say, and then with 200. */
async function beaconTo(t, answers) {
  const received = [];
  const server = await serve({
    async '/collect'(request, response) {
      received.push((await text(request)).match(/(?<="id":")\w+/g).join());
      const answer = answers.shift() ?? 200;
      if (answer === 'reset') request.socket.destroy();
      else if (answer !== 'never') response.writeHead(answer).end();
    },
  });
  t.after(server.close);
  const warn = t.mock.method(console, 'warn', () => undefined);
  const send = toBeacon(`${server.origin}/collect`, { delayMs: 600_000 });
  t.after(send.discard);
  return { send, received, warnings: () => warn.mock.calls.map((call) => call.arguments[0]) };
}

test('a beacon that fails gets one warning and three retries', async (t) => {
  const { send, received, warnings } = await beaconTo(t, [500, 'reset', 404, 503, 500]);
  send(reportWith({ id: 'lost' }));
  send.flush();
  // The first retry comes by itself. Flushing spares the test the longer waits.
  await eventually(() => received.length === 2);
  await eventually(() => received.length === 4 || send.flush());
  send(reportWith({ id: 'kept' }));
  await eventually(() => received.length >= 6 || send.flush());
  assert.deepEqual(received, ['lost', 'lost', 'lost', 'lost', 'kept', 'kept']);
  assert.deepEqual(warnings(), ["streamgauge: the beacon's receiver answered 500, so reports may be lost"]);
});

test('discard drops what waits, what failed and what is in flight', async (t) => {
  const { send, received, warnings } = await beaconTo(t, ['never', 500]);
  send(reportWith({ id: 'flying' }));
  send.flush();
  await eventually(() => received.length === 1);
  send(reportWith({ id: 'failed' }));
  send.flush();
  await eventually(() => warnings().length === 1);
  send(reportWith({ id: 'waiting' }));
  send.discard();
  send.flush();
  send(reportWith({ id: 'later' }));
  await eventually(() => received.includes('later') || send.flush());
  assert.deepEqual(received, ['flying', 'failed', 'later']);
});

/** The data points, by metric name, that the real SDK makes of these reports. */
async function recorded(reports, options) {
  const reader = new (class extends MetricReader {
    async onShutdown() {}
    async onForceFlush() {}
  })();
  reports.forEach(toOpenTelemetry(new MeterProvider({ readers: [reader] }), options));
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
          'gen_ai.request.model': 'test-model',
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

test('an aside is counted with its tokens, and is in no figure of time or speed', async () => {
  const metrics = await recorded([
    reportWith({
      turn: { id: 't', index: 1, role: 'aside' },
      outcome: 'unknown',
      page: { ...reportWith().page, sampleRate: 0.1, device: 'phone', browser: 'webkit' },
      'tokens.provider': { input: 9, output: 105 },
    }),
  ]);
  assert.deepEqual(
    Object.keys(metrics).filter((name) => !name.endsWith('_tokens')),
    ['streamgauge.requests'],
  );
  assert.equal(metrics['usage.output_tokens'][0].value, 105);
  const [{ attributes }] = metrics['streamgauge.requests'];
  assert.deepEqual(
    ['role', 'outcome', 'device', 'browser', 'sample_rate'].map((name) => attributes[`streamgauge.${name}`]),
    ['aside', 'unknown', 'phone', 'webkit', 0.1],
  );
  assert.equal(attributes['error.type'], undefined);
});

test("a failure has the request's model, and a reply that was not streamed has no first chunk", async () => {
  const refused = { outcome: 'error', errorKind: 'http', 'timing.firstOutputMs': null };
  const answered = { 'request.model': 'test-model-2026-10', 'request.requestedModel': 'test-model' };
  const { duration } = await recorded([reportWith(refused), reportWith(answered)]);
  assert.deepEqual(
    duration.map(({ attributes }) => [
      attributes['gen_ai.request.model'],
      attributes['gen_ai.response.model'],
    ]),
    [
      ['test-model', undefined],
      ['test-model', 'test-model-2026-10'],
    ],
  );

  const firstChunks = async (contentType, body) => {
    const chunks = [[900, new TextEncoder().encode(body)]];
    const report = await analyze(
      { status: 200, contentType, headersAtMs: 900, endAtMs: 900, chunks },
      { tokenizer: 'estimate' },
    );
    return [report.timing.firstOutputMs, (await recorded([report])).time_to_first_chunk?.length];
  };
  const message = { role: 'assistant', reasoning_content: 'Easy.', content: 'Hello there.' };
  assert.deepEqual(await firstChunks('application/json', JSON.stringify({ choices: [{ message }] })), [
    900,
    undefined,
  ]);
  const held = chatEvent({ content: 'Hello' }) + chatEvent({ content: ' there.' });
  assert.deepEqual(await firstChunks('text/event-stream', held), [900, 1]);
});

test("usage is the provider's own, with cached input and reasoning included", async () => {
  const usage = async (format, provider) => {
    const report = reportWith({ 'request.format': format, 'tokens.provider': provider });
    const metrics = await recorded([report]);
    return ['input', 'output', 'cache_read.input', 'cache_write.input', 'reasoning.output'].map((name) => {
      const [point] = metrics[`usage.${name}_tokens`] ?? [];
      if (point) assert.equal(point.attributes['gen_ai.token.modality'], 'unknown');
      return point?.value;
    });
  };
  // The answer has 105 tokens by our own count.
  const apart = { input: 100, cachedInput: 80, cacheWrite: 10, output: 103, reasoning: 60 };
  assert.deepEqual(await usage('anthropic', { ...apart, output: 163 }), [190, 163, 80, 10, 60]);
  assert.deepEqual(await usage('gemini', apart), [100, 163, 80, 10, 60]);
  assert.deepEqual(await usage('openai-chat', null), Array(5).fill(undefined));
});

test('the times, the causes and the users who gave up are those of summarize', async () => {
  const reports = mixedTraffic(1200);
  const [metrics, summary] = [await recorded(reports), await summarize(reports)];
  const total = (name, pick) => metrics[`streamgauge.${name}`].reduce((sum, point) => sum + pick(point), 0);
  for (const [name, { count, mean }, unit = 1000] of [
    ['visible_latency', summary.visibleLatencyMs],
    ['time_to_last_visible', summary.lastVisibleMs],
    ['total_time', summary.totalMs],
    ['backend_step.duration', summary.backendSteps.retrieval],
    ['output_rate', summary.tokensPerSecond, 1],
    ['gave_up_after', summary.gaveUpAfterMs],
    ['screen.lag', summary.screen.lagMs],
    ['screen.update_gap', summary.screen.gapMs],
    ['screen.longest_freeze', summary.screen.longestFreezeMs],
    ['screen.input_delay', summary.screen.inputDelayMs],
    ['screen.offscreen', summary.screen.offscreenMs],
    ['screen.output_rate', summary.screen.tokensPerSecond, 1],
    ['screen.layout_shift', summary.screen.layoutShift, 1],
  ]) {
    assert.equal(
      total(name, ({ value }) => value.count),
      count,
      name,
    );
    assertNear((unit * total(name, ({ value }) => value.sum)) / count, mean, 1e-6, name);
  }
  const where = (name, wanted, pick) => (point) =>
    point.attributes[name] === wanted ? pick(point.value) : 0;
  assert.equal(total('requests', where('streamgauge.gave_up', 'true', Number)), summary.gaveUp);
  const replies = total('requests', ({ attributes, value }) =>
    (attributes['streamgauge.role'] ?? 'reply') === 'reply' ? value : 0,
  );
  assert.equal(summary.causes.length, 2);
  for (const { code, share } of summary.causes) {
    assertNear(
      total('findings', where('streamgauge.finding.code', code, Number)) / replies,
      share,
      1e-9,
      code,
    );
  }
  assert.equal(
    total(
      'phase.duration',
      where('streamgauge.phase', 'server', ({ count }) => count),
    ),
    summary.phases.server.count,
  );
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
