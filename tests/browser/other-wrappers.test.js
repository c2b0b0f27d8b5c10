// One report a request, beside other copies of the library and beside other people's wrappers.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { build } from 'esbuild';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { root } from '../../scripts/paths.js';
import { inEachBrowser } from '../support/browsers/index.js';
import { brief, openKit, scriptTag } from '../support/kit-page.js';
import { ANSWER_TEXT } from '../support/plans.js';
import { eventually, receiver } from '../support/receiver.js';
import { serveScripted } from '../support/scripted.js';

const COMPLETE = 'fetch openai-chat complete';
const EVERY_TRANSPORT = ['eventsource', 'fetch', 'websocket', 'xhr'];

/** Defines `askByAll`, which gets one answer over each transport, and `wrapAll`, which is another library. */
function installHelpers() {
  const { ANSWER, PROMPT, FINISH, chat, server, next } = window.kit;
  window.options = {
    root: null,
    match: '/socket?',
    extract: (data, { url }) => (url.startsWith('ws:') ? data : undefined),
    describe: ({ headers }) => ({ labels: { house: headers.get('x-house') } }),
  };
  window.askByAll = async () => {
    const xhr = new XMLHttpRequest();
    xhr.open('POST', server().url(ANSWER));
    xhr.setRequestHeader('x-house', 'once');
    xhr.send(PROMPT);
    const named = [`event: token\n${window.kit.delta(window.kit.ANSWER_TEXT)}`, FINISH];
    const source = new EventSource(server().url({ steps: named }, 'talk'));
    source.addEventListener('token', () => {});
    source.onerror = () => source.close();
    const steps = [JSON.stringify({ answer: window.kit.ANSWER_TEXT, done: true })];
    const socket = new WebSocket(server().socketUrl({ steps }));
    socket.onopen = () => socket.send('{"start":true}');
    await Promise.all([chat(), next(xhr, 'loadend'), next(source, 'error'), next(socket, 'close')]);
  };
  const members = [
    ...['fetch', 'EventSource', 'WebSocket'].map((key) => [window, key]),
    ...['open', 'send', 'abort', 'setRequestHeader'].map((key) => [XMLHttpRequest.prototype, key]),
    ...['send', 'close'].map((key) => [WebSocket.prototype, key]),
  ];
  window.snapshot = () => members.map(([owner, key]) => owner[key]);
  window.wrapAll = () => members.forEach(([owner, key]) => (owner[key] = new Proxy(owner[key], {})));
}

function assertOneEach(reports) {
  assert.deepEqual(
    reports.map(({ request, outcome, tokens }) => [request.transport, outcome, tokens.answer]).sort(),
    EVERY_TRANSPORT.map((transport) => [transport, 'complete', reports[0].tokens.answer]),
  );
  assert.ok(reports[0].tokens.answer > 3);
  assert.equal(reports.find(({ request }) => request.transport === 'xhr').labels.house, 'once');
}

const VENDORS = {
  Sentry: `import * as Sentry from '@sentry/browser';
    Sentry.init({
      dsn: location.origin.replace('//', '//key@') + '/1',
      tunnel: '/collect',
      tracesSampleRate: 1,
      integrations: [Sentry.browserTracingIntegration({ trackFetchStreamPerformance: true })],
    });
    export const isReady = () => true;
    export const flush = () => Sentry.captureMessage('done');`,
  Datadog: `import { datadogRum } from '@datadog/browser-rum';
    datadogRum.init({
      applicationId: 'app',
      clientToken: 'token',
      service: 'chat',
      proxy: location.origin + '/collect',
      allowedTracingUrls: [location.origin],
      telemetrySampleRate: 0,
      sessionReplaySampleRate: 0,
    });
    export const isReady = () => datadogRum.getInternalContext();
    export const flush = () => datadogRum.stopSession();`,
};

