// One small app for each way in which real chat apps send an answer. The bare tag must measure them all.
/* global $, add, connect, drew, io, onSend, post, readEvents, turns */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { start } from '../../dist/index.js';
import { assertNear } from '../support/assertions.js';
import { brief } from '../support/kit-page.js';
import { chatEvent, sse } from '../support/paced.js';
import { FINISH, event } from '../support/plans.js';
import { ANSWER, QUESTION, openStream, reply, speak, typedChats } from '../support/typed-chat.js';

/** A browser may run the page's next callback before the task that dates our frame. */
const FRAME_MS = 17;

/** A protobuf field that holds a string or a message, of under 128 bytes. */
const field = (number, content) => Buffer.from([(number << 3) | 2, content.length, ...Buffer.from(content)]);

const socketIoDeltas = (transports, report) => ({
  report,
  args: [transports],
  script(transports) {
    const socket = io({ transports });
    const show = (text) => {
      turns.at(-1).out.append(text);
      drew();
    };
    socket.on('begin', ({ output }) => show(output)).on('token', ({ token }) => show(token));
    onSend((text) => socket.emit('ask', { text }));
    window.isConnecting = () => !socket.connected || socket.io.engine.transport.name !== transports.at(-1);
  },
  onSocketIo: (socket) =>
    socket.on('ask', async ({ text }) => {
      socket.emit('message', { author: 'user', output: text });
      await speak((token, all) =>
        token === all ? socket.emit('begin', { output: token }) : socket.emit('token', { token }),
      );
      socket.emit('update', { output: ANSWER });
    }),
});

