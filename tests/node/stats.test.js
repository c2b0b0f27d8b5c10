import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSummarizer, groupReports } from '../../dist/export.js';
import { compare, summarize } from '../../dist/index.js';
import { assertNear } from '../support/assertions.js';
import { NOON, logNormal, mixedTraffic, reportWith, times } from '../support/reports.js';

const codes = (notices) => notices.map(({ code }) => code).filter((code) => code !== 'few-samples');
const atRate = (rate) => reportWith({ 'speed.tokensPerSecond': rate, 'speed.interTokenMs': 1000 / rate });
const many = (count, changes) => times(count, () => reportWith(changes));

/** By `summarize`, which `groupReports` must agree with. */
async function groupSizes(reports, by) {
  const sizes = Object.entries((await summarize(reports, { by })).groups).map(([name, group]) => [
    name,
    group.requests,
  ]);
  const members = [...(await groupReports(reports, by))].map(([name, { length }]) => [name, length]);
  assert.deepEqual(new Map(members), new Map(sizes));
  return sizes;
}

test("percentiles equal numpy's inverted_cdf", async () => {
  // np.percentile([i * 7919 % 10007 for i in range(1, n + 1)], [1, 10, 50, 90, 99], method='inverted_cdf')
  const fromNumpy = {
    1: [7919, 7919, 7919, 7919, 7919],
    2: [5831, 5831, 5831, 7919, 7919],
    3: [3743, 3743, 5831, 7919, 7919],
    10: [1222, 1222, 5398, 9141, 9574],
    99: [125, 1068, 5167, 9064, 9930],
    100: [125, 1068, 4965, 8987, 9853],
    101: [202, 1145, 5167, 9064, 9853],
    1000: [105, 1010, 5003, 9006, 9901],
  };
  for (const [count, expected] of Object.entries(fromNumpy)) {
    const reports = times(+count, (at) => reportWith({ 'timing.firstOutputMs': ((at + 1) * 7919) % 10007 }));
    const { p1, p10, p50, p90, p99, fewSamples } = (await summarize(reports)).firstOutputMs;
    assert.deepEqual([p1, p10, p50, p90, p99], expected);
    assert.equal(fewSamples, count < 100);
  }
});

test('100 streams at 30 tokens a second are 30 each and 3,000 together', async () => {
  const summary = await summarize(
    many(100, { 'speed.tokensPerSecond': 30, 'tokens.output': 300, 'timing.endMs': 10_000 }),
  );
  assert.deepEqual([summary.tokensPerSecond.p50, summary.systemTokensPerSecond], [30, 3000]);
  assert.deepEqual(summary.findings, []);
});

test('no reports give counts of zero and no figures', async () => {
  const { requests, endMs, systemTokensPerSecond, groups } = await summarize([], { by: 'model' });
  assert.deepEqual([requests, endMs, systemTokensPerSecond, groups], [0, null, null, {}]);
  assert.equal((await compare([], [reportWith()])).endMs, null);
});

test('failures are counted, and a quick one does not shorten the total time', async () => {
  const refused = { outcome: 'error', errorKind: 'http', 'timing.endMs': 5, 'tokens.output': null };
  const summary = await summarize([
    reportWith(),
    ...many(2, refused),
    reportWith({ outcome: 'truncated' }),
    reportWith({ outcome: 'aborted' }),
  ]);
  assert.deepEqual([summary.requests, summary.failures, summary.aborted], [5, 3, 1]);
  assert.deepEqual(summary.failureKinds, { http: 2, truncated: 1 });
  assert.deepEqual([summary.endMs.count, summary.endMs.min], [1, 3200]);
});

test('simulated reports count only alone or on request, and a finding says so', async () => {
  const simulated = many(3, { simulated: true, 'speed.tokensPerSecond': 3000 });
  const mixed = await summarize([reportWith(), ...simulated]);
  assert.deepEqual(
    [mixed.requests, mixed.tokensPerSecond.max, codes(mixed.findings)],
    [1, 50, ['simulated-left-out']],
  );
  for (const summary of [
    await summarize(simulated),
    await summarize([reportWith(), ...simulated], { includeSimulated: true }),
  ]) {
    assert.deepEqual(
      [summary.simulated, summary.tokensPerSecond.max, codes(summary.findings)],
      [3, 3000, ['simulated']],
    );
  }
});

test('a hidden tab adds arrival times and no visible time', async () => {
  const shown = reportWith({ 'timing.visibleLatencyMs': 400 });
  const summary = await summarize([
    shown,
    reportWith({ 'timing.visibleLatencyMs': 9000, 'page.hidden': true }),
  ]);
  assert.deepEqual([summary.visibleLatencyMs.max, summary.firstOutputMs.count], [400, 2]);
  assert.deepEqual(codes(summary.findings), ['hidden-tabs']);
});

