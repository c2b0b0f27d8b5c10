// A few of the mixes that tests/session/mixes tries by the thousand, with the real recorder in a real browser.
/* global $, add, connect, drew, onSend, post, readEvents, turns */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { start } from '../../dist/index.js';
import { assertNear } from '../support/assertions.js';
import { sse } from '../support/paced.js';
import { ANSWER, openStream, speak, typedChats } from '../support/typed-chat.js';

/** A browser may run the page's next callback before the task that dates our frame. */
const FRAME_MS = 17;
const MORE = ' Some end in a lake and never get there at all.';

/** Runs in the page. */
function chat({ wire, around = [] }) {
  const socket = wire === 'socket' && connect();
  window.isConnecting = () => socket && socket.readyState !== WebSocket.OPEN;
  onSend((text, out) => {
    const [thought, reply] = [add(out, 'details'), add(out, 'p')];
    const [preview, title] = [add($('nav'), 'p'), add($('nav'), 'p')];
    thought.open = true;
    const tick = () =>
      (reply.textContent = `Thinking ${((performance.now() - turns[0].at) / 1000).toFixed(1)}s`);
    const timer = around.includes('timer') && setInterval(tick, 100);
    let answer = '';
    function hear({ box, part, payload }) {
      const piece = payload ? payload.choices?.[0].delta.content : part;
      if (!piece) return;
      if (box === 'side') return title.append(piece);
      if (box === 'upper') return thought.append(piece);
      clearInterval(timer);
      reply.textContent = answer += piece;
      if (around.includes('preview')) preview.textContent = answer;
      drew();
    }
    if (!socket) return readEvents(post('/talk', { text }), hear);
    socket.onmessage = ({ data }) => hear(JSON.parse(data));
    socket.send(JSON.stringify({ text }));
  });
}

const say = (send, box, text) => speak((part) => send({ box, part }), { text });

const MIXES = {
  'an own format on a socket, a stall after a full stop, a timer and a title': {
    page: { wire: 'socket', around: ['timer'] },
    async model(send) {
      await say(send, 'side', 'Notes on flowing water');
      await say(send, 'lower', ANSWER);
      await sleep(3000);
      await say(send, 'lower', MORE);
    },
    expected: { text: ANSWER + MORE, outcome: 'unknown', stallMs: 3000 },
  },
  "an own format on a response, reasoning in the app's own box, and a preview": {
    page: { wire: 'response', around: ['preview'] },
    async model(send) {
      await say(send, 'upper', 'The user wants to know about water, so a short account will do.');
      await say(send, 'lower', ANSWER);
    },
    expected: { text: ANSWER, outcome: 'complete' },
  },
  'two words in an own format on a socket, with a timer and a preview': {
    page: { wire: 'socket', around: ['timer', 'preview'] },
    async model(send) {
      await say(send, 'lower', 'Flowing downhill');
      send({ type: 'done' });
    },
    expected: { text: 'Flowing downhill', outcome: 'complete' },
  },
  'a published format in an envelope on a socket, which breaks, with a preview': {
    page: { wire: 'socket', around: ['preview'] },
    async model(send) {
      const chunk = (content) => ({ object: 'chat.completion.chunk', choices: [{ delta: { content } }] });
      await speak((word) => send({ payload: chunk(word) }));
      send({ payload: { error: { type: 'server_error', message: 'It broke.' } } });
    },
    expected: { text: ANSWER, outcome: 'error' },
  },
};

async function tokensIn(text) {
  const measurement = start({ tokenizer: 'estimate' });
  measurement.answer(text);
  return (await measurement.end()).tokens.answer;
}

describe('one right report for a mix', { concurrency: true }, () => {
  const open = typedChats();
  for (const [title, { page, model, expected }] of Object.entries(MIXES)) {
    test(title, async (t) => {
      const talk = async (_, response) => {
        openStream(response);
        await model((message) => response.write(sse(message)));
        response.end();
      };
      const site = await open(t, {
        script: chat,
        args: [page],
        html: '<nav></nav>',
        routes: { '/talk': talk },
        onSocket: (socket) =>
          socket.on('message', () => model((message) => socket.send(JSON.stringify(message)))),
      });
      await site.until(() => !window.isConnecting());
      await site.send();
      await site.reports(1);
      await site.leave();
      const [{ timing, tokens, outcome, turn, cadence }, ...others] = await site.reports();
      assert.deepEqual([outcome, turn.role, others], [expected.outcome, 'reply', []]);

      const { drawnMs, shownMs } = await site.page.evaluate(() => turns[0]);
      const headline = timing.visibleLatencyMs;
      assert.ok(
        headline >= drawnMs - 1 && headline <= shownMs + FRAME_MS,
        `${headline} is not in ${drawnMs}..${shownMs}`,
      );
      assertNear(tokens.answer, await tokensIn(expected.text), 1, 'tokens');
      if (expected.stallMs)
        assert.ok(cadence.stalls.some(({ durationMs }) => durationMs > expected.stallMs / 2));
    });
  }
});
