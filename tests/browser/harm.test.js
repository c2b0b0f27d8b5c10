// A site-wide tag spends most of its life where there is no chat. It must harm nothing there, and read no secret.
/* global $, Zone, add, connect, drew, onSend, post, readEvents, turns */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { brief, scriptTag } from '../support/kit-page.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { eventually } from '../support/receiver.js';
import {
  ANSWER,
  CHAT,
  QUESTION,
  every,
  openStream,
  plainChat,
  reply,
  speak,
  typedChats,
} from '../support/typed-chat.js';

const open = typedChats();
const ZONE = readFileSync(createRequire(import.meta.url).resolve('zone.js'));
const javascript = (source) => (_, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);
const loaded = ({ asked }) => asked.filter((path) => path.startsWith('/dist/')).map((path) => path.slice(6));
const hasRecorder = (chat) => chat.page.evaluate(() => import('/dist/recorder.js').then(Boolean));

/** Runs in the page, before the tag. */
function exposeMemory() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    window.memoryText = () => new TextDecoder('latin1').decode(instance.exports.memory.buffer);
    return instance;
  };
}

/** The first text is dated between the page's own drawing and the frame after it. */
async function assertExactHeadline(chat) {
  const [{ timing }] = await chat.reports(1);
  const { drawnMs, shownMs } = await (await chat.until(() => turns[0].shownMs && turns[0])).jsonValue();
  const latency = timing.visibleLatencyMs;
  assert.ok(
    latency >= drawnMs - 1 && latency <= shownMs + 1,
    `${latency} is not in ${drawnMs} to ${shownMs}`,
  );
}

