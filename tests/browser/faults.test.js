// A fault of ours, or in a callback, costs a report and one warning. It never costs the user's answer.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { inEachBrowser } from '../support/browsers/index.js';
import { brief, openKit, scriptTag } from '../support/kit-page.js';
import { ANSWER_TEXT } from '../support/plans.js';
import { serveScripted } from '../support/scripted.js';

const COMPLETE = 'fetch openai-chat complete';

/** Once `isArmed` is set, the next batch of observations goes to a pointer past the end of its memory. */
const BAD_POINTER = `<script>
  const armed = (observe) => (session, ...rest) => {
    if (window.isArmed) [window.isArmed, session] = [false, -16];
    return observe(session, ...rest);
  };
  function rig(instance) {
    window.instances = (window.instances ?? 0) + 1;
    const { exports } = instance;
    const value = { ...exports, session_bytes: armed(exports.session_bytes) };
    return Object.defineProperty(instance, 'exports', { value });
  }
  const { instantiate, Instance } = WebAssembly;
  WebAssembly.instantiate = (...args) => instantiate(...args).then(rig);
  WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => rig(new Instance(...args)) });
</script>`;

inEachBrowser('faults', (browser) => {
  let server;
  before(async () => (server = await serveScripted()));
  after(() => server.close());

  async function assertOneWarning(pattern) {
    const [warnings, problems] = await browser.evaluate(() => [window.warnings, window.kit.problems]);
    assert.deepEqual(problems, []);
    assert.equal(warnings.length, 1, warnings.join('\n'));
    assert.match(warnings[0], pattern);
  }

  const policy = (sources) => `<meta http-equiv="content-security-policy" content="script-src ${sources}">`;
  const blocked = {
    'the wasm is missing': scriptTag('data-assets-url="/nowhere"'),
    'the wasm is a web page': scriptTag('data-assets-url="/fallback"'),
    'a policy forbids wasm': policy("'self' 'unsafe-inline'") + scriptTag(),
    'the browser has no wasm': `<script>delete window.WebAssembly</script>${scriptTag()}`,
  };
  for (const [title, head] of Object.entries(blocked)) {
    test(`where ${title}, the chat works and there is one warning`, async () => {
      server.routes['/fallback/engine.wasm'] = '<!doctype html><title>The app</title>';
      // This request is under way before the failure is known.
      const early = `<script>
        window.early = fetch('/case/early-${Date.now()}/chat/completions?plan={"steps":["early"]}', { method: 'POST' })
          .then((response) => response.text());
        streamgauge.start().end();
      </script>`;
      await openKit(browser, server, head + early);
      const seen = await browser.evaluate(async () => {
        const { ANSWER, server, show, take, until } = window.kit;
        await until(() => window.warnings.length);
        const response = await server().ask(ANSWER);
        return {
          texts: [await window.early, await show(response)],
          isNative: Object.getPrototypeOf(response) === Response.prototype,
          manual: await streamgauge
            .start()
            .end()
            .then(String, () => 'rejected'),
          reports: await take(0),
        };
      });
      assert.deepEqual(seen, {
        texts: ['early', ANSWER_TEXT],
        isNative: true,
        manual: 'rejected',
        reports: [],
      });
      await assertOneWarning(/^streamgauge: not measuring.*wasm-unsafe-eval/);
    });
  }

  test("a policy with 'wasm-unsafe-eval' is enough", async () => {
    await openKit(browser, server, policy("'self' 'unsafe-inline' 'wasm-unsafe-eval'") + scriptTag());
    const reports = await browser.evaluate(() => window.kit.chat().then(() => window.kit.take(1)));
    assert.deepEqual(reports.map(brief), [COMPLETE]);
  });

  for (const name of ['onReport', 'onUpdate', 'extract', 'describe', 'match', 'ignore']) {
    test(`where ${name} throws, the chat works, others get their reports, and there is one warning`, async () => {
      await openKit(browser, server);
      const [texts, reports] = await browser.evaluate(async (name) => {
        const { FIRST, REST, chat, pause, take, warmUp } = window.kit;
        await warmUp();
        const fail = () => {
          throw new Error('a slip in the callback');
        };
        streamgauge.observe(name === 'onReport' ? fail : () => {}, { [name]: fail });
        const slow = { steps: [FIRST, pause(100), REST] };
        return [[await chat(fetch, slow), await chat(fetch, slow)], await take(2)];
      }, name);
      assert.deepEqual(texts, [ANSWER_TEXT, ANSWER_TEXT]);
      assert.deepEqual(reports.map(brief), [COMPLETE, COMPLETE]);
      await assertOneWarning(new RegExp(`^streamgauge: your .*${name}.* threw.*a slip in the callback`));
    });
  }

  test('a trap inside wasm loses the reports in progress, and later streams are measured again', async () => {
    await openKit(browser, server, BAD_POINTER + scriptTag());
    const rounds = await browser.evaluate(async () => {
      const { HELD, chat, server, show, take, until, warmUp } = window.kit;
      await warmUp();
      const rounds = [];
      // Twice, since the second trap is in the instance that replaced the first.
      while (rounds.length < 2) {
        const [held, main] = [server(), document.body.appendChild(document.createElement('main'))];
        const manual = streamgauge.start();
        const showing = show(held.ask(HELD), main);
        await until(() => main.textContent);
        window.isArmed = true;
        await held.go();
        await until(() => !window.isArmed);
        rounds.push({
          texts: [await showing, await chat()],
          isTrap: await manual.end().then(String, (error) => error instanceof WebAssembly.RuntimeError),
          isReplaced: window.instances === rounds.length + 2,
          reports: await take(1),
        });
      }
      return rounds;
    });
    for (const { texts, isTrap, isReplaced, reports } of rounds) {
      assert.deepEqual([texts, isTrap, isReplaced], [[ANSWER_TEXT, ANSWER_TEXT], true, true]);
      assert.deepEqual(reports.map(brief), [COMPLETE]);
    }
    await assertOneWarning(/^streamgauge: an internal error.*RuntimeError/);
  });

  test('the tap reads ahead only so far, and the page then gets every byte', async () => {
    const block = Buffer.from(`: ${'x'.repeat(65_532)}\n\n`);
    const blocks = 640;
    let sent;
    server.routes['/flood/chat/completions'] = async (request, response, url) => {
      response
        .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
        .write(url.searchParams.get('first'));
      for (sent = 0; sent < blocks && !response.destroyed; sent++)
        await new Promise((written) => response.write(block, written));
      response.end(url.searchParams.get('rest'));
    };
    server.routes['/flood/sent'] = (request, response) => response.end(String(sent * block.length));
    // Counts what is taken from the browser's own streams.
    const counter = `<script>
      window.taken = 0;
      WritableStream = class extends WritableStream {
        constructor(sink) {
          super({ ...sink, write: (chunk) => ((taken += chunk.length), sink.write(chunk)) });
        }
      };
    </script>`;
    await openKit(browser, server, counter + scriptTag());
    const seen = await browser.evaluate(async () => {
      const { FIRST, REST, POST, sleep, take, until, warmUp } = window.kit;
      await warmUp();
      const response = await fetch(
        `/flood/chat/completions?${new URLSearchParams({ first: FIRST, rest: REST })}`,
        POST,
      );
      await until(() => window.taken >= 8 << 20);
      const atBound = window.taken;
      await sleep(500);
      const [later, sent] = [window.taken, await (await fetch('/flood/sent', POST)).json()];
      const text = await response.text();
      window.kit.bubble().append(window.kit.textIn(text));
      const isWhole = text.startsWith(FIRST) && text.endsWith(REST);
      return {
        atBound,
        later,
        sent,
        isWhole,
        padding: text.length - (FIRST + REST).length,
        reports: await take(1),
      };
    });
    assert.equal(seen.later, seen.atBound);
    // Firefox and WebKit take all that a server sends, with or without the tap.
    if (browser.name === 'chromium')
      assert.ok(seen.sent < blocks * block.length, `${seen.sent} bytes were sent`);
    assert.deepEqual([seen.isWhole, seen.padding], [true, blocks * block.length]);
    assert.deepEqual([seen.reports.map(brief), seen.reports[0].limits], [[COMPLETE], ['read-ahead']]);
  });
});