test('mixed token counts, unreadable streams and a long tail are findings', async () => {
  const found = async (changes) => codes((await summarize([...many(2), reportWith(changes)])).findings);
  assert.deepEqual(await found({ 'tokens.source': 'estimate' }), ['mixed-token-counts']);
  assert.deepEqual(await found({ 'tokens.output': null }), ['unreadable']);
  assert.deepEqual(await found({ 'timing.firstOutputMs': 5001 }), ['long-tail']);
  assert.deepEqual(await found({ 'timing.firstOutputMs': 5000 }), []);
});

test('groups by model, URL, label, prompt length and hour', async () => {
  const reports = [
    reportWith({
      'request.model': 'a',
      'request.url': '/x',
      labels: { plan: '__proto__' },
      'tokens.prompt': 10_000,
    }),
    reportWith({ 'request.model': 'a', 'request.url': '/y', labels: { plan: 'pro' }, 'tokens.prompt': 1000 }),
    reportWith({ 'request.model': null, 'request.url': '/y', startedAt: NOON - 3 * 3_600_000 }),
  ];
  assert.deepEqual(await groupSizes(reports, 'model'), [
    ['(none)', 1],
    ['a', 2],
  ]);
  assert.deepEqual(await groupSizes(reports, 'url'), [
    ['/x', 1],
    ['/y', 2],
  ]);
  assert.deepEqual(await groupSizes(reports, 'labels.plan'), [
    ['(none)', 1],
    ['__proto__', 1],
    ['pro', 1],
  ]);
  assert.deepEqual(await groupSizes(reports, 'promptLength'), [
    ['(none)', 1],
    ['300-2999', 1],
    ['3000-29999', 1],
  ]);
  assert.deepEqual(await groupSizes(reports, 'hour'), [
    ['09:00', 1],
    ['12:00', 2],
  ]);
  const dated = reportWith({ 'request.model': 'a-2026-10', 'request.requestedModel': 'a' });
  assert.deepEqual(await groupSizes([dated, reports[0]], 'requestedModel'), [['a', 2]]);
  await assert.rejects(summarize(reports, { by: 'plan' }), /cannot group by "plan".*labels\.<name>/);
});

test('groups by where a report is from, by its role and by its date', async () => {
  const page = { ...reportWith().page, visit: 'v', sampleRate: 0.25, device: 'phone', browser: 'webkit' };
  const reports = [
    reportWith({ page, version: '0.2.0', turn: { role: 'aside' }, startedAt: Date.UTC(2028, 1, 29, 23, 59) }),
    reportWith({ page: { hidden: false }, version: undefined, startedAt: Date.UTC(2027, 0, 1) }),
  ];
  for (const [by, names] of Object.entries({
    version: ['(none)', '0.2.0'],
    visit: ['(none)', 'v'],
    sampleRate: ['1', '0.25'],
    device: ['(none)', 'phone'],
    'page.browser': ['(none)', 'webkit'],
    role: ['(none)', 'aside'],
    day: ['2027-01-01', '2028-02-29'],
    dayHour: ['2027-01-01 00:00', '2028-02-29 23:00'],
  }))
    assert.deepEqual(
      await groupSizes(reports, by),
      names.map((name) => [name, 1]),
    );
});

test('a summarizer gives for any part what summarize and compare give for those reports', async () => {
  const reports = mixedTraffic(200);
  const summarizer = await createSummarizer();
  for (const report of reports) summarizer.add(report, 'monday.jsonl');
  assert.deepEqual(summarizer.summarize({ by: 'model' }), await summarize(reports, { by: 'model' }));

  const from = NOON - 43_200_000;
  const ofModel = (model) => reports.filter((it) => it.request.model === model && it.startedAt >= from);
  const [a, b] = ['a', 'b'].map((model) => ({ where: { model, file: 'monday.jsonl' }, from }));
  assert.deepEqual(summarizer.compare(a, b), await compare(ofModel('a'), ofModel('b')));
  const oldestFirst = summarizer.groups({ by: 'labels.release', until: from }).map(({ name }) => name);
  assert.deepEqual([oldestFirst, summarizer.labelNames()], [['2.1', '2.2', '2.0', '(none)'], ['release']]);

  assert.throws(() => summarizer.add(reportWith({ outcome: 'fine' })), /report\.outcome: /);
  assert.throws(() => summarizer.summarize({ where: { plan: 'pro' } }), /cannot group by "plan"/);
  summarizer.forgetBefore(from);
  assert.deepEqual(summarizer.summarize(), await summarize(reports.slice(0, 101)));
  assert.equal(summarizer.size, 101);
});

test("Anthropic's cached tokens are part of the prompt", async () => {
  const usage = { 'tokens.provider': { input: 500, cachedInput: 500 } };
  const figures = async (format) => {
    const { promptTokens, cachedPromptShare } = await summarize([
      reportWith({ ...usage, 'request.format': format }),
    ]);
    return [promptTokens.p50, cachedPromptShare.p50];
  };
  assert.deepEqual(
    [await figures('anthropic'), await figures('openai-chat')],
    [
      [1000, 0.5],
      [500, 1],
    ],
  );
});