describe("the page's own code", { concurrency: true }, () => {
  test('is not run by us, and meets no error of ours', async (t) => {
    const chat = await open(t, { onSocket: (socket) => socket.send('Hello') });
    await chat.warmUp();
    const calls = await chat.page.evaluate(async (url) => {
      const calls = [];
      const spying = (Base, ...keys) => {
        class Spying extends Base {}
        for (const key of keys)
          Object.defineProperty(Spying.prototype, key, { get: () => void calls.push(key) });
        return Spying;
      };
      const next = (target, type) => new Promise((done) => (target[`on${type}`] = done));
      streamgauge.startTurn();
      const socket = new (spying(WebSocket, 'addEventListener', 'url', 'readyState'))(
        `ws://${location.host}/`,
      );
      await next(socket, 'message');
      socket.send('Hello');
      for (const data of [undefined, 7, {}]) socket.dispatchEvent(new MessageEvent('message', { data }));
      const source = new (spying(EventSource, 'addEventListener', 'url', 'readyState'))('/missing');
      await next(source, 'error');
      const members = ['addEventListener', 'status', 'responseText', 'getAllResponseHeaders', 'readyState'];
      const xhr = new (spying(XMLHttpRequest, ...members))();
      xhr.open('POST', url);
      xhr.send('{}');
      await next(xhr, 'load');
      const request = new (spying(Request, 'url', 'method', 'headers', 'clone'))(url, {
        method: 'POST',
        body: '{}',
      });
      await (await fetch(request)).text();
      // The browser reads each of these once.
      await fetch({ toString: () => (calls.push('toString'), '/missing') });
      await fetch(
        '/missing',
        Object.defineProperty({}, 'method', { get: () => (calls.push('method'), 'GET') }),
      );
      return calls;
    }, CHAT);
    assert.deepEqual(calls, ['toString', 'method']);
    assert.deepEqual((await chat.reports(2)).map(brief).sort(), [
      'fetch openai-chat complete',
      'xhr openai-chat complete',
    ]);
    assert.deepEqual(await chat.warnings(), []);
  });

  for (const order of ['before', 'after']) {
    test(`has no more tasks in its zone, with zone.js ${order} the tag`, async (t) => {
      const scripts = ['<script src="/zone.js"></script>', scriptTag()];
      const chat = await open(t, {
        head: (order === 'before' ? scripts : scripts.reverse()).join(''),
        routes: { '/zone.js': javascript(ZONE) },
        onSocket: (socket) => socket.on('message', () => speak((word) => socket.send(word), { gapMs: 5 })),
      });
      await chat.warmUp();
      const tasks = await chat.page.evaluate((count) => {
        const tasks = [];
        const onInvokeTask = (parent, _, zone, task, ...rest) => (
          tasks.push(task.source),
          parent.invokeTask(zone, task, ...rest)
        );
        return new Promise((done) =>
          Zone.current.fork({ name: 'app', onInvokeTask }).run(() => {
            const socket = connect();
            socket.addEventListener('open', () => (streamgauge.startTurn(), socket.send('Hello')));
            socket.addEventListener('message', ({ data }) => {
              $('#log').append(data);
              if (--count === 0) Zone.root.run(() => setTimeout(done, 300, tasks));
            });
          }),
        );
      }, words(ANSWER).length);
      const heard = ['open', ...words(ANSWER).map(() => 'message')];
      assert.deepEqual(
        tasks,
        heard.map((type) => `WebSocket.addEventListener:${type}`),
      );
    });
  }

  test('is blamed for its own long frames', async (t) => {
    async function readSlowly(url) {
      const blamed = [];
      const hold = () => {
        for (const end = performance.now() + 70; performance.now() < end;) document.title = 'Busy';
        document.body.append('.');
      };
      new PerformanceObserver((list) => {
        for (const { duration, invoker, sourceURL } of list.getEntries().flatMap(({ scripts }) => scripts))
          if (duration >= 70 && /read\.then|text\.then/.test(invoker))
            blamed.push(sourceURL.split('/').pop());
      }).observe({ type: 'long-animation-frame' });
      const reader = (await post(url, {})).body.getReader();
      while (!(await reader.read()).done) hold();
      await (await post(url, {})).text();
      hold();
      window.blamed = blamed;
    }
    const chat = await open(t, {
      html: '<script src="/page.js"></script>',
      routes: {
        '/page.js': javascript(`window.readSlowly = ${readSlowly}`),
        [CHAT]: paced(chatWrites(words('One two three'), { gapMs: 150 })),
      },
    });
    await chat.page.evaluate((url) => window.readSlowly(url), CHAT);
    const blamed = await (await chat.until(() => window.blamed.length > 1 && window.blamed)).jsonValue();
    assert.deepEqual([...new Set(blamed)], ['page.js']);
  });

  test('gets no loop error from a ResizeObserver that lies deep, and gets attachShadow back', async (t) => {
    const chat = await open(t, {
      head: `<script>window.native = Element.prototype.attachShadow</script>${scriptTag()}`,
    });
    await chat.send();
    const isRestored = await chat.page.evaluate(async () => {
      let deep = document.body;
      for (let depth = 0; depth < 400; depth++) deep = add(deep, 'div');
      await new Promise((done) => new ResizeObserver(() => done($('#log').append('Resized'))).observe(deep));
      await new Promise(requestAnimationFrame);
      const wasPatched = Element.prototype.attachShadow !== window.native;
      streamgauge.stop();
      return wasPatched && Element.prototype.attachShadow === window.native;
    });
    assert.deepEqual([isRestored, await chat.warnings()], [true, []]);
  });

  test('does not wait in a click for 5,000 shadow roots, in the last of which the answer is found', async (t) => {
    const chat = await open(t, {
      script() {
        const roots = Array.from({ length: 5000 }, () =>
          add(document.body, 'span').attachShadow({ mode: 'open' }),
        );
        const { observe } = MutationObserver.prototype;
        window.observed = 0;
        MutationObserver.prototype.observe = function (...args) {
          window.observed++;
          observe.apply(this, args);
        };
        onSend(async (content) => {
          window.observedInClick = window.observed;
          while (window.observed < roots.length) await new Promise((later) => setTimeout(later, 20));
          const show = ({ choices: [{ delta }] }) =>
            delta.content && (roots.at(-1).append(delta.content), drew());
          await readEvents(post('/v1/chat/completions', { messages: [{ content }] }), show);
        });
      },
    });
    await chat.send();
    await assertExactHeadline(chat);
    assert.ok((await chat.page.evaluate(() => window.observedInClick)) <= 500);
  });
});

