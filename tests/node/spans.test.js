import assert from 'node:assert/strict';
import { test } from 'node:test';
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { toDevTools, toSpans, traceOf } from '../../dist/export.js';
import { analyze, wrapFetch } from '../../dist/index.js';
import { ANSWERS } from '../support/fake-model.js';
import { sse } from '../support/paced.js';
import { NOON, reportWith } from '../support/reports.js';
import { serve } from '../support/server.js';

const msFromNoon = ([seconds, nanoseconds]) => Math.round((seconds - NOON / 1000) * 1000 + nanoseconds / 1e6);

/** `spans()` gives what the real SDK has made, and `outline()` each as "name start..end in parent". */
function tracing(options) {
  const exporter = new InMemorySpanExporter();
  const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
  const spans = () => exporter.getFinishedSpans();
  const parentOf = ({ parentSpanContext }) =>
    spans().find((span) => span.spanContext().spanId === parentSpanContext?.spanId);
  const lineOf = (span) =>
    `${span.name} ${msFromNoon(span.startTime)}..${msFromNoon(span.endTime)} in ${parentOf(span)?.name}`;
  const outline = (wanted = /./) =>
    spans()
      .map(lineOf)
      .filter((line) => wanted.test(line));
  return { trace: toSpans(provider.getTracer('test'), options), spans, outline };
}

/** An answer of the turn that began at noon. Its request is made at `atMs`. */
const inTurn = (role, atMs, changes) =>
  reportWith({
    startedAt: NOON + atMs,
    turn: { id: 'turn', index: 0, role },
    'request.model': role ?? 'any',
    'timing.userActionMs': -atMs,
    'diagnosis.phases': [
      { name: 'page', durationMs: 20 },
      { name: 'earlier-requests', durationMs: atMs - 20 },
      ...reportWith().diagnosis.phases,
    ],
    ...changes,
  });

test('a turn runs from the Send to the end of its reply, whatever steps and asides it has', () => {
  const { trace, outline } = tracing();
  trace(inTurn('aside', 30, { 'timing.endMs': 3100 }));
  trace(inTurn('step', 20));
  trace(inTurn('reply', 4000, { 'timing.lastVisibleMs': 3500 }));
  trace(inTurn('aside', 8000));
  assert.deepEqual(outline(/^chat|in chat (reply|turn)/), [
    'chat step 20..3220 in chat turn',
    'chat aside 30..3130 in chat turn',
    'server 4000..5000 in chat reply',
    'streaming 5000..7000 in chat reply',
    'chat reply 4000..7200 in chat turn',
    'page 0..20 in chat turn',
    'earlier-requests 20..4000 in chat turn',
    'chat turn 0..7500 in undefined',
    'chat aside 8000..11200 in chat turn',
  ]);
});

test('a turn outlasts a failure that is tried again, and else ends with it', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const refused = inTurn(null, 20, {
    outcome: 'error',
    errorKind: 'http',
    finishReason: null,
    'request.status': 429,
    'timing.firstAnswerMs': null,
  });
  for (const [reports, line, code] of [
    [[refused, inTurn('reply', 4000, { outcome: 'unknown' })], 'chat turn 0..7200 in undefined', 0],
    [[refused], 'chat turn 0..3220 in undefined', 2],
  ]) {
    const { trace, spans, outline } = tracing();
    reports.forEach(trace);
    const { status, attributes } = spans().find(({ name }) => name === 'chat any');
    assert.deepEqual(
      [status.code, attributes['error.type'], attributes['gen_ai.response.finish_reasons']],
      [2, '429', ['error']],
    );
    t.mock.timers.tick(300_000);
    assert.deepEqual([outline(/^chat turn/), spans().at(-1).status.code], [[line], code]);
  }
});

test("an answer's span has the conventions' attributes, and its findings as events", () => {
  const { trace, spans } = tracing({ provider: 'acme' });
  trace(reportWith({ simulated: true }));
  const report = inTurn('reply', 20, {
    id: 'report',
    labels: { release: '2.4' },
    finishReason: 'tool-calls',
    page: { ...reportWith().page, visit: 'visit', sampleRate: 0.5, device: 'phone', browser: 'webkit' },
    'request.url': 'https://chat.example/api',
    'request.responseId': 'msg_1',
    'tokens.provider': { input: 100, cachedInput: 80, cacheWrite: 0, output: 105 },
    'timing.visibleLatencyMs': 1040,
    'network.serverTiming': [{ name: 'retrieval', durationMs: 900 }],
    'diagnosis.findings': [{ code: 'stall', evidence: { atMs: 1500, longestMs: 600 } }],
  });
  trace(report);
  const [{ kind, attributes, events }, ...others] = spans().filter(
    ({ attributes }) => attributes['gen_ai.operation.name'],
  );
  assert.deepEqual([kind, others], [2, []]);
  assert.deepEqual(attributes, {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'acme',
    'gen_ai.request.model': 'reply',
    'gen_ai.request.stream': true,
    'gen_ai.response.model': 'reply',
    'gen_ai.response.id': 'msg_1',
    'gen_ai.response.finish_reasons': ['tool_call'],
    'gen_ai.response.time_to_first_chunk': 1,
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.output_tokens': 105,
    'gen_ai.usage.cache_read.input_tokens': 80,
    'server.address': 'chat.example',
    'server.port': 443,
    'streamgauge.report.id': 'report',
    'streamgauge.turn.id': 'turn',
    'streamgauge.role': 'reply',
    'streamgauge.outcome': 'complete',
    'streamgauge.visible_latency': 1.04,
    'streamgauge.output_rate': 50,
    'streamgauge.delivery': report.diagnosis.delivery,
    'streamgauge.dominant_phase': 'server',
    'streamgauge.findings': ['stall'],
    'streamgauge.backend_step.retrieval': 0.9,
    'streamgauge.label.release': '2.4',
    'streamgauge.version': report.version,
    'streamgauge.visit': 'visit',
    'streamgauge.sample_rate': 0.5,
    'streamgauge.device': 'phone',
    'streamgauge.browser': 'webkit',
  });
  assert.deepEqual(
    events.map(({ name, time, attributes }) => [name, msFromNoon(time), attributes]),
    [
      [
        'streamgauge.finding',
        1520,
        {
          'streamgauge.finding.code': 'stall',
          'streamgauge.finding.atMs': 1500,
          'streamgauge.finding.longestMs': 600,
        },
      ],
    ],
  );
  assert.throws(() => toSpans({}), /needs a Tracer/);
});

