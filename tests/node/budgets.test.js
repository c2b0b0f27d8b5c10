// Budgets, as `missedBudgets` and `audit` both hold them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { missedBudgets } from '../../dist/playwright.js';
import { reportWith, times } from '../support/reports.js';

const reply = (index, changes) =>
  reportWith({
    turn: { id: `${index}`, index: 0, role: 'reply' },
    'timing.visibleLatencyMs': 100 * (index + 1),
    ...changes,
  });
const slowToAsk = { code: 'page-work', evidence: { pageMs: 700 } };
const steps = (durationMs) => ({
  'network.serverTiming': times(2, () => ({ name: 'rag.search', durationMs })),
});
/** From 100 to 1,000 ms. The slowest two have a finding. */
const ten = times(10, (index) =>
  reply(index, { ...steps(50), 'diagnosis.findings': index < 8 ? [] : [slowToAsk] }),
);

test('each kind of budget is met at its limit, and missed just past it', () => {
  for (const [met, missed, sentence] of [
    ['timing.visibleLatencyMs<=500', 'timing.visibleLatencyMs<500', /the median of 10 replies was 500.ms\./],
    ['p90(timing.visibleLatencyMs) <= 0.9s', 'p91(timing.visibleLatencyMs)<=900ms', /the p91 .* 1\.00.s\./],
    ['min(timing.visibleLatencyMs)>=100', 'min(timing.visibleLatencyMs)>100', /the least .* 100.ms\./],
    ['findings.page-work<=2', 'findings.page-work<=0', /2 of 10 replies had the finding page-work\./],
    ['findings.page-work<=20%', 'findings.page-work<20%', /< 20% was missed/],
    ['backendSteps.rag.search<=100', 'backendSteps.rag.search<=99', /was 100.ms\./],
    ['outcomes.complete>=100%', 'outcomes.unknown>=1', /0 of 10 replies had the outcome unknown\./],
    ['cadence.stalls<=0', 'backendSteps.gone<=100', /measured in 0 of 10 replies\./],
  ]) {
    const sentences = missedBudgets(ten, [met, missed]);
    assert.equal(sentences.length, 1, missed);
    assert.match(sentences[0], sentence);
  }
});

test('a sentence has the findings of the replies that are over the limit', () => {
  const [tail, fast] = missedBudgets(ten, [
    'max(timing.visibleLatencyMs)<=900',
    'timing.visibleLatencyMs>=700',
  ]);
  assert.match(tail, /The page was slow to ask \(page-work\)\. The request left 700.ms after/);
  assert.doesNotMatch(fast, /page-work/);
});

test('a budget that names nothing is refused, with what it could name', () => {
  for (const [budget, cause] of [
    [
      'timing.firstText<=1',
      /no number at timing\.firstText\. After "timing\." comes one of: .*visibleLatencyMs/,
    ],
    ['screen.lagMs<=1', /no number at screen\.lagMs/],
    ['request.model<=1', /no number at request\.model/],
    ['findings.buffering<=0', /proxy-buffering/],
    ['outcomes.failed<=0', /truncated/],
    ['diagnosis.phases.backend<=1', /server/],
    ['backendSteps.<=1', /no number/],
    ['p101(timing.endMs)<=1', /p1 to p99/],
    ['p95(findings.stall)<=0', /leave out p95/],
    ['timing.endMs<=5%', /not measured in %/],
    ['tokens.answer<=5s', /not measured in s/],
    ['timing.endMs<=fast', /must be a number/],
    ['timing.endMs=5', /Write a field/],
  ])
    assert.throws(() => missedBudgets([], [budget]), cause);
});

test('nothing passes for a reply that is missing, failed, unseen or mostly unmeasured', () => {
  const budgets = ['timing.visibleLatencyMs<=5s'];
  const title = reply(1, { turn: { id: '1', index: 0, role: 'aside' } });
  const cut = reply(1, { outcome: 'truncated' });
  const unseen = reply(1, { 'timing.visibleLatencyMs': null, 'timing.visibleUnavailable': 'offscreen' });
  for (const [reports, sentence] of [
    [[], /^No reply was measured/],
    [[title], /^No reply was measured/],
    [[reply(0), title], /^Turn 2 of 2 got no reply\.$/],
    [[reply(0), cut], /^Reply 2 of 2 failed: the reply did not finish: cut short\.$/],
    [[reply(0), unseen], /^Reply 2 of 2 failed: the reply was not seen.*not in view\.$/],
  ])
    assert.match(missedBudgets(reports, budgets).join('\n'), sentence);
  const withheld = times(3, (index) => reply(index, index ? { 'speed.tokensPerSecond': null } : {}));
  assert.match(missedBudgets(withheld, ['speed.tokensPerSecond>=1'])[0], /measured in 1 of 3 replies/);

  assert.deepEqual(missedBudgets([reply(0, { outcome: 'unknown' }), reply(1, { turn: null })], budgets), []);
  assert.deepEqual(missedBudgets([reply(0), cut], [...budgets, 'outcomes.truncated<=1']), []);
  assert.equal(
    missedBudgets([reply(0), cut], ['outcomes.truncated<=1', 'min(timing.visibleLatencyMs)>=200']).length,
    1,
  );
});
