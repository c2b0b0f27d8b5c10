import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { askingPage } from '../support/asking-page.js';
import { assertNear } from '../support/assertions.js';
import { bundledExample } from '../support/bundled-example.js';
import { launchChromium } from '../support/chromium.js';
import { fakeModel, refusing } from '../support/fake-model.js';
import { chatEvent, chatWrites, paced, sse, words } from '../support/paced.js';
import { eventually, receiver } from '../support/receiver.js';
import { reportWith } from '../support/reports.js';
import { serve } from '../support/server.js';

const MARKER = 'Zq7marker';
const answer = chatWrites(words(`The word ${MARKER} is in the answer that this model gives you today.`), {
  gapMs: 80,
});
answer.splice(-1, 0, [
  answer.at(-1)[0],
  sse({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 20 } }),
]);

// The vendors' SDKs must reach nothing but the test's own server.
const browser = await launchChromium({ args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
after(() => browser.close());

async function open(t, { head, example } = {}) {
  const [collect, model] = [receiver(), fakeModel(paced(answer))];
  const server = await serve({
    '/': askingPage(head),
    '/elsewhere': '<p>Another page',
    '/collect': collect,
    '/v1/chat/completions': model,
    '/refused/chat/completions': refusing(401, MARKER),
    '/stalling/chat/completions': paced(
      answer.map(([atMs, bytes], at) => [atMs / 4 + (at > 8 ? 1000 : 0), bytes]),
    ),
    '/endless/chat/completions': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(chatEvent({ content: 'The first words' })),
    '/example.js': example && (await bundledExample(example)),
  });
  const context = await browser.newContext();
  t.after(() => context.close().then(server.close));
  const page = await context.newPage();
  await page.goto(server.origin);
  return { page, context, collect, model, origin: server.origin, routes: server.routes };
}

async function askWithMarkers(page, path) {
  const init = {
    headers: { authorization: `Bearer ${MARKER}` },
    body: JSON.stringify({ messages: [{ role: 'user', content: MARKER }] }),
  };
  await page.evaluate(([url, init]) => window.ask(url, init), [`${path}?key=${MARKER}`, init]);
}

/** Waits until the engine is reading a stream that never ends. */
async function askEndlessly(page) {
  await page.evaluate(async () => {
    const { observe } = window.streamgauge ?? (await import('/dist/index.js'));
    await new Promise((resolve) => {
      observe(() => undefined, { onUpdate: (live) => live.firstOutputMs !== null && resolve() });
      window.ask('/endless/chat/completions').catch(() => undefined);
    });
  });
}

const metricsIn = (collect) =>
  collect.bodies.flatMap((body) =>
    JSON.parse(body).resourceMetrics.flatMap(({ scopeMetrics }) =>
      scopeMetrics.flatMap(({ metrics }) => metrics),
    ),
  );

async function startTelemetry(page) {
  await page.evaluate(async () => {
    const { startTelemetry } = await import('/example.js');
    const { observe, start } = await import('/dist/index.js');
    // A paint is timed only once the engine has loaded.
    await start({ tokenizer: 'estimate' }).end();
    window.provider = startTelemetry(`${location.origin}/collect`, { match: /chat|collect/ });
    window.reports = [];
    observe((report) => window.reports.push(report), { match: /chat|collect/ });
  });
}

test('the real OpenTelemetry SDK delivers the histograms over OTLP', async (t) => {
  const { page, collect } = await open(t, { example: 'examples/opentelemetry/telemetry.js' });
  await startTelemetry(page);
  await askWithMarkers(page, '/v1/chat/completions');
  await page.waitForFunction(() => window.reports.length === 1);
  await page.evaluate(() => window.provider.forceFlush());
  const [{ timing, speed, cadence }] = await page.evaluate(() => window.reports);

  const seconds = [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92];
  const tokens = [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864];
  const expected = [
    ['gen_ai.client.inference.duration', 's', 1, timing.endMs / 1000, seconds],
    ['gen_ai.client.inference.time_to_first_chunk', 's', 1, timing.firstOutputMs / 1000, seconds],
    [
      'gen_ai.client.inference.time_per_output_chunk',
      's',
      cadence.chunks - 1,
      (timing.lastOutputMs - timing.firstOutputMs) / 1000,
      seconds,
    ],
    ['gen_ai.client.inference.operation.input_tokens', '{token}', 1, 9, tokens],
    ['gen_ai.client.inference.operation.output_tokens', '{token}', 1, 20, tokens],
    ['streamgauge.visible_latency', 's', 1, timing.visibleLatencyMs / 1000],
    ['streamgauge.output_rate', '{token}/s', 1, speed.tokensPerSecond],
  ];
  for (const [name, unit, count, sum, bounds] of expected) {
    const metric = metricsIn(collect).find((each) => each.name === name);
    assert.ok(metric, `no ${name} from ${JSON.stringify({ timing, speed })}`);
    const [point] = metric.histogram.dataPoints;
    assert.deepEqual([metric.unit, Number(point.count)], [unit, count], name);
    assertNear(point.sum, sum, 1e-6, name);
    if (bounds) assert.deepEqual(point.explicitBounds, bounds, name);
  }

  await askWithMarkers(page, '/refused/chat/completions');
  await page.waitForFunction(() => window.reports.length >= 2);
  await page.evaluate(() => window.provider.forceFlush());
  assert.match(collect.bodies.at(-1), /"error.type","value":\{"stringValue":"401"/);
  assert.doesNotMatch(collect.bodies.join(), new RegExp(MARKER, 'i'));
  assert.deepEqual(
    await page.evaluate(() => window.reports.map(({ request }) => request.status)),
    [200, 401],
  );
});

test('OpenTelemetry still gets a stream that the page leaves, and a Meter with no flush is pointed out', async (t) => {
  const { page, collect, origin } = await open(t, { example: 'examples/opentelemetry/telemetry.js' });
  await startTelemetry(page);
  const warnings = await page.evaluate(async () => {
    const { toOpenTelemetry } = await import('/dist/export.js');
    const said = [];
    console.warn = (message) => said.push(message);
    for (const options of [{ flush: null }, undefined])
      toOpenTelemetry(window.provider.getMeter('bare'), options);
    return said;
  });
  assert.match(warnings.join('|'), /^[^|]*last metrics will be lost[^|]*$/);
  await askEndlessly(page);
  await page.goto(`${origin}/elsewhere`);
  await eventually(() => metricsIn(collect).some(({ name }) => name === 'streamgauge.time_to_first_answer'));
});

const SCRIPT_TAG =
  '<script src="/dist/streamgauge.js" data-beacon="/collect" data-match="/chat /collect"></script>';

for (const [how, leave] of Object.entries({
  'goes elsewhere': (page, origin) => page.goto(`${origin}/elsewhere`),
  closes: (page) => page.close({ runBeforeUnload: true }),
})) {
  test(`data-beacon sends a finished and a running stream when the page ${how}, and no text`, async (t) => {
    const { page, context, collect, origin } = await open(t, { head: SCRIPT_TAG });
    await page.evaluate(() => {
      window.reported = 0;
      addEventListener('streamgauge:report', () => window.reported++);
    });
    await askWithMarkers(page, '/v1/chat/completions');
    await page.waitForFunction(() => window.reported === 1);
    await askWithMarkers(page, '/refused/chat/completions');
    await page.waitForFunction(() => window.reported === 2);
    const stored = JSON.stringify([
      await context.storageState({ indexedDB: true }),
      await page.evaluate(() => ({ ...sessionStorage })),
    ]);
    await askEndlessly(page);
    await leave(page, origin);

    await eventually(() => collect.lines().length >= 3);
    const lines = collect.lines().sort((a, b) => a.startedAt - b.startedAt);
    assert.deepEqual(
      lines.map(({ request, outcome, tokens, page, trace }) => [
        request.status,
        outcome,
        tokens.output > 0,
        page.closed,
        trace,
      ]),
      [
        [200, 'complete', true, false, undefined],
        [401, 'error', false, false, undefined],
        [200, 'aborted', true, true, undefined],
      ],
    );
    assert.doesNotMatch(collect.bodies.join() + stored, new RegExp(MARKER, 'i'));
  });
}

test("a backlog for a slow receiver on another origin leaves the page's beacons room, and arrives once", async (t) => {
  const { page } = await open(t);
  const collect = receiver();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const other = await serve({
    async '/collect'(request, response) {
      await held;
      await collect(request, response.setHeader('cache-control', 'no-store'));
    },
  });
  t.after(other.close);
  const taken = await page.evaluate(
    async ([report, url]) => {
      const { toBeacon } = await import('/dist/export.js');
      const beacons = [
        toBeacon(url, { delayMs: 50 }),
        toBeacon(url, { delayMs: 50 }),
        toBeacon(url, { delayMs: 50 }),
      ];
      for (let id = 0; id < 150; id++) beacons[id % 3]({ ...report, id });
      for (const beacon of beacons) beacon.flush();
      return navigator.sendBeacon('/collect', 'x'.repeat(32 * 1024));
    },
    [reportWith(), `${other.origin}/collect`],
  );
  release();
  assert.equal(taken, true);
  await eventually(() => collect.lines().length >= 150);
  assert.deepEqual(
    collect
      .lines()
      .map(({ id }) => id)
      .sort((a, b) => a - b),
    [...Array(150).keys()],
  );
  assert.ok(Buffer.byteLength(collect.bodies.join('')) > 3 * 65_536);
});

/** Sends a question to `path`, once the engine is there to time the paint, and gives the report. */
function send(page, path, init) {
  return page.evaluate(
    async ([path, init]) => {
      const { observe, start, startTurn } = window.streamgauge ?? (await import('/dist/index.js'));
      await start({ tokenizer: 'estimate' }).end();
      const reported = new Promise((resolve) => observe(resolve));
      startTurn();
      await window.ask(path, init);
      return reported;
    },
    [path, init],
  );
}

test("a real trace has the answer's tracks where the page's own marks are, and the page sees no entry", async (t) => {
  const { page } = await open(t, { head: '<script src="/dist/streamgauge.js" data-debug></script>' });
  await page.evaluate(() => {
    const inner = fetch;
    window.fetch = (...args) => {
      console.timeStamp(`before ${args[0]}`);
      const sent = inner(...args);
      console.timeStamp(`after ${args[0]}`);
      return sent;
    };
  });
  await browser.startTracing(page, { categories: ['devtools.timeline'] });
  const report = await send(page, '/stalling/chat/completions');
  const stamps = JSON.parse(await browser.stopTracing()).traceEvents.filter(
    ({ name }) => name === 'TimeStamp',
  );
  const bars = stamps.map(({ args }) => args.data).filter(({ trackGroup }) => trackGroup === 'streamgauge');
  const [before, after] = ['before', 'after'].map(
    (label) => stamps.find(({ args }) => args.data.message.startsWith(`${label} /stalling`)).ts,
  );

  const [whole, ...phases] = bars.filter(({ track, name }) => track === 'Replies' && name !== 'Answer');
  assert.equal(whole.name, 'test-model');
  assert.ok(bars.some(({ track, name }) => track === 'Findings' && name === 'stall'));
  for (const [label, phase] of Object.entries({ Server: 'server', Streaming: 'streaming' })) {
    const { start, end } = phases.find(({ name }) => name === label);
    const { durationMs } = report.diagnosis.phases.find(({ name }) => name === phase);
    assertNear((end - start) / 1000, durationMs, 0.3, phase);
    assert.ok(whole.start <= start && end <= whole.end);
  }
  // The report's start is in whole milliseconds of another clock.
  const [stall] = bars.filter(({ track }) => track === 'Stalls');
  const requestAt = stall.start - 1000 * report.cadence.stalls[0].atMs;
  assert.ok(before - 3000 < requestAt && requestAt < after + 3000, `${[before, requestAt, after]}`);
  assert.deepEqual(
    await page.evaluate(() => ['mark', 'measure'].flatMap((type) => performance.getEntriesByType(type))),
    [],
  );
});

test("the real OpenTelemetry SDK delivers spans in the request's trace, also as the page is left", async (t) => {
  const { page, collect, origin } = await open(t, { example: 'examples/opentelemetry/traces.js' });
  await page.evaluate(
    async () => void (await import('/example.js')).startTracing(`${location.origin}/collect`),
  );
  const [traceId, spanId] = ['a1'.repeat(16), 'b2'.repeat(8)];
  const report = await send(page, '/v1/chat/completions', {
    headers: { traceparent: `00-${traceId}-${spanId}-01` },
  });
  await askEndlessly(page);
  await page.goto(`${origin}/elsewhere`);

  const spans = () =>
    collect.bodies.flatMap((body) =>
      JSON.parse(body).resourceSpans[0].scopeSpans.flatMap(({ spans }) => spans),
    );
  await eventually(() => /"stringValue":"aborted"/.test(collect.bodies));
  const named = await eventually(() => {
    const inTrace = spans().filter((span) => span.traceId === traceId);
    return inTrace[0] && Object.fromEntries(inTrace.reverse().map((span) => [span.name, span]));
  });
  assert.deepEqual(
    ['chat turn', 'chat test-model', 'streaming'].map((name) => named[name].parentSpanId),
    [spanId, named['chat turn'].spanId, named['chat test-model'].spanId],
  );
  assert.doesNotMatch(JSON.stringify(report), new RegExp(`${traceId}|${spanId}`));
  assert.doesNotMatch(collect.bodies.join(), new RegExp(MARKER, 'i'));
});

test("the Sentry recipe puts the same spans in the request's trace", async (t) => {
  const { page, collect, model, origin } = await open(t, { example: 'examples/tracing/sentry.js' });
  await page.evaluate(
    async (dsn) => (await import('/example.js')).startSentry({ dsn, tunnel: '/collect' }),
    `${origin.replace('//', '//key@')}/1`,
  );
  const { timing } = await send(page, '/v1/chat/completions');
  const named = (wanted) =>
    collect.bodies
      .flatMap((body) => body.split('\n'))
      .flatMap((line) => JSON.parse(line).items ?? [])
      .find(({ name }) => name === wanted);
  const [turn, answer, phase] = await Promise.all(
    ['chat turn', 'chat test-model', 'streaming'].map((name) => eventually(() => named(name))),
  );
  const [traceId, spanId] = model.requests[0].headers['sentry-trace'].split('-');
  assert.deepEqual(
    [phase.trace_id, turn.parent_span_id, answer.parent_span_id, phase.parent_span_id],
    [traceId, spanId, turn.span_id, answer.span_id],
  );
  assertNear(1000 * (answer.end_timestamp - answer.start_timestamp), timing.endMs, 0.1);
  assert.equal(answer.attributes['gen_ai.usage.output_tokens'].value, 20);
});

test('the PostHog recipe sends a flat record, also of an answer that the page leaves', async (t) => {
  const { page, collect, origin, routes } = await open(t, { example: 'examples/tracing/posthog.js' });
  routes['/e/'] = collect;
  await page.evaluate(async () =>
    (await import('/example.js')).startPostHog('key', {
      api_host: location.origin,
      advanced_disable_flags: true,
      disable_compression: true,
      disable_external_dependency_loading: true,
      // PostHog takes a headless browser for a bot.
      opt_out_useragent_filter: true,
    }),
  );
  const { id, timing } = await send(page, '/v1/chat/completions');
  await askEndlessly(page);
  await page.goto(`${origin}/elsewhere`);

  // What leaves with the page is in base64.
  const jsonOf = (body) => (/^[[{]/.test(body) ? body : atob(decodeURIComponent(body).replace('data=', '')));
  const recordWhere = (name, value) =>
    collect.bodies
      .map((body) => JSON.parse(jsonOf(body)))
      .flatMap((sent) => sent.batch ?? sent)
      .find(({ event, properties }) => event === 'llm_answer' && properties[name] === value)?.properties;
  const record = await eventually(() => recordWhere('id', id));
  assert.deepEqual(
    [record['timing.visibleLatencyMs'], record['turn.role']],
    [timing.visibleLatencyMs, 'reply'],
  );
  await eventually(() => recordWhere('page.closed', true));
});

test("the Datadog recipe's action holds the request's trace id", async (t) => {
  const { page, collect, model, origin } = await open(t, { example: 'examples/tracing/datadog.js' });
  await page.evaluate(async () => {
    const { origin } = location;
    const options = {
      applicationId: 'app',
      clientToken: 'token',
      service: 'chat',
      proxy: `${origin}/collect`,
      allowedTracingUrls: [origin],
    };
    window.reported = 0;
    (await import('/dist/index.js')).observe(() => window.reported++);
    await (await import('/example.js')).startDatadog({ ...options, telemetrySampleRate: 0 });
  });
  await page.waitForFunction(() => window.DD_RUM.getInternalContext());
  await page.evaluate(() => window.ask('/v1/chat/completions'));
  await page.waitForFunction(() => window.reported === 1);
  await page.goto(`${origin}/elsewhere`);
  const events = () => collect.bodies.flatMap((body) => body.split('\n')).map((line) => JSON.parse(line));
  const { context } = await eventually(() =>
    events().find(({ action }) => action?.target.name === 'streamgauge'),
  );
  assert.deepEqual(
    [context.traceId, context['timing.firstOutputMs'] >= 100],
    [model.requests[0].headers.traceparent.split('-')[1], true],
  );
});