const APPS = {
  'patches on a stream that is opened after the question is posted': () => ({
    report: 'fetch learned complete',
    script: () =>
      onSend(async (text, out) => {
        await post('/queue/join', { data: [text] });
        await readEvents(fetch('/queue/data'), ({ chat, patch }) => {
          if (chat) out.textContent = chat.at(-1).text;
          if (patch) out.append(patch[2]);
          if (out.textContent) drew();
        });
      }),
    routes: {
      '/queue/join': (_, response) => reply(response, { id: 'a1' }),
      async '/queue/data'(_, response) {
        const chat = (text) => ({ chat: [{ text: QUESTION }, { text }] });
        openStream(response).write(sse({ msg: 'estimation', rank: 0 }));
        await speak((word, all) =>
          response.write(sse(word === all ? chat(all) : { patch: ['append', [1, 'text'], word] })),
        );
        response.end(sse(chat(ANSWER)) + sse({ msg: 'close' }));
      },
    },
  }),

  'the whole text so far in protobuf, whose buffers the page gives away': () => ({
    report: 'websocket learned unknown',
    script() {
      const socket = Object.assign(connect(), { binaryType: 'arraybuffer' });
      socket.onmessage = ({ data }) => {
        const bytes = new Uint8Array(structuredClone(data, { transfer: [data] }));
        if (bytes[0] >> 3 !== 5) return;
        turns.at(-1).out.textContent = new TextDecoder().decode(bytes.subarray(6));
        drew();
      };
      onSend((text) => socket.send(new Uint8Array([10, text.length, ...new TextEncoder().encode(text)])));
      window.isConnecting = () => !socket.readyState;
    },
    onSocket: (socket) =>
      socket.on('message', async () => {
        socket.send(field(4, field(3, field(1, QUESTION))));
        await speak((_, all) => socket.send(field(5, field(3, field(1, all)))));
        socket.send(field(6, ''));
      }),
  }),

  "deltas on Socket.IO's socket": () => socketIoDeltas(['polling', 'websocket'], 'websocket learned unknown'),
  "deltas on Socket.IO's long polling": () => socketIoDeltas(['polling'], 'xhr learned unknown'),

  'a published format in two envelopes on Socket.IO, asked for by a POST'() {
    let client;
    const emit = (type, data) => client.emit('events', { chat: 'c1', data: { type, data } });
    return {
      report: 'websocket openai-responses complete',
      script() {
        const socket = io({ transports: ['websocket'] }).on('events', ({ data: { data } }) => {
          if (data.delta) {
            turns.at(-1).out.append(data.delta);
            drew();
          }
          if (data.title) $('h1').textContent = data.title;
        });
        onSend((content) => post('/api/chat/completions', { messages: [{ role: 'user', content }] }));
        window.isConnecting = () => !socket.connected;
      },
      html: '<h1>New chat</h1>',
      onSocketIo: (socket) => (client = socket),
      routes: {
        async '/api/chat/completions'(_, response) {
          reply(response, { status: true, task: 't1' });
          emit('chat', {
            model: 'small',
            choices: [{ index: 0, delta: { role: 'assistant', content: '' } }],
          });
          await speak((delta) => emit('response', { type: 'response.output_text.delta', delta }));
          emit('chat', { done: true, content: ANSWER });
          emit('title', { title: 'Where rivers go' });
        },
      },
    };
  },

  'HTML that the server renders anew, on a socket that carries every key': () => ({
    report: 'websocket learned unknown',
    script() {
      const socket = io({ transports: ['websocket'] }).on('update', ({ 7: element }) => {
        if (element) {
          turns.at(-1).out.innerHTML = element.props.innerHTML;
          drew();
        }
      });
      $('#box').oninput = ({ target }) => socket.emit('event', { id: 3, value: target.value });
      onSend(() => socket.emit('event', { id: 4 }));
      window.isConnecting = () => !socket.connected;
    },
    onSocketIo: (socket) =>
      socket.on('event', ({ id, value }) => {
        if (id === 3) socket.emit('update', { 3: { props: { value } } });
        else speak((_, all) => socket.emit('update', { 7: { props: { innerHTML: `<p>${all}</p>\n` } } }));
      }),
  }),

  'splices of escaped HTML in three frames, shown in nested shadow roots that are made after Send': () => ({
    report: 'websocket learned unknown',
    script() {
      const socket = connect();
      let [source, inner] = [''];
      socket.onmessage = ({ data }) => {
        const { patch, start } = JSON.parse(data).events?.[0] ?? {};
        if (!patch) return;
        inner ??= [1, 2, 3].reduce(
          (parent) => add(parent, 'div').attachShadow({ mode: 'open' }),
          turns[0].out,
        );
        source = source.slice(0, start) + patch;
        inner.innerHTML = source.replaceAll('&lt;', '<').replaceAll('&gt;', '>');
        drew();
      };
      onSend((value) => socket.send(JSON.stringify({ events: [{ attr: 'value', value }] })));
      window.isConnecting = () => !socket.readyState;
    },
    onSocket: (socket) =>
      socket.on('message', () =>
        speak((word, all) => {
          const start = word === all ? 0 : `&lt;p&gt;${all}`.length - word.length;
          const patch = `&lt;p&gt;${all}&lt;/p&gt;`.slice(start);
          for (const part of [
            { msgid: `${all.length}`, msgtype: 'PATCH' },
            {},
            { events: [{ patch, start }] },
          ])
            socket.send(JSON.stringify(part));
        }),
      ),
  }),

  'deltas in a house format, shown in a shadow root that was there before': () => ({
    report: 'fetch learned complete',
    script() {
      const root = add(document.body, 'div').attachShadow({ mode: 'open' });
      onSend((text) => {
        const out = add(root, 'p');
        return readEvents(post('/talk', { text }), ({ text }) => (out.append(text), drew()));
      });
    },
    routes: {
      async '/talk'(_, response) {
        openStream(response);
        await speak((text) => response.write(sse({ text })));
        response.end();
      },
    },
  }),

  "HTML on an EventSource that the reply to a form's POST opens": () => ({
    report: 'eventsource learned complete',
    script: () =>
      onSend(async (text, out) => {
        const response = await fetch('/ask', { method: 'POST', body: new URLSearchParams({ text }) });
        out.innerHTML = await response.text();
        const source = new EventSource(out.firstChild.dataset.source);
        source.addEventListener('part', ({ data }) => {
          out.firstChild.insertAdjacentHTML('beforeend', data);
          drew();
        });
        source.addEventListener('over', () => source.close());
      }),
    routes: {
      '/ask': '<div data-source="/parts"></div>',
      async '/parts'(_, response) {
        openStream(response);
        await speak((word) => response.write(event(`<span>${word}</span>`, 'part')));
        response.write(event('-', 'over'));
      },
    },
  }),

  'a published format on a stream that was opened ahead of the question'() {
    let stream;
    return {
      report: 'eventsource openai-chat complete',
      script() {
        const source = new EventSource('/standing');
        source.onmessage = ({ data }) => {
          const text = data.startsWith('{') && JSON.parse(data).choices[0].delta.content;
          if (text) {
            turns.at(-1).out.append(text);
            drew();
          }
        };
        onSend((text) => post('/ask', { text }));
        window.isConnecting = () => !source.readyState;
      },
      routes: {
        '/standing': (_, response) => (stream = openStream(response)),
        async '/ask'(_, response) {
          reply(response, {});
          await speak((content) => stream.write(chatEvent({ content })));
          stream.write(FINISH);
        },
      },
    };
  },

  "a model in the page's Worker": () => ({
    report: 'screen screen unknown',
    args: [ANSWER],
    script(answer) {
      const model = `onmessage = ({ data }) => data.forEach((word, at) => setTimeout(() => postMessage(word), 200 + at * 80))`;
      const worker = new Worker(URL.createObjectURL(new Blob([model])));
      worker.onmessage = ({ data }) => (turns.at(-1).out.append(data), drew());
      onSend(() => worker.postMessage(answer.match(/ ?\S+/g)));
    },
  }),
};

const measurement = start({ tokenizer: 'estimate' });
measurement.answer(ANSWER);
const TOKENS = (await measurement.end()).tokens.answer;

describe('one headline and the right tokens', { concurrency: 6 }, () => {
  const open = typedChats();
  for (const [title, make] of Object.entries(APPS)) {
    test(title, async (t) => {
      const app = make();
      const chat = await open(t, app);
      await chat.until(() => !window.isConnecting?.());
      await chat.send();
      await chat.reports(1);
      await chat.leave();
      const reports = await chat.reports();
      assert.deepEqual([reports.map(brief), await chat.warnings()], [[app.report], []]);

      const [{ timing, tokens }] = reports;
      const { drawnMs, shownMs } = await chat.page.evaluate(() => turns[0]);
      assert.ok(
        timing.visibleLatencyMs >= drawnMs - 1 && timing.visibleLatencyMs <= shownMs + FRAME_MS,
        `the headline is not in ${drawnMs}..${shownMs}: ${JSON.stringify(timing)}`,
      );
      assertNear(tokens.answer, TOKENS, TOKENS * 0.05, 'tokens');
    });
  }
});
