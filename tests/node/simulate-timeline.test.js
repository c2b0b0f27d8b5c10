// Samples, timelines and planning, through the wasm. tests/simulator has the arithmetic in full.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  crossover,
  estimate,
  plan,
  presets,
  reveals,
  samples,
  timeline,
  whatIf,
} from '../../dist/simulate.js';

const profile = { ttftMs: 500, tokensPerSecond: 100 };

test('each sample has as many real tokens as it says, whole, cut or repeated', async () => {
  for (const sample of samples) {
    for (const answerTokens of [undefined, 100, 3000]) {
      const run = await timeline(profile, { sample, answerTokens });
      assert.equal(countTokens(run.answer), run.answerTokens, sample);
      assert.equal(run.answerTokens, answerTokens ?? run.answerTokens);
      const { answer } = run;
      if (sample === 'json') JSON.parse(answer);
      if (!answerTokens) assert.deepEqual((await timeline(profile, { text: answer })).steps(), run.steps());
    }
  }
});

test('a timeline says what is on show at any moment', async () => {
  const stalls = [{ afterTokens: 4, durationMs: 1000, tool: true }];
  const run = await timeline({ ...profile, reasoningTokens: 2, stalls }, { text: '😀 is it. Yes' });
  const shown = (atMs, reveal) => {
    const { stage, reasoningLength, answerLength } = run.at(atMs, reveal);
    return [stage, run.reasoning.slice(0, reasoningLength), run.answer.slice(0, answerLength)];
  };
  assert.deepEqual(shown(499), ['waiting', '', '']);
  assert.deepEqual(shown(500), ['reasoning', 'First', '']);
  assert.deepEqual(shown(520), ['answering', 'First I', '😀']);
  assert.deepEqual(shown(1000), ['tool', 'First I', '😀 is']);
  assert.deepEqual(shown(1565, 'by-sentence'), ['answering', 'First I', '😀 is it.']);
  assert.deepEqual(shown(1565, 'when-complete'), ['answering', 'First I', '']);
  for (const reveal of reveals)
    assert.deepEqual(shown(run.views[reveal].totalMs, reveal), ['ended', 'First I', run.answer]);
  assert.deepEqual(run.views['when-complete'], {
    firstVisibleMs: 1570,
    totalMs: 1570,
    readerWaitMs: 0,
    firstFreezeMs: 1050,
  });
});

test('each way of showing takes its time from the options, and has a report’s screen figures', async () => {
  const run = await timeline(profile, { text: ' word'.repeat(100), fadeMs: 1000, redrawMs: 500, wordMs: 50 });
  assert.equal(run.views['fade-in'].totalMs, 2490);
  assert.equal(run.screen('redraw-interval').updates, 3);
  assert.equal(Math.round(run.screen('word-pace').tokensPerSecond), 20);
  assert.equal((await timeline(profile, { answerTokens: 0 })).screen(), null);
  assert.equal(run.trace.simulated, true);
});

test("a trace plays at its own length, or at the text's", async () => {
  const { trace } = await timeline(profile, { answerTokens: 50 });
  assert.deepEqual((await timeline(trace)).trace, trace);
  assert.equal((await timeline(trace, { text: 'Just this' })).endMs, 520);
  assert.equal((await timeline(trace, { text: '' })).views.smoothed.firstVisibleMs, null);
  assert.equal((await timeline(await whatIf(trace, 'half-ttft'))).endMs, 750);
  assert.equal((await timeline(await whatIf(trace, 'double-rate'))).endMs, 750);
});

test('the worked values of planning', async () => {
  const quick = { ttftMs: 600, tokensPerSecond: 400 };
  assert.deepEqual(await estimate(profile, 1000), { firstAnswerMs: 500, totalMs: 10_500 });
  assert.deepEqual(await estimate(quick, 1000), { firstAnswerMs: 600, totalMs: 3100 });
  assert.equal((await estimate({ ttftMs: 0, tokensPerSecond: 1000 / 30 }, 3000)).totalMs, 90_000);
  const { tokens, fasterRate } = await crossover(profile, quick);
  assert.deepEqual([Math.round(tokens), fasterRate], [13, 'b']);
  assert.equal(await crossover(profile, profile), null);

  const agent = await plan({ use: 'agent', calls: 100, answerTokens: 3000, toolMs: 2000 }, profile);
  assert.deepEqual(agent.phases, [
    { name: 'ttft', durationMs: 50_000 },
    { name: 'streaming', durationMs: 50 * 60_000 },
    { name: 'tools', durationMs: 200_000 },
  ]);
  assert.match(
    agent.advice,
    /rate matters more: half the TTFT saves 25\.0\ss, and twice the rate saves 25\.0\smin/,
  );
  const chat = await plan(
    { use: 'chat', answerTokens: 300 },
    { tokensPerSecond: 50, wait: { prefillMs: 400 } },
  );
  assert.match(
    chat.advice,
    /start matters more: half the TTFT saves 200\sms, and twice the rate saves nothing/,
  );
});

test('every preset plays, and says who claimed it', async () => {
  for (const preset of Object.values(presets)) {
    assert.ok(preset.claimedBy && /tokens a second/.test(preset.claim));
    const { endMs } = await timeline(preset, { answerTokens: preset.tokensPerSecond });
    assert.equal(endMs, preset.ttftMs + 1000);
  }
});
