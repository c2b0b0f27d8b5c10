// What is no answer gives no report. With `data-debug`, a Send that gave none says why.
/* global $, add, connect, onSend, post, readEvents, turns */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { sse } from '../support/paced.js';
import { every, openStream, reply, speak, typedChats } from '../support/typed-chat.js';

const SENTENCES = [
  'Your order has left the warehouse.',
  'Maria added a comment to the budget.',
  'The nightly backup has finished.',
  'A new device signed in from Lisbon.',
  'Two invoices are waiting for approval.',
  'The meeting was moved to Thursday.',
];
const sentence = (count) => SENTENCES[count % SENTENCES.length];

/** Each page's user types and presses Send, so that all it does afterwards is looked at. */
const PAGES = {
  'a ticker': {
    html: '<p id="prices"></p>',
    script() {
      const socket = connect();
      socket.onmessage = ({ data }) => ($('#prices').textContent = JSON.parse(data).line);
      onSend((symbol) => socket.send(JSON.stringify({ symbol })), { isEchoed: false });
    },
    onSocket: (socket) =>
      every(50, socket, (count) => socket.send(JSON.stringify({ line: `Acme is up ${count ** 3} points` }))),
  },
  'headlines that run along one line': {
    html: '<p id="news"></p>',
    script() {
      new EventSource('/news').onmessage = ({ data }) => {
        add($('#news'), 'span', `${JSON.parse(data).text} • `);
        if ($('#news').children.length > 3) $('#news').firstChild.remove();
      };
      onSend((topic) => post('/follow', { topic }), { isEchoed: false });
    },
    routes: {
      '/news': (_, response) =>
        every(200, openStream(response), (count) => response.write(sse({ text: sentence(count) }))),
    },
  },
  'a notification feed': {
    html: '<ul></ul>',
    script() {
      readEvents(fetch('/feed'), ({ text }) => add($('ul'), 'li', text)).catch(String);
      onSend((comment) => post('/comments', { comment }));
    },
    routes: {
      '/feed': (_, response) =>
        every(200, openStream(response), (count) => response.write(sse({ text: sentence(count) }))),
    },
  },
  "a game's socket": {
    html: '<p id="score"></p>',
    script() {
      const socket = Object.assign(connect(), { binaryType: 'arraybuffer' });
      socket.onmessage = ({ data }) => {
        $('#score').textContent = `Score ${new Float32Array(data)[0]}`;
        socket.send(data);
      };
      onSend((line) => socket.send(line));
    },
    onSocket: (socket) => every(30, socket, (count) => socket.send(new Float32Array([count * 7, count / 3]))),
  },
  'search results that come one by one': {
    script: () =>
      onSend((query, out) =>
        readEvents(post('/search', { query }), ({ title, snippet }) => {
          const result = add(out, 'article');
          add(result, 'h3', title);
          add(result, 'p', snippet);
        }),
      ),
    routes: {
      async '/search'(_, response) {
        openStream(response);
        for (const [index, snippet] of SENTENCES.entries())
          await sleep(120, response.write(sse({ title: `Result ${index + 1}`, snippet })));
        response.end();
      },
    },
  },
  'a route change': {
    script: () =>
      onSend(async (query) => {
        history.pushState(null, '', '/topics');
        $('#log').innerHTML = '<h1>Topics</h1><p>Loading…</p>';
        for (let part = 0; part < 5; part++)
          add($('#log'), 'p', (await (await post(`/part?${part}`, { query })).json()).text);
        $('#log p').remove();
      }),
    routes: {
      '/part': (_, response, { search }) =>
        sleep(100).then(() => reply(response, { text: sentence(Number(search[1])) })),
    },
  },
  "a dashboard's rerun": {
    html: `<div id="tiles">${'<p>No data yet.</p>'.repeat(4)}</div>`,
    script() {
      const socket = connect();
      socket.onmessage = ({ data }) => {
        const { tile, body } = JSON.parse(data);
        $('#tiles').children[tile].textContent = body;
      };
      onSend((filter) => socket.send(JSON.stringify({ filter })), { isEchoed: false });
    },
    onSocket: (socket) =>
      socket.on('message', () =>
        every(60, socket, (count) => {
          const body = `Region ${count % 4} sold ${count * 137} units in ${count} days.`;
          socket.send(JSON.stringify({ tile: count % 4, body }));
        }),
      ),
  },
  'a log that scrolls': {
    html: '<pre style="height: 100px; overflow: auto"></pre>',
    script() {
      const socket = connect();
      socket.onmessage = ({ data }) => ($('pre').append(data), ($('pre').scrollTop = 1e6));
      onSend((command) => socket.send(command));
    },
    onSocket: (socket) =>
      socket.on('message', () =>
        every(50, socket, (count) => socket.send(`[${count}] ${sentence(count)}\n`)),
      ),
  },
  'a job that prints a dot for each step': {
    script: () =>
      onSend((job, out) => readEvents(post('/jobs', { job }), ({ output }) => out.append(output))),
    routes: {
      async '/jobs'(_, response) {
        openStream(response).write(sse({ output: 'Running all of the checks for this branch ' }));
        for (let step = 0; step < 12; step++) await sleep(60, response.write(sse({ output: '.' })));
        response.end(sse({ output: ' done.' }));
      },
    },
  },
  "a person's messages in a support chat": {
    html: '<p id="status"></p>',
    script() {
      const socket = connect();
      socket.onmessage = ({ data }) => {
        const { text, typing } = JSON.parse(data);
        $('#status').textContent = typing ? `Sam is typing${'.'.repeat(typing)}` : '';
        if (text) add(turns[0].out, 'p', text);
      };
      onSend((text) => socket.send(JSON.stringify({ text })));
    },
    onSocket: (socket) =>
      socket.on('message', () =>
        every(80, socket, (count) =>
          socket.send(
            JSON.stringify(count % 4 === 3 ? { text: sentence(count >> 2) } : { typing: (count % 4) + 1 }),
          ),
        ),
      ),
  },
};