test('a stored report reads like a fresh one', async () => {
  const later = reportWith({ trace: undefined, cost: 1, 'timing.newMs': 2, 'request.format': 'new-format' });
  const withoutNulls = JSON.parse(JSON.stringify(later, (_, value) => value ?? undefined));
  assert.deepEqual(await summarize([withoutNulls]), await summarize([reportWith()]));
});

test('anything else is refused by its index and field', async () => {
  const refusals = [
    [null, /reports\[1\]: invalid type: null, expected a report/],
    [{}, /reports\[1\]: missing field `schema`/],
    [reportWith({ schema: 2 }), /reports\[1\]\.schema: this release reads schema 1, not 2/],
    [reportWith({ 'timing.endMs': '12' }), /reports\[1\]\.timing\.endMs: .*string "12", expected a number/],
    [reportWith({ 'speed.tokensPerSecond': NaN }), /reports\[1\]\.speed\.tokensPerSecond: .*NaN/],
    [reportWith({ 'timing.firstOutputMs': -1 }), /reports\[1\]\.timing\.firstOutputMs/],
    [reportWith({ outcome: 'fine' }), /reports\[1\]\.outcome: .*`fine`/],
  ];
  for (const [bad, message] of refusals)
    await assert.rejects(summarize([reportWith(), bad]), { name: 'TypeError', message });
  await assert.rejects(compare([reportWith()], [7]), /after\[0\]/);
  await assert.rejects(summarize(reportWith()), /reports must be an array/);
  assert.equal((await summarize([reportWith()])).requests, 1);
});

test('30 against 45 tokens a second is +50% and better', async () => {
  const [slow, fast] = [30, 45].map((median) => times(21, (index) => atRate(median + (index - 10) / 4)));
  const { tokensPerSecond, interTokenMs, warnings } = await compare(slow, fast);
  assert.deepEqual(
    [tokensPerSecond.percent, tokensPerSecond.verdict, interTokenMs.verdict],
    [50, 'better', 'better'],
  );
  assert.ok(tokensPerSecond.interval[0] < 50 && 50 < tokensPerSecond.interval[1]);
  assertNear(interTokenMs.difference, -11.1, 0.02);
  assert.deepEqual(warnings, []);
  assert.equal((await compare(fast, slow)).tokensPerSecond.verdict, 'worse');
});

test('about 95% of pairs from one distribution are unclear', async (t) => {
  const draw = logNormal(2026, 50);
  const side = () => times(50, () => atRate(draw()));
  let unclear = 0;
  for (let pair = 0; pair < 200; pair++) {
    if ((await compare(side(), side())).tokensPerSecond.verdict === 'unclear') unclear++;
  }
  t.diagnostic(`${unclear} of 200`);
  assertNear(unclear, 190, 7);
});

test('the interval depends on the seed and not on the order of the reports', async () => {
  const draw = logNormal(5, 50);
  const [before, after] = times(2, () => times(2000, () => atRate(draw())));
  const interval = async (...args) => (await compare(...args)).tokensPerSecond.interval;
  assert.deepEqual(await interval(before.toReversed(), after), await interval(before, after));
  assert.notDeepEqual(await interval(before, after, { seed: 1 }), await interval(before, after));
});

test('a comparison warns of different workloads', async () => {
  const usual = { 'tokens.prompt': 1000, 'tokens.provider': { input: 1000, cachedInput: 0 } };
  const warned = async (changes) => {
    const after = times(10, (index) => reportWith({ ...usual, ...changes(index) }));
    return codes((await compare(many(10, usual), after)).warnings);
  };
  assert.deepEqual(await warned(() => ({ 'tokens.prompt': 1100 })), []);
  assert.deepEqual(await warned(() => ({ 'tokens.prompt': 10_000 })), ['different-prompt-length']);
  assert.deepEqual(await warned(() => ({ 'tokens.output': 1000 })), ['different-output-length']);
  assert.deepEqual(await warned((index) => ({ startedAt: NOON + index * 5000 })), ['different-concurrency']);
  assert.deepEqual(await warned(() => ({ 'tokens.provider': { input: 1000, cachedInput: 900 } })), [
    'different-cache-use',
  ]);
  assert.deepEqual(await warned((index) => (index < 3 ? { outcome: 'error' } : {})), [
    'different-failure-rate',
  ]);
  const gaveUp = { outcome: 'aborted', 'timing.firstAnswerMs': null };
  assert.deepEqual(await warned((index) => (index < 3 ? gaveUp : {})), ['different-give-up-rate']);
  assert.deepEqual(await warned(() => ({ 'tokens.source': 'estimate' })), ['mixed-token-counts']);
  assert.deepEqual(await warned(() => ({ simulated: true })), ['simulated']);
});