const FORMS = `<form id="login"><input name="user"><input name="userPassword"><button>Log in</button></form>
  <div id="checkout"><input id="number" autocomplete="cc-number"><input id="holder"><button>Pay now</button></div>
  <form id="search"><input name="q" type="search"></form><ul id="found"></ul><p id="clock"></p>`;

/** Runs in the page: a shop with a socket that ticks. */
function shop() {
  const ask = async (event, url, body) => {
    event.preventDefault();
    const { lines } = await (await post(url, body)).json();
    for (const line of lines) add($('#found'), 'li', line);
  };
  const fieldsOf = (parent) => [...parent.querySelectorAll('input')].map(({ value }) => value);
  $('#login').onsubmit = (event) => ask(event, '/login', { text: fieldsOf($('#login')) });
  $('#checkout button').onclick = (event) => ask(event, '/pay', { text: fieldsOf($('#checkout')) });
  $('#search').onsubmit = (event) =>
    ask(event, '/search', { q: fieldsOf($('#search')), basket: 'basket-marker' });
  connect().onmessage = ({ data }) => ($('#clock').textContent = data);
}

const SHOP = {
  html: `${FORMS}<script>(${shop})()</script>`,
  onSocket: (socket) => every(50, socket, (count) => socket.send(`${count} people are here`)),
  routes: {
    '/login': (_, response) => reply(response, { token: 'token-marker', lines: ['Welcome back'] }),
    '/pay': (_, response) => reply(response, { receipt: 'receipt-marker', lines: ['Thank you'] }),
    '/search': (_, response) =>
      reply(response, { access_token: 'renewed-marker', lines: ['Results for red boots'] }),
  },
};

async function goShopping({ page }) {
  const shown = (text) => page.getByText(text).waitFor();
  await page.fill('[name=user]', 'name-marker');
  await page.fill('[name=userPassword]', 'password-marker');
  await page.press('[name=userPassword]', 'Enter');
  await shown('Welcome back');
  await page.fill('#number', '4000056655665556');
  await page.fill('#holder', 'holder-marker');
  await page.click('#checkout button');
  await shown('Thank you');
  await page.fill('[name=q]', 'red boots');
  await page.press('[name=q]', 'Enter');
  await shown('Results for');
}

describe('a login, a checkout and a search', { concurrency: true }, () => {
  test('load no engine', async (t) => {
    const chat = await open(t, SHOP);
    await hasRecorder(chat);
    await goShopping(chat);
    const ticks = await chat.page.evaluate(() => parseInt($('#clock').textContent));
    await chat.until((ticks) => parseInt($('#clock').textContent) > ticks + 15, ticks);
    assert.deepEqual(loaded(chat), ['streamgauge.js', 'recorder.js']);
  });

  test('leave no secret in the engine of a page that has a chat too', async (t) => {
    const chat = await open(t, { ...SHOP, head: `<script>(${exposeMemory})()</script>${scriptTag()}` });
    await chat.send();
    await chat.reports(1);
    const markers = ['name', 'password', 'token', 'holder', 'receipt', 'basket', 'renewed'].map(
      (name) => `${name}-marker`,
    );
    await chat.page.evaluate(
      (texts) => {
        window.found = new Set();
        setInterval(() => {
          const memory = window.memoryText();
          for (const text of texts) if (memory.includes(text)) window.found.add(text);
        }, 250);
      },
      [...markers, '4000056655665556', 'red boots'],
    );
    await goShopping(chat);
    await chat.send('And then?');
    await chat.reports(2);
    // The query could have been a question, and shows that the search of memory works.
    assert.deepEqual(await chat.page.evaluate(() => [...window.found]), ['red boots']);
  });
});

