// What differs between browsers: byte streams, a constructed body's errors, and the player's layout.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { inEachBrowser } from '../support/browsers/index.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { serve } from '../support/server.js';

const writes = chatWrites(words('A few words from a real server'), { firstAtMs: 0, gapMs: 0 });
const server = await serve({ '/': '<!doctype html><title>Simulator</title><body>', '/real': paced(writes) });
after(() => server.close());

inEachBrowser('the simulator', (browser) => {
  before(() => browser.open(server.origin));

  test('streams, throttles, aborts and breaks', async () => {
    const seen = await browser.evaluate(async () => {
      const { simulateFetch, throttleFetch } = await import('/dist/simulate.js');
      const profile = { ttftMs: 20, tokensPerSecond: 200 };
      const read = (fetch, init) =>
        fetch('/real', init)
          .then((response) => response.text())
          .catch(({ name }) => name);
      return [
        await read(simulateFetch(profile, { format: 'text', text: '你好 😀 world' })),
        await read(throttleFetch(fetch, profile)),
        await read(simulateFetch({ ...profile, tokensPerSecond: 1 }), { signal: AbortSignal.timeout(200) }),
        await read(simulateFetch(profile, { fail: { kind: 'network', afterTokens: 3 } })),
      ];
    });
    const real = writes.map(([, bytes]) => bytes).join('');
    assert.deepEqual(seen, ['你好 😀 world', real, 'TimeoutError', 'TypeError']);
  });

  test('the player plays to the end, and keeps the newest text in view', async () => {
    const seen = await browser.evaluate(async () => {
      await import('/dist/simulate.js');
      const lane = document.body.appendChild(document.createElement('streamgauge-player'));
      lane.setAttribute('answer-tokens', 2000);
      lane.source = { ttftMs: 0, tokensPerSecond: 3000 };
      lane.play();
      await new Promise((ended) => lane.addEventListener('ended', ended));
      const [answer, box] = ['.answer', '[part=text]'].map((part) => lane.shadowRoot.querySelector(part));
      const spare = box.getBoundingClientRect().bottom - answer.getBoundingClientRect().bottom;
      return { isWhole: answer.textContent === lane.timeline.answer, endsInView: spare >= 0 && spare < 20 };
    });
    assert.deepEqual(seen, { isWhole: true, endsInView: true });
  });
});