/** A chat on a socket. `where` says what the page draws its answer in. */
const socketChat = (where) => ({
  args: [where],
  script(where) {
    const socket = connect();
    const closed = add(document.body, 'div').attachShadow({ mode: 'closed' });
    socket.onmessage = ({ data }) =>
      (where === 'closed' ? closed : turns[0].out).append(JSON.parse(data).word);
    onSend((text) => socket.send(JSON.stringify({ text })));
  },
  onSocket: (socket) => socket.on('message', () => speak((word) => socket.send(JSON.stringify({ word })))),
});

const SILENT_SENDS = {
  'nothing came': [{ script: () => onSend(() => {}) }, /no message came and no text was drawn.*iframe/],
  'the answer is in a closed shadow root': [socketChat('closed'), /no text was drawn.*closed shadow root/],
  'the answer came whole': [
    {
      script: () =>
        onSend(async (text, out) => out.append((await (await post('/ask', { text })).json()).text)),
      routes: { '/ask': (_, response) => reply(response, { text: SENTENCES[0] }) },
    },
    /none of it grew.*data-match/,
  ],
  'the socket is ignored': [
    { ...socketChat('open'), attributes: 'data-ignore="/socket"' },
    /URL that ignore names/,
  ],
};

const open = typedChats();

describe('pages with no answer', { concurrency: true }, () => {
  describe('data-debug says why there is no report where', { concurrency: true }, () => {
    for (const [title, [site, advice]] of Object.entries(SILENT_SENDS)) {
      test(title, async (t) => {
        const chat = await open(t, { ...site, attributes: `data-debug ${site.attributes ?? ''}` });
        await chat.send();
        const warnings = await chat.warnings(1);
        assert.deepEqual([await chat.reports(), warnings.length], [[], 1]);
        assert.match(warnings[0], advice);
      });
    }
  });

  describe('no report and no warning for', { concurrency: 3 }, () => {
    for (const [title, site] of Object.entries(PAGES)) {
      test(title, async (t) => {
        const chat = await open(t, {
          ...site,
          routes: { '/follow': '{}', '/comments': '{}', ...site.routes },
        });
        await chat.warmUp();
        await chat.send();
        await sleep(2000);
        await chat.leave();
        const reports = await chat.reports();
        assert.deepEqual([reports.map(({ request }) => request), await chat.warnings()], [[], []]);
      });
    }
  });

  test('a busy socket is not read before a click, and loads no engine after one', async (t) => {
    const chat = await open(t, {
      script() {
        Object.assign(window, { heard: 0, reads: 0 });
        Object.defineProperty(MessageEvent.prototype, 'data', { get: () => void window.reads++ });
        const socket = connect();
        socket.onmessage = () => (window.heard++, socket.send('{"model":"tank","x":1}'));
        onSend(() => socket.send('fire'));
      },
      // Each message waits for the page's reply to the last, so that a slow machine gets no backlog.
      onSocket(socket) {
        let count = 0;
        const next = () => socket.send(count++ % 2 ? '{"delta":1}' : Buffer.alloc(64));
        socket.on('message', () => setTimeout(next, 5));
        next();
      },
    });
    await chat.until(() => window.heard > 20);
    assert.equal(await chat.page.evaluate(() => window.reads), 0);
    await chat.page.click('#send');
    await chat.page.evaluate(() => (window.heard = 0));
    await chat.until(() => window.heard > 100);
    assert.deepEqual(
      chat.asked.filter((path) => /engine|wasm/.test(path)),
      [],
    );
  });
});
