// The tag in real apps that ask a paced model. APPS names some, as in APPS=gradio,htmx.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { locate } from '../../scripts/browsers.js';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { streamgauge } from '../support/cli.js';
import { APPS } from './catalogue.js';
import { startModel } from './model.js';
import { startApp } from './running.js';
import { PLAIN, TALKS } from './talks.js';
import { openVisit } from './visit.js';

const model = await startModel();
const browser = await launchChromium();
after(() => Promise.all([model.close(), browser.close()]));

function assertRight(t, { request, timing, tokens, speed, cadence, outcome }, talk, truth) {
  const [latency, rate] = [timing.visibleLatencyMs, speed.tokensPerSecond];
  const stalls = cadence.stalls.map(({ durationMs }) => Math.round(durationMs));
  t.diagnostic(
    `${request.format}, ${outcome}: ${latency?.toFixed(0)} ms for ${truth.toFixed(0)}, ` +
      `${tokens.answer} tokens for ${talk.tokens}, ${rate?.toFixed(1)} a second for ${talk.rate.toFixed(1)}, ` +
      `stalls [${stalls}]`,
  );
  assertNear(latency, truth, 50, 'the latency');
  assertNear(tokens.answer, talk.tokens, 0.05 * talk.tokens, 'the tokens');
  if (rate !== null || !talk.mayLackRate) assertNear(rate, talk.rate, 0.15 * talk.rate, 'the rate');
  if (talk.stallMs) assertNear(Math.max(0, ...stalls), talk.stallMs, 0.15 * talk.stallMs, 'the stall');
  // An app's own format may end with no sign of how it went.
  if (outcome === 'unknown') assert.match(request.format, /^(learned|screen)$/);
  else assert.equal(outcome === 'complete', !talk.breaks, `the outcome is ${outcome}`);
}

async function audit(t, { url, home }) {
  model.talk = PLAIN;
  const prompts = [PLAIN.question, 'Please say that again.'];
  const setup = join(import.meta.dirname, 'true-latency.js');
  const options = ['--runs', 1, '--timeout', 90, '--setup', setup, '--json'];
  const { status, stdout, stderr } = await streamgauge(
    ['audit', url, ...prompts.flatMap((prompt) => ['--prompt', prompt]), ...options],
    { cwd: home, env: { FIRST_WORD: PLAIN.firstWord, CHROME_PATH: locate('chromium') } },
  );
  assert.equal(status, 0, stderr);

  const { reports } = JSON.parse(stdout);
  const truths = [...stderr.matchAll(/true latency: (.*)/g)].map(([, ms]) => Number(ms));
  assert.deepEqual([reports.length, truths.length], [prompts.length, prompts.length]);
  for (const [turn, report] of reports.entries()) assertRight(t, report, PLAIN, truths[turn]);
}

async function holdTalks(t, app, { url }) {
  const visit = await openVisit(browser, url, app.lacksTag && `${model.origin}/dist/streamgauge.js`);
  t.after(visit.close);
  for (const [name, talk] of Object.entries(TALKS)) {
    await t.test(name, async (t) => {
      model.talk = talk;
      const { truth, reports } = await visit.ask(talk);
      const answers = reports.filter(
        ({ tokens, timing }) => tokens.answer || timing.visibleLatencyMs !== null,
      );
      const counts = answers.map(({ tokens }) => tokens.answer);
      assert.equal(answers.length, 1, `there are reports of ${counts.join(' and ')} tokens`);
      assertRight(t, answers[0], talk, truth);
    });
  }
}

for (const app of APPS.filter(({ name }) => process.env.APPS?.split(',').includes(name) ?? true)) {
  describe(app.name, () => {
    let running;
    before(async () => (running = await startApp(app, model.origin)));
    after(() => running?.close());
    test('the tag in the page', (t) => holdTalks(t, app, running));
    test('audit', (t) => audit(t, running));
  });
}