async function bundled(contents) {
  const options = { stdin: { contents, resolveDir: root }, bundle: true, format: 'esm', write: false };
  const [{ text }] = (await build(options)).outputFiles;
  return (request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(text);
}

inEachBrowser(
  'other wrappers',
  (browser) => {
    let server;
    before(async () => (server = await serveScripted()));
    after(() => server.close());
    async function open(head) {
      await openKit(browser, server, head);
      await browser.evaluate(installHelpers);
    }

    test('the script included twice', async () => {
      await open(scriptTag() + scriptTag());
      const reports = await browser.evaluate(() => window.kit.chat().then(() => window.kit.take(1)));
      assert.deepEqual(reports.map(brief), [COMPLETE]);
    });

    test('the script and the module each give their own observers one report', async () => {
      await open();
      const lists = await browser.evaluate(async () => {
        const { observing, take } = window.kit;
        const lists = [observing(window.options), observing(window.options, await import('/dist/index.js'))];
        await window.askByAll();
        return Promise.all(lists.map((list) => take(4, list)));
      });
      lists.forEach(assertOneEach);
    });

    // `a` and `b` observe, `A` and `B` stop them, and `w` is another library that wraps everything.
    for (const order of [
      'ab',
      'abA',
      'abB',
      'awb',
      'wab',
      'awbA',
      'awbB',
      'awAb',
      'awbBAa',
      'aAa',
      'abABb',
    ]) {
      test(`installing and stopping in the order ${order}`, async () => {
        await open('');
        const { running, stopped, text, isRestored } = await browser.evaluate(async (order) => {
          const { observing, take } = window.kit;
          const library = await import('/dist/index.js');
          const [running, stopped] = [{}, []];
          let theirs = window.snapshot();
          for (const step of order) {
            const name = step.toLowerCase();
            if (step === 'w') theirs = (window.wrapAll(), window.snapshot());
            else if (step === name) running[name] = observing(window.options, library);
            else {
              running[name].stop();
              stopped.push(running[name]);
              running[name] = null;
            }
          }
          await window.askByAll();
          const lists = Object.values(running).filter(Boolean);
          const reports = await Promise.all(lists.map((list) => take(4, list)));
          for (const list of [...lists, ...stopped]) list.stop();
          const isRestored = window.snapshot().every((member, index) => member === theirs[index]);
          return { running: reports, stopped: stopped.flat(), isRestored, text: await window.kit.chat() };
        }, order);
        running.forEach(assertOneEach);
        assert.deepEqual([stopped, isRestored, text], [[], true, ANSWER_TEXT]);
      });
    }

    for (const between of ['nothing', 'a wrapper', 'an asynchronous wrapper']) {
      for (const place of ['over', 'beneath']) {
        test(`wrapFetch ${place} the page's tap, with ${between} between`, async () => {
          await open('');
          const lists = await browser.evaluate(
            async (between, place) => {
              const { observing, take, chat, sleep, server, warmUp, ANSWER, POST } = window.kit;
              const library = await import('/dist/index.js');
              await warmUp(library);
              const own = [];
              const options = { tokenizer: 'estimate' };
              const wrap = () =>
                (window.fetch = library.wrapFetch(fetch, (report) => own.push(report), options));
              if (place === 'beneath') wrap();
              let page = place === 'over' && observing({}, library);
              const inner = fetch;
              if (between === 'a wrapper') window.fetch = (...args) => inner(...args);
              else if (between !== 'nothing') window.fetch = (...args) => sleep(1).then(() => inner(...args));
              if (page) wrap();
              else page = observing({}, library);

              await chat();
              await chat(fetch, { status: 500, steps: ['No'] });
              await fetch(server().url(ANSWER), { ...POST, signal: AbortSignal.abort() }).catch(String);
              return [await take(3, own), await take(3, page)];
            },
            between,
            place,
          );
          const expected = [COMPLETE, 'fetch unknown aborted', 'fetch unknown error http'];
          for (const reports of lists) assert.deepEqual(reports.map(brief).sort(), expected);
        });
      }
    }

    test('describe sees what a tracer adds, also after a later observer has wrapped the tracer', async () => {
      await open();
      const [report] = await browser.evaluate(async () => {
        const list = window.kit.observing(window.options);
        const inner = fetch;
        window.fetch = (url, init) => inner(url, { ...init, headers: { 'x-house': 'traced' } });
        streamgauge.observe(() => {});
        await window.kit.chat();
        return window.kit.take(1, list);
      });
      assert.equal(report.labels.house, 'traced');
    });

    test('a fetch that replaces ours without calling it is tapped by the next observer', async () => {
      await open();
      const reports = await browser.evaluate(async () => {
        const { FIRST, REST, observing, chat, take } = window.kit;
        window.fetch = async () => new Response(FIRST + REST);
        const list = observing();
        await chat();
        return take(1, list);
      });
      assert.deepEqual(reports.map(brief), [COMPLETE]);
    });

    test('a library that kept fetch early is not seen, and wrapFetch serves it', async () => {
      await open(`<script>window.early = fetch</script>${scriptTag()}`);
      const [heard, own] = await browser.evaluate(async () => {
        const { chat, take } = window.kit;
        const own = [];
        await chat(window.early);
        await chat(streamgauge.wrapFetch(window.early, (report) => own.push(report)));
        return [await take(1), await take(1, own)];
      });
      assert.deepEqual(own.map(brief), [COMPLETE]);
      assert.deepEqual(heard, own);
    });

    test('what a wrapper beneath has added to a response is kept', async () => {
      await open(`<script>
        const inner = fetch;
        fetch = async (...args) => Object.assign(await inner(...args), { requestId: 7 });
      </script>${scriptTag()}`);
      const seen = await browser.evaluate(async () => {
        const response = await window.kit.server().ask(window.kit.ANSWER);
        return [response.requestId, await window.kit.show(response)];
      });
      assert.deepEqual(seen, [7, ANSWER_TEXT]);
    });

    test('an EventSource polyfill is left alone', async () => {
      await open(
        `<script>EventSource = window.polyfill = class { addEventListener() {} }</script>${scriptTag()}`,
      );
      assert.ok(await browser.evaluate(() => EventSource === window.polyfill));
    });

    for (const [vendor, source] of Object.entries(VENDORS)) {
      for (const when of ['before', 'after']) {
        test(`${vendor}'s SDK, installed ${when} us`, async () => {
          const collect = receiver();
          Object.assign(server.routes, { '/collect': collect, '/vendor.js': await bundled(source) });
          // The vendor's code can reach nothing but this server.
          await open(`<meta http-equiv="content-security-policy" content="connect-src 'self'">`);
          const { reports, cancelled, closed, problems } = await browser.evaluate(async (when) => {
            const { observing, take, server, until, warmUp, HELD, POST, problems } = window.kit;
            const library = await import('/dist/index.js');
            if (when === 'before') await import('/vendor.js');
            const list = observing({ ...window.options, tokenizer: 'exact' }, library);
            const { isReady, flush } = await import('/vendor.js');
            await until(isReady);
            await warmUp(library);
            list.length = 0;
            await window.askByAll();
            const reports = await take(4, list);

            const [held, controller] = [server(), new AbortController()];
            const response = await fetch(held.url(HELD), { ...POST, signal: controller.signal });
            await response.body.getReader().read();
            controller.abort();
            const [closed, cancelled] = [await held.closed(), await take(1, list)];
            flush();
            return { reports, cancelled, closed, problems };
          }, when);
          assertOneEach(reports);
          assert.equal(reports[0].tokens.answer, countTokens(ANSWER_TEXT));
          assert.deepEqual(
            [cancelled.map(brief), closed, problems],
            [['fetch openai-chat aborted'], 'closed', []],
          );
          // The vendor still sees the request too.
          await eventually(() => collect.bodies.some((body) => body.includes('/chat/completions')));
        });
      }
    }
  },
  ['chromium'],
);