describe("a visit's first answer", { concurrency: true }, () => {
  test('is timed exactly over a socket, where a suggestion was clicked', async (t) => {
    const chat = await open(t, {
      script(question) {
        const socket = connect();
        $('#send').textContent = question;
        onSend((_, out) => {
          out.before(question);
          socket.send(JSON.stringify({ question }));
          socket.onmessage = ({ data }) => (out.append(JSON.parse(data).piece ?? ''), drew());
        });
      },
      args: [QUESTION],
      onSocket: (socket) =>
        socket.on('message', () =>
          speak((piece) => socket.send(JSON.stringify({ piece }))).then(() => socket.close()),
        ),
    });
    await hasRecorder(chat);
    await chat.page.click('#send');
    await assertExactHeadline(chat);
  });

  for (const type of ['application/json', undefined]) {
    test(`is read as it comes, though its content type is ${type ?? 'missing'}`, async (t) => {
      let stream;
      const talk = (_, response) => (stream = response.writeHead(200, type ? { 'content-type': type } : {}));
      const chat = await open(t, {
        script: () =>
          onSend(async (text, out) => {
            for await (const part of (await post('/talk', { text })).body.pipeThrough(
              new TextDecoderStream(),
            ))
              for (const line of part.match(/{.*}/g) ?? []) {
                out.append(JSON.parse(line).piece);
                drew();
              }
          }),
        routes: { '/talk': talk },
      });
      await chat.send();
      await eventually(() => stream);
      for (const piece of words(ANSWER).slice(0, 8)) {
        // With no type, Chromium holds back the first kilobyte to guess one.
        stream.write(`${JSON.stringify({ piece }).padEnd(1024)}\n`);
        await chat.until((piece) => $('#log').textContent.endsWith(piece), piece);
      }
      stream.end();
      await assertExactHeadline(chat);
      const [{ request, cadence }] = await chat.reports(1);
      assert.deepEqual([request.transport, cadence.chunks], ['fetch', 8]);
    });
  }

  test('loads the engine before any text, so that a user who gives up is not lost', async (t) => {
    const chat = await open(t, {
      script: plainChat,
      args: ['/talk'],
      routes: { '/talk': (_, response) => openStream(response) },
    });
    await chat.send();
    await chat.until(() =>
      performance.getEntriesByType('resource').some(({ name }) => name.endsWith('engine.wasm')),
    );
  });

  test('is seen in a text area', async (t) => {
    const chat = await open(t, {
      html: '<textarea id="draft"></textarea>',
      script: () =>
        onSend((content) => {
          const show = ({ choices: [{ delta }] }) => delta.content && ($('#draft').value += delta.content);
          return readEvents(post('/v1/chat/completions', { messages: [{ content }] }), show);
        }),
    });
    await chat.send();
    const [{ timing }] = await chat.reports(1);
    assert.ok(timing.firstVisibleMs >= timing.firstAnswerMs, JSON.stringify(timing));
  });
});

test('a report says where it is from, and holds no path that the page has had', async (t) => {
  const chat = await open(t, {
    head: `<script>Math.random = () => 0.2</script>${scriptTag('data-sample-rate="0.25" data-labels="release=2.4 rule=a=b"')}`,
    args: ['/threads/t7/heron/v1/chat/completions'],
    routes: { '/threads/t7/heron/v1/chat/completions': paced(chatWrites(words(ANSWER))) },
  });
  await chat.page.evaluate(() =>
    ['/share/heron', '/home'].forEach((path) => history.pushState(null, '', path)),
  );
  for (let count = 0; count < 2; count++) await chat.send().then(chat.answered);
  const [{ page, labels, request }, second] = await chat.reports(2);
  assert.equal(request.url, `${chat.server.origin}/threads/*/*/v1/chat/completions`);
  assert.deepEqual(labels, { release: '2.4', rule: 'a=b' });
  assert.deepEqual([page.sampleRate, page.device, page.browser], [0.25, 'desktop', 'chromium']);
  assert.match(page.visit, /^[\da-f]{16}$/);
  assert.equal(second.page.visit, page.visit);
});