test('phases lie where they happened around tools, also one whose result came with its call', async (t) => {
  const text = (delta) => sse({ type: 'text-delta', id: 'text', delta });
  const call = (toolCallId) =>
    sse({ type: 'tool-input-available', toolCallId, toolName: 'find', input: { page: 1 } });
  const result = (toolCallId) => sse({ type: 'tool-output-available', toolCallId, output: {} });
  const writes = [
    [100, sse({ type: 'start' }) + call('quick') + result('quick')],
    [400, text('Let me')],
    [500, text(' look.')],
    [600, call('slow')],
    [1600, result('slow')],
    [1900, text(' Here')],
    [2000, text(' it is.') + sse({ type: 'finish' })],
  ];
  const chunks = writes.map(([atMs, bytes]) => [atMs, new TextEncoder().encode(bytes)]);
  const recording = { status: 200, contentType: 'text/event-stream', headersAtMs: 0, endAtMs: 2000, chunks };
  const report = { ...(await analyze(recording, { tokenizer: 'estimate' })), startedAt: NOON };
  const { trace, outline } = tracing();
  trace(report);
  assert.deepEqual(outline(/in chat/), [
    'server 0..100 in chat',
    'server 100..400 in chat',
    'streaming 400..600 in chat',
    'tool 600..1600 in chat',
    'server 1600..1900 in chat',
    'streaming 1900..2000 in chat',
  ]);

  const timeStamp = t.mock.method(console, 'timeStamp');
  toDevTools()({ ...report, screen: { freezes: [{ atMs: 450, durationMs: 300 }] } });
  assert.deepEqual(
    timeStamp.mock.calls.map(
      ({ arguments: [label, start, end, track] }) => `${track}: ${label} ${Math.round(end - start)}`,
    ),
    [
      ...[
        'Answer 2000',
        'Server 100',
        'Server 300',
        'Streaming 200',
        'Tools 1000',
        'Server 300',
        'Streaming 100',
      ].map((bar) => `Replies: ${bar}`),
      'Tool waits: Tool wait 1000',
      'Freezes: Freeze 300',
    ],
  );
});

test("each answer joins its own request's trace and keeps to its sampling, and no report holds the ids", async (t) => {
  const server = await serve({ '/v1/chat/completions': ANSWERS.openai });
  t.after(server.close);
  const ask = (role, traceparent) =>
    new Promise((resolve) => {
      const inRole = (report) => resolve(Object.assign(report, { turn: role && { id: 'turn', role } }));
      const init = { method: 'POST', headers: { traceparent } };
      wrapFetch(fetch, inRole, { tokenizer: 'estimate' })(`${server.origin}/v1/chat/completions`, init).then(
        (response) => response.text(),
      );
    });
  const header = (digit, flags = '01') => `00-${digit.repeat(32)}-${digit.repeat(16)}-${flags}`;
  const reports = await Promise.all([
    ask('aside', header('a')),
    ask('reply', header('b')),
    ask(null, header('c', '00')),
    ask(null, 'no trace'),
  ]);
  const { trace, spans } = tracing();
  reports.forEach(trace);

  const [reply, turn, aside, alone, ...others] = spans().filter(({ name }) => name.startsWith('chat'));
  assert.deepEqual(
    [turn, reply, aside, alone].map(({ parentSpanContext }) => parentSpanContext?.spanId),
    ['b'.repeat(16), turn.spanContext().spanId, 'a'.repeat(16), undefined],
  );
  assert.deepEqual(
    [reply.spanContext().traceId, aside.links[0].context, others],
    ['b'.repeat(32), turn.spanContext(), []],
  );
  for (const copy of [{ ...reports[1] }, structuredClone(reports[1])]) assert.equal(traceOf(copy), undefined);
  assert.doesNotMatch(JSON.stringify(reports[1]), /b{16}/);
});
