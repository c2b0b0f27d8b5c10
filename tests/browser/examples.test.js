// Each example runs with and without the tap. Its client must give the same result, and the report must be right.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { MOCK_ANSWER, MOCK_PROFILE, PAGES, serveExamples } from '../../examples/serve.js';
import { inEachBrowser } from '../support/browsers/index.js';
import { bundledExample } from '../support/bundled-example.js';
import { brief } from '../support/kit-page.js';

const script = (source) => (request, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

/** Ids and dates are new each time. */
const withoutIds = (json) =>
  JSON.parse(json, (key, value) => (/^(id|responseId|created|date)$/.test(key) ? 0 : value));

/** Runs in the page. */
async function textOf(selector) {
  for (const deadline = performance.now() + 30_000; performance.now() < deadline;) {
    const text = document.querySelector(selector)?.textContent;
    if (text) return text;
    await new Promise((done) => setTimeout(done, 20));
  }
  throw new Error(`${selector} stayed empty`);
}

/** Runs in the page. React hears only of a value that comes through the element's own setter. */
function fill(fields) {
  for (const [name, value] of Object.entries(fields)) {
    const input = document.querySelector(`[name=${name}]`);
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, value);
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

function assertRight(report, format, text) {
  const { timing, tokens, speed, cadence } = report;
  assert.equal(brief(report), `fetch ${format} complete`);
  assert.deepEqual(
    [tokens.source, tokens.answer, report.finishReason],
    ['o200k_base', countTokens(text), 'stop'],
  );
  assert.ok(timing.firstOutputMs >= MOCK_PROFILE.ttftMs - 5, `first output at ${timing.firstOutputMs}`);
  assert.ok(timing.firstVisibleMs >= timing.firstAnswerMs, timing.visibleUnavailable);
  assert.ok(timing.visibleLatencyMs >= timing.firstVisibleMs);
  assert.ok(timing.lastVisibleMs >= timing.lastOutputMs);
  assert.ok(cadence.chunks > 1 && speed.endToEndTokensPerSecond > 0);
}

inEachBrowser(
  'examples',
  (browser) => {
    let bare, tapped;
    before(async () => {
      [bare, tapped] = [await serveExamples(), await serveExamples()];
      // The server would bundle a page's SDK again for each visit.
      for (const [name, main] of Object.entries(PAGES)) {
        const path = `/${name}/main.js`;
        bare.routes[path] = tapped.routes[path] = await bundledExample(`examples/${name}/${main}`);
      }
      bare.routes['/dist/streamgauge.js'] = script('');
      bare.routes['/dist/index.js'] = script('export const observe = () => () => {}, elementOf = () => {};');
      for (const { routes } of [bare, tapped]) {
        const refuse = (request, response) =>
          response
            .writeHead(401, { 'content-type': 'application/json' })
            .end('{"error":{"message":"Bad key"}}');
        for (const path of Object.keys(routes).filter((path) => path.startsWith('/mock/')))
          routes[path.replace('mock', 'refusing')] = refuse;
      }
    });
    after(() => Promise.all([bare.close(), tapped.close()]));

    async function ask(server, name, fields) {
      await browser.open(`${server.origin}/${name}/`);
      await browser.evaluate(textOf, 'button');
      // A paint is timed only once the recorder has loaded, which for a person it long has.
      if (server === tapped) await browser.evaluate(async () => void (await import('/dist/recorder.js')));
      await browser.evaluate(fill, fields);
      await browser.click('button');
      return browser.evaluate(textOf, '#result');
    }

    async function askBoth(name, fields = {}) {
      const results = [await ask(bare, name, fields), await ask(tapped, name, fields)];
      return { results, report: JSON.parse(await browser.evaluate(textOf, '#report')) };
    }

    for (const [name, format] of Object.entries({
      openai: 'openai-chat',
      anthropic: 'anthropic',
      gemini: 'gemini',
    })) {
      test(`the ${name} client gets the same answer`, async () => {
        const { results, report } = await askBoth(name);
        assert.deepEqual(...results.map(withoutIds));
        assert.equal(await browser.evaluate(textOf, '#answer'), MOCK_ANSWER);
        assertRight(report, format, MOCK_ANSWER);
        assert.equal(report.tokens.prompt, countTokens('Why is the sky blue?'));
        assert.ok(report.tokens.provider.output > 0);
      });

      test(`the ${name} client gets the same error`, async () => {
        const { results, report } = await askBoth(name, {
          baseUrl: name === 'openai' ? '/refusing/v1' : '/refusing',
          prompt: 'Is this key good?',
        });
        assert.equal(...results);
        assert.match(results[0], /Bad key/);
        assert.deepEqual([report.outcome, report.errorKind, report.request.status], ['error', 'http', 401]);
      });
    }

    const textsIn = (result) => JSON.parse(result)[1].parts.flatMap(({ text }) => text ?? []);

    test('useChat gets the same answer, whose figures stay with it through Regenerate and a change of thread', async () => {
      const { results, report } = await askBoth('react', { prompt: 'Hello' });
      assert.deepEqual(...results.map(withoutIds));
      assertRight(report, 'ai-sdk-ui', textsIn(results[0]).join(''));
      assert.deepEqual([report.toolCalls, report.labels], [0, { page: 'react-example' }]);

      const figures = () =>
        browser.evaluate(() =>
          [...document.querySelectorAll('[data-message-id]')].map(
            (message) => message.querySelector('small')?.textContent ?? '',
          ),
        );
      const [ofPrompt, ofAnswer] = await figures();
      assert.deepEqual(
        [ofPrompt, ofAnswer.split(' · ')[1]],
        ['', `${Math.round(report.speed.tokensPerSecond)} tok/s`],
      );
      await browser.click('[name=regenerate]');
      assert.deepEqual((await figures()).filter(Boolean), []);
      await browser.evaluate(textOf, '.answer');
      await browser.evaluate(() => new Promise((done) => setTimeout(done, 150)));
      await browser.click('[name=thread-2]');
      assert.deepEqual(await figures(), []);
      await browser.click('[name=thread-1]');
      assert.notEqual(JSON.parse(await browser.evaluate(textOf, '#report')).id, report.id);
      assert.match((await figures()).join('|'), /^\|[\d.]+ s · \d+ tok\/s$/);
    });

    test('useChat gets the same steps around a 2 s tool, whose wait is neither a stall nor in the rate', async () => {
      const { results, report } = await askBoth('react');
      assert.deepEqual(...results.map(withoutIds));
      const texts = textsIn(results[0]);
      assert.equal(texts.length, 2);
      assertRight(report, 'ai-sdk-ui', texts.join(''));
      const { timing, tokens, speed, cadence, toolCalls } = report;
      assert.deepEqual([toolCalls, tokens.toolArguments], [1, countTokens('{"city":"Oslo"}')]);
      assert.equal(timing.toolWaits.length, 1);
      // A busy machine can read the call late, but cannot read the result before the model's 300 ms and the tool's 2 s.
      const [{ atMs, durationMs }] = timing.toolWaits;
      assert.ok(atMs >= timing.firstToolCallMs && atMs + durationMs >= 2300, `${[atMs, durationMs]}`);
      const middle = atMs + durationMs / 2;
      assert.ok(
        cadence.stalls.every((stall) => middle < stall.atMs || middle > stall.atMs + stall.durationMs),
      );
      const rateWithWait = (tokens.output / (timing.lastOutputMs - timing.firstOutputMs)) * 1000;
      assert.ok(
        speed.tokensPerSecond > rateWithWait * 1.3,
        `${speed.tokensPerSecond} against ${rateWithWait}`,
      );
    });
  },
  ['chromium'],
);
