// A page that closes still gets its report out. One that stops measuring, as withdrawn consent needs, sends nothing.
/* global reports */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { brief, scriptTag } from '../support/kit-page.js';
import { chatEvent, sse } from '../support/paced.js';
import { FINISH } from '../support/plans.js';
import { eventually, receiver } from '../support/receiver.js';
import { ANSWER, CHAT, openStream, speak, typedChats } from '../support/typed-chat.js';

const BEACON = 'data-beacon="/collect"';
const EXACT = 'data-tokenizer="exact"';
/** Long enough for a request that should not be made. */
const SILENCE_MS = 700;
const HALF = 'Rivers begin as rain on high ground and';

/** An answer that stops half way until its `finish` is called. */
function heldAnswer() {
  const route = (_, response) => {
    openStream(response).write(chatEvent({ content: HALF }));
    route.finish = () => response.end(chatEvent({ content: ANSWER.slice(HALF.length) }) + FINISH);
  };
  return route;
}

const isHalfShown = (chat) =>
  chat.until((half) => window.turns[0].shownMs && document.body.innerText.includes(half), HALF);

const open = typedChats();

describe('a page that goes in mid-answer', { concurrency: true }, () => {
  const ways = {
    'to another page': ({ page, server }) => page.goto(`${server.origin}/elsewhere`),
    'because its tab is closed': ({ page }) => page.close({ runBeforeUnload: true }),
  };
  for (const [way, leave] of Object.entries(ways)) {
    test(`${way} sends its report, with estimated tokens`, async (t) => {
      const collect = receiver();
      const routes = { [CHAT]: heldAnswer(), '/collect': collect, '/elsewhere': '<p>Elsewhere</p>' };
      const chat = await open(t, { attributes: `${BEACON} ${EXACT}`, routes });
      await chat.warmUp();
      await chat.send();
      await isHalfShown(chat);
      await leave(chat);
      const report = await eventually(() =>
        collect.lines().find(({ request }) => request.transport === 'fetch'),
      );
      const { page, tokens, timing } = report;
      assert.deepEqual(
        [brief(report), page.closed, tokens.source],
        ['fetch openai-chat aborted', true, 'estimate'],
      );
      assert.ok(tokens.answer >= 7 && timing.visibleLatencyMs > 0);
    });
  }

  test('sends the report of a learned format too', async (t) => {
    const collect = receiver();
    const chat = await open(t, {
      attributes: BEACON,
      script: () =>
        window.onSend((text, out) =>
          window.readEvents(window.post('/talk', { text }), ({ word }) => (out.append(word), window.drew())),
        ),
      routes: {
        '/talk': (_, response) => (
          openStream(response),
          speak((word) => response.write(sse({ word })), { text: HALF, gapMs: 100 })
        ),
        '/collect': collect,
        '/elsewhere': '<p>Elsewhere</p>',
      },
    });
    await chat.warmUp();
    await chat.send();
    await isHalfShown(chat);
    await ways['to another page'](chat);
    const report = await eventually(() =>
      collect.lines().find(({ request }) => request.transport === 'fetch'),
    );
    assert.deepEqual([brief(report), report.page.closed], ['fetch learned aborted', true]);
  });
});

describe('after stop()', { concurrency: true }, () => {
  async function assertSilence(chat, meanwhile) {
    await chat.page.evaluate(() => streamgauge.stop());
    const [asked, reports] = [chat.asked.length, await chat.reports()];
    await meanwhile?.();
    await sleep(SILENCE_MS);
    await chat.leave();
    await sleep(SILENCE_MS / 2);
    assert.deepEqual(
      chat.asked.slice(asked).filter((path) => path !== CHAT),
      [],
    );
    assert.deepEqual([await chat.reports(), await chat.warnings()], [reports, []]);
    await eventually(() => chat.page.workers().length === 0);
  }

  test('a report that was queued is not sent, the Worker ends, and the chat goes on', async (t) => {
    const chat = await open(t, { attributes: `${BEACON} ${EXACT}`, routes: { '/collect': receiver() } });
    await chat.send();
    const [{ tokens }] = await chat.reports(1);
    assert.deepEqual([tokens.source, chat.page.workers().length], ['o200k_base', 1]);
    await assertSilence(chat, () => chat.send().then(chat.answered));
    assert.equal(await chat.page.textContent('#log > :last-child'), ANSWER);
  });

  test('an answer that was under way gives no report, and fetches no tokenizer', async (t) => {
    const held = heldAnswer();
    const chat = await open(t, { attributes: `${BEACON} ${EXACT}`, routes: { [CHAT]: held } });
    await chat.warmUp();
    await chat.send();
    await isHalfShown(chat);
    await assertSilence(chat, () => (held.finish(), chat.answered()));
    assert.equal(await chat.page.textContent('#log > :last-child'), ANSWER);
  });

  test('a visit in which nobody has typed loads nothing more, whatever is typed then', async (t) => {
    const chat = await open(t, { head: `${scriptTag(EXACT)}<script>streamgauge.stop()</script>` });
    await chat.page.fill('#box', 'Hello');
    await chat.page.click('#send');
    await chat.answered();
    assert.deepEqual(
      chat.asked.filter((path) => path.startsWith('/dist/')),
      ['/dist/streamgauge.js'],
    );
  });

  test('an engine that is on its way fetches no wasm', async (t) => {
    let release;
    const held = (_, response) =>
      (release = () => response.writeHead(302, { location: '/dist/./engine.js?' }).end());
    const chat = await open(t, { routes: { '/dist/engine.js': held } });
    await chat.page.evaluate(() => streamgauge.startTurn());
    await eventually(() => release);
    await chat.page.evaluate(() => streamgauge.stop());
    delete chat.server.routes['/dist/engine.js'];
    release();
    await sleep(SILENCE_MS);
    assert.deepEqual([chat.asked.filter((path) => path.endsWith('.wasm')), await chat.warnings()], [[], []]);
  });

  test('consent that is given again measures again', async (t) => {
    const chat = await open(t, { attributes: EXACT });
    await chat.send();
    await chat.reports(1);
    await chat.page.evaluate(() => {
      streamgauge.stop();
      streamgauge.observe((report) => reports.push(report), { tokenizer: 'exact' });
    });
    await chat.send();
    const [, { tokens, timing }] = await chat.reports(2);
    assert.deepEqual([tokens.source, timing.visibleLatencyMs > 0], ['o200k_base', true]);
  });
});
