// Which requests get a report, and what the options and attributes do to it.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { inEachBrowser } from '../support/browsers/index.js';
import { brief, openKit, scriptTag } from '../support/kit-page.js';
import { ANSWER_TEXT } from '../support/plans.js';
import { eventually, receiver } from '../support/receiver.js';
import { serveScripted } from '../support/scripted.js';

const COMPLETE = 'fetch openai-chat complete';
const lastPart = ({ request }) => request.url.split('/').at(-1);

/** Runs in the page: one answer from each path, as a type that does not say "stream". */
async function askAt(paths, count) {
  const { ANSWER, chat, take } = window.kit;
  for (const path of paths) await chat(fetch, { ...ANSWER, headers: { 'content-type': 'text/plain' } }, path);
  return take(count, window.list);
}

inEachBrowser(
  'options',
  (browser) => {
    let server;
    before(async () => (server = await serveScripted()));
    after(() => server.close());
    const open = (attributes) => openKit(browser, server, scriptTag(attributes));
    const warnings = () => browser.evaluate(() => window.warnings);

    test('a route is remembered once it has streamed a model’s output, and a feed never is', async () => {
      await open();
      const reports = await browser.evaluate(async () => {
        const { ANSWER, POST, event, server, show, take, warmUp } = window.kit;
        await warmUp();
        const { url } = server();
        const failure = { status: 503, headers: { 'content-type': 'text/plain' }, steps: ['Busy'] };
        const feed = { steps: Array.from({ length: 3 }, (_, unread) => event({ unread })) };
        for (const plan of [feed, failure]) await show(fetch(url(plan, 'news'), POST));
        for (const plan of [failure, ANSWER]) await show(fetch(url(plan, 'talk'), POST));
        const answered = await take(1);
        await show(fetch(url(failure, 'talk'), POST));
        await show(fetch(url(failure, 'talk')));
        return [...answered, ...(await take(1))];
      });
      assert.deepEqual(reports.map(brief).sort(), [COMPLETE, 'fetch unknown error http']);
      assert.deepEqual(reports.map(lastPart), ['talk', 'talk']);
      assert.deepEqual(await warnings(), []);
    });

    test('a matched stream that nothing can read gives byte timings and one hint', async () => {
      await open('data-match="/house"');
      const reports = await browser.evaluate(async () => {
        const { POST, event, pause, server, take } = window.kit;
        const steps = [pause(50), event({ t: 'Hello' }), pause(50), event({ t: ' there' })];
        const { url } = server();
        for (let time = 0; time < 2; time++) await (await fetch(url({ steps }, 'house'), POST)).text();
        return take(2);
      });
      assert.deepEqual(reports.map(brief), Array(2).fill('fetch unknown complete'));
      for (const { timing, tokens, speed } of reports) {
        assert.ok(timing.firstByteMs >= 45 && timing.endMs >= 95);
        assert.deepEqual([timing.firstOutputMs, tokens.output, speed.tokensPerSecond], [null, null, null]);
      }
      const hints = await warnings();
      assert.equal(hints.length, 1);
      assert.match(hints[0], /extract/);
    });

    for (const [kind, source] of Object.entries({
      strings: `{ match: '/house', ignore: 'house-private' }`,
      'regular expressions with state': String.raw`{ match: /\/house/g, ignore: /private/g }`,
      functions: `{ match: (url) => url.includes('/house'), ignore: (url) => url.includes('private') }`,
    })) {
      test(`match and ignore as ${kind}`, async () => {
        await open('data-sample-rate="0"');
        await browser.evaluate(`() => void (window.list = window.kit.observing(${source}))`);
        const paths = ['house-private', 'house-private', 'other', 'house-a', 'house-b'];
        assert.deepEqual((await browser.evaluate(askAt, paths, 2)).map(lastPart).sort(), [
          'house-a',
          'house-b',
        ]);
      });
    }

    test('data-match and data-ignore take lists', async () => {
      await open('data-match="/one  /two" data-ignore=" two-private\n/completions"');
      const reports = await browser.evaluate(
        askAt,
        ['two-private', 'chat/completions', 'three', 'one', 'two'],
        2,
      );
      assert.deepEqual(reports.map(lastPart).sort(), ['one', 'two']);
    });

    test('describe names the route and adds to labels, and the query stays out', async () => {
      await open();
      const [report] = await browser.evaluate(async () => {
        const { ANSWER, observing, server, show, take } = window.kit;
        const list = observing({
          labels: { release: '1.2', plan: 'free' },
          describe: ({ url, method, headers }) => ({
            url: url.replace(/case\/[^/]+/, 'case/:id'),
            labels: { method, plan: headers.get('x-house') },
          }),
        });
        await show(server().ask(ANSWER, { headers: { 'X-House': 'pro' } }));
        return take(1, list);
      });
      assert.equal(report.request.url, `${server.origin}/case/:id/chat/completions`);
      assert.deepEqual(report.labels, { release: '1.2', plan: 'pro', method: 'POST' });
    });

    for (const [rate, draw, count] of [
      ['0.5', 0.49, 3],
      ['0,5', 0.49, 3],
      ['0.5', 0.5, 0],
    ]) {
      test(`data-sample-rate="${rate}" with a draw of ${draw} gives ${count} reports of 3`, async () => {
        const before = `<script>const draws = [${draw}]; Math.random = () => draws.pop() ?? 1 - ${draw};
          window.natives = () => [fetch, WebSocket, XMLHttpRequest.prototype.send]; window.kept = natives()</script>`;
        await openKit(
          browser,
          server,
          before + scriptTag(`data-sample-rate="${rate}" data-beacon="/collect"`),
        );
        const { reports, loaded, isPatched } = await browser.evaluate(async (count) => {
          for (let turn = 0; turn < 3; turn++) await (streamgauge.startTurn(), window.kit.chat());
          const reports = await window.kit.take(count);
          const loaded = performance
            .getEntriesByType('resource')
            .filter(({ name }) => name.includes('/dist/'));
          const isPatched = window.natives().some((member, index) => member !== window.kept[index]);
          return { reports, loaded: loaded.length, isPatched };
        }, count);
        assert.deepEqual(
          reports.map(({ page }) => page.sampleRate),
          Array(count).fill(0.5),
        );
        assert.deepEqual([loaded > 1, isPatched], [count > 0, count > 0]);
      });
    }

    test('a sample rate that is no rate is named', async () => {
      for (const rate of ['10%', '50', '-1']) {
        await open(`data-sample-rate="${rate}"`);
        assert.deepEqual(await warnings(), ['streamgauge: sampleRate must be from 0 to 1']);
      }
    });

    test('data-root says where answers appear', async () => {
      await open('data-root="main"');
      const reports = await browser.evaluate(async () => {
        const { ANSWER, POST, delta, FINISH, server, show, take, warmUp } = window.kit;
        await warmUp();
        const main = document.body.appendChild(document.createElement('main'));
        await show(fetch(server().url(ANSWER, 'inside'), POST), main);
        await show(fetch(server().url({ steps: [delta('Shown somewhere else'), FINISH] }, 'outside'), POST));
        return take(2);
      });
      assert.deepEqual(
        reports.map((report) => [lastPart(report), report.timing.visibleUnavailable]),
        [
          ['inside', null],
          ['outside', 'not-found'],
        ],
      );
    });

    for (const [tokenizer, source] of Object.entries({ exact: 'o200k_base', estimate: 'estimate' })) {
      test(`data-tokenizer="${tokenizer}"`, async () => {
        await open(`data-tokenizer="${tokenizer}"`);
        assert.equal((await browser.evaluate(askAt, ['chat/completions'], 1))[0].tokens.source, source);
      });
    }

    test('data-assets-url says where the wasm is', async () => {
      await open(`data-assets-url="${server.otherOrigin}/dist"`);
      assert.deepEqual((await browser.evaluate(askAt, ['chat/completions'], 1)).map(brief), [COMPLETE]);
      const loaded = await browser.evaluate(() =>
        performance.getEntriesByType('resource').map(({ name }) => name),
      );
      assert.deepEqual(
        loaded.filter((name) => name.endsWith('.wasm')),
        [`${server.otherOrigin}/dist/engine.wasm`],
      );
    });

    test('data-widget adds the widget, and the page still has one report', async () => {
      await open('data-widget');
      const [text, reports] = await browser.evaluate(async () => {
        const { chat, take, until } = window.kit;
        await until(() => document.querySelector('body > streamgauge-widget'));
        return [await chat(), await take(1)];
      });
      assert.deepEqual([text, reports.map(brief)], [ANSWER_TEXT, [COMPLETE]]);
    });

    test('data-beacon sends reports, and no request of ours is measured, whatever matches', async () => {
      const collect = (server.routes['/collect'] = receiver());
      // Without sendBeacon the exporter uses fetch.
      const tag = scriptTag('data-beacon="/collect" data-match="/" data-tokenizer="exact"');
      await openKit(browser, server, `<script>delete Navigator.prototype.sendBeacon</script>${tag}`);
      const reports = await browser.evaluate(askAt, ['chat/completions'], 1);
      await browser.evaluate(() => dispatchEvent(new Event('pagehide')));
      await eventually(() => collect.bodies.some((body) => body.includes(reports[0].id)));
      reports.push(...(await browser.evaluate(() => window.kit.take(0))));
      assert.deepEqual(reports.map(lastPart), ['completions']);
    });
  },
  ['chromium'],
);
