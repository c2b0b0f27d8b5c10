// With data-debug a developer can see why a figure is what it is, and can report it without anyone's text.
/* global connect, drew, onSend, turns */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { streamgauge } from '../support/cli.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { CHAT, speak, typedChats } from '../support/typed-chat.js';

const QUESTION = 'Where does Zoë Quennell keep card 4917?';
const TEXT =
  'Zoë keeps "card" 4917 beneath the blue kettle, an error that Мария and 渡辺さん would never make. 🙂';

const APPS = {
  'a known format': { routes: { [CHAT]: paced(chatWrites(words(TEXT))) } },
  "an app's own format, in JSON within JSON": {
    script() {
      const socket = connect();
      socket.onmessage = ({ data }) => {
        turns.at(-1).out.append(JSON.parse(JSON.parse(data).body ?? '{}').said ?? '');
        drew();
      };
      onSend((text) => socket.send(JSON.stringify({ text })));
    },
    onSocket: (socket) =>
      socket.on('message', async () => {
        const send = (message) => socket.send(JSON.stringify({ Quennell: 4917, ...message }));
        await speak((said) => send({ body: JSON.stringify({ said }) }), { text: TEXT });
        send({ type: 'done' });
      }),
  },
};

describe('data-debug', { concurrency: true }, () => {
  const open = typedChats();
  for (const [title, app] of Object.entries(APPS)) {
    test(`${title} is explained, and replays to the same times with no word of the page`, async (t) => {
      const chat = await open(t, { ...app, attributes: 'data-debug data-widget' });
      const explained = chat.page.waitForEvent('console', (message) => message.type() === 'info');
      await chat.until(
        () => window.streamgauge.saveObservations && document.querySelector('streamgauge-widget'),
      );
      await chat.send(QUESTION);
      const [report] = await chat.reports(1);
      const why = /its question went out.*It is the reply.*near the user's message/s;
      assert.match((await explained).text(), why);

      await chat.page.evaluate(() => (document.querySelector('streamgauge-widget').open = true));
      assert.match(await chat.page.locator('.reasons').textContent(), why);
      const saving = chat.page.waitForEvent('download');
      await chat.page.getByRole('button', { name: 'Save observations' }).click();
      const path = await (await saving).path();

      const file = Buffer.from(readFileSync(path, 'utf8'), 'latin1').toString();
      const strings = file.match(/"(?:[^"\\]|\\.)*"/g).join(' ');
      const saved = new Set(strings.toLowerCase().match(/[\p{L}\p{N}]+/gu));
      const pageWords = `${QUESTION} ${TEXT}`.toLowerCase().match(/[\p{L}\p{N}]+/gu);
      assert.deepEqual(
        pageWords.filter((word) => saved.has(word)),
        [],
      );

      const replayed = JSON.parse((await streamgauge(['analyze', '--json', path])).stdout);
      const figures = ({ timing, outcome, request }) => [timing, outcome, request.format];
      assert.ok(report.timing.visibleLatencyMs > 0);
      assert.deepEqual(figures(replayed), figures(report));
    });
  }
});

test('observations that were damaged are refused by their place', async () => {
  const input = JSON.stringify({
    schema: 1,
    calls: [
      ['step', 1],
      ['observe', 2, { acted: 7 }],
    ],
  });
  const { status, stderr } = await streamgauge(['analyze'], { input });
  assert.notEqual(status, 0);
  assert.match(stderr, /calls\[1\] is not one that saveObservations\(\) writes/);
});
