// Each scenario runs in a page without the tap and in one with it. Page and server must see the same.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { inEachBrowser } from '../support/browsers/index.js';
import { ANSWER_TEXT, PROMPT_TEXT } from '../support/plans.js';
import { serveScripted } from '../support/scripted.js';
import { scenarios } from './differential/scenarios.js';

const page = (tap) => `<!doctype html><meta charset="utf-8">${tap}
  <script type="module" src="/tests/browser/differential/page.js"></script>`;

async function runAll(browser, server, mode) {
  await browser.open(`${server.origin}/${mode}`);
  const results = [];
  for (const [index, { mayRepeat }] of scenarios.entries()) {
    const name = `${mode}-${index}`;
    const result = await browser
      .evaluate((...args) => window.runScenario(...args), index, name, server.otherOrigin)
      .catch((error) => ({ error }));
    const requests = server.requestsOf(name).map((request) => JSON.stringify(request));
    results.push({ ...result, requests: (mayRepeat ? [...new Set(requests)] : requests).map(JSON.parse) });
  }
  return { results, ...(await browser.evaluate(() => window.finish())) };
}

function checkReports(scenario, seen, reports) {
  const expected = typeof scenario.reports === 'function' ? scenario.reports(seen) : scenario.reports;
  const outcomes = reports.map(({ outcome, errorKind }) => (errorKind ? `${outcome} ${errorKind}` : outcome));
  assert.deepEqual(outcomes.sort(), expected.toSorted());
  for (const { request, outcome, tokens } of reports) {
    assert.equal(request.transport, scenario.transport);
    if (outcome === 'complete' && !scenario.hasOtherText)
      assert.equal(tokens.answer, countTokens(ANSWER_TEXT));
    if (scenario.hasPrompt) assert.equal(tokens.prompt, countTokens(PROMPT_TEXT));
  }
}

inEachBrowser('with and without the tap', (browser) => {
  let server, bare, tapped;
  before(async () => {
    server = await serveScripted({
      '/bare': page(''),
      '/tapped': page('<script src="/dist/streamgauge.js" data-tokenizer="exact"></script>'),
    });
    bare = await runAll(browser, server, 'bare');
    tapped = await runAll(browser, server, 'tapped');
  });
  after(() => server.close());

  for (const [index, scenario] of scenarios.entries()) {
    test(scenario.title, () => {
      const [expected, actual] = [bare.results[index], tapped.results[index]];
      assert.ifError(expected.error ?? actual.error);
      const view = (result) => ({
        ...result,
        seen: scenario.allow?.[browser.name]?.(result.seen) ?? result.seen,
      });
      assert.deepEqual(view(actual), view(expected));
      if (scenario.problems) assert.equal(expected.problems.length, scenario.problems);
      const reports = tapped.reports.filter(({ labels }) => labels.scenario === `tapped-${index}`);
      checkReports(scenario, expected.seen, reports);
    });
  }

  test('nothing else is reported, warned of or left running', () => {
    const others = tapped.reports.filter(({ request }) => !request.url?.includes('/case/'));
    assert.deepEqual(
      others.map(({ request }) => request.transport),
      ['manual'],
    );
    assert.deepEqual(tapped.problems, []);
    assert.deepEqual(tapped.unfinished, []);
  });
});
