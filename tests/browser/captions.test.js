// The figures under each answer, in the layouts that chats have.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { launchChromium } from '../support/chromium.js';
import { ANSWER, CHAT_PATH, script } from '../support/faulty-chat.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { serve } from '../support/server.js';
import { focused, panelText } from '../support/widget.js';

const OTHER_ANSWER =
  'Glaciers creep downhill under their own weight, and grind the rock beneath them into flour.';

/** Runs in the page. */
function chat() {
  const host = document.querySelector('#chat');
  const root = host.dataset.shadow ? host.attachShadow({ mode: 'open' }) : host;
  root.append(document.querySelector('template').content);
  const log = (window.log = root.querySelector('#log'));
  window.reports = [];
  addEventListener('streamgauge:report', ({ detail }) => window.reports.push(detail));
  root.querySelector('form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const content = event.target.querySelector('input').value;
    event.target.reset();
    log.insertAdjacentHTML(
      'beforeend',
      `<p class="user">${content}</p><div class="message"><p class="answer"></p>
      <div class="tools"><button>Copy</button> <button>Retry</button></div></div>`,
    );
    const message = log.lastElementChild;
    const body = JSON.stringify({ messages: [{ role: 'user', content }] });
    const response = await fetch(`/${content}/v1/chat/completions`, { method: 'POST', body });
    let events = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const answer = [...(events += text).matchAll(/"content":"(.*?)"/g)].map((match) => match[1]).join('');
      // A new element each time, as a Markdown renderer makes.
      message.firstChild.outerHTML = `<p class="answer">${answer}</p>`;
      log.scrollTop = log.scrollHeight;
    }
  });
}

/** Runs in the page: a chat that draws Markdown, and makes its whole list anew at each Send and each answer's end. */
function markdownChat() {
  const { marked } = window;
  document.querySelector('#chat').append(document.querySelector('template').content);
  const log = (window.log = document.querySelector('#log'));
  const turns = (window.turns = []);
  window.reports = [];
  addEventListener('streamgauge:report', ({ detail }) => window.reports.push(detail));
  const html = ({ question, answer }) =>
    `<p class="user">${question}</p><div><b>Assistant</b><div class="answer">${marked.parse(answer)}</div></div>`;
  window.redraw = () => (log.innerHTML = turns.map(html).join(''));
  document.querySelector('form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const turn = { question: event.target[0].value, answer: '' };
    event.target.reset();
    turns.push(turn);
    window.redraw();
    const body = JSON.stringify({ messages: [{ role: 'user', content: turn.question }] });
    const response = await fetch(`/${turn.question.split(' ')[0]}/v1/chat/completions`, {
      method: 'POST',
      body,
    });
    let events = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const pieces = [...(events += text).matchAll(/"content":(".*?")/g)];
      turn.answer = pieces.map((match) => JSON.parse(match[1])).join('');
      log.lastElementChild.lastElementChild.innerHTML = marked.parse(turn.answer);
    }
    window.redraw();
  });
}

const CLOSING = '\n\nLet me know if you would like to hear any more about this, and I will gladly go on.';
const MARKDOWN = {
  lakes: `# Lakes\n\n- They fill [hollows](https://example.com/a/long/address) left by ice.\n- Most are young.${CLOSING}`,
  dunes: `Dunes are heaps of **sand** that the wind moves along.${CLOSING}`,
  code: 'Count them like this:\n\n```js\nconst total = rivers.length + lakes.length;\n```',
};

const chatPage = ({
  css = '',
  tag = 'data-captions',
  shadow = '',
  run = chat,
}) => `<!doctype html><html lang="en">
  <title>Chat</title><script src="/dist/streamgauge.js" ${tag}></script><div id="chat" data-shadow="${shadow}"></div>
  <template><style>
    #log { width: 420px; height: 300px; margin-top: 60px; overflow: auto; font: 15px/1.5 sans-serif }
    .answer { margin: 0 0 24px } .tools { display: none } ${css}
  </style><div id="log"></div><form><input aria-label="Message"> <button>Send</button></form></template>
  <script src="/marked.js"></script><script>(${run})()</script>`;

/** `aligned` says, for two answers, whether the caption has room to begin where the lines do. */
const LAYOUTS = {
  plain: {},
  'a toolbar that shows on hover': {
    aligned: [false, false],
    css: '.answer { margin: 0 } .tools { display: block; opacity: 0 } .message:hover .tools { opacity: 1 }',
  },
  'bubbles in a shadow root': {
    shadow: 'open',
    css: '.message { margin-bottom: 20px; padding: 8px; background: #eee; overflow: hidden } .answer { margin: 0 }',
  },
  'no room between messages': {
    aligned: [false, true],
    css: '#log { width: 700px } p, .answer { margin: 0 }',
  },
  'right to left': { css: '#log { direction: rtl }' },
};

let browser, server, release;
before(async () => {
  browser = await launchChromium();
  const writes = chatWrites(words(ANSWER), { gapMs: 8 });
  const markdown = Object.entries(MARKDOWN).map(([name, text]) => [
    `/${name}${CHAT_PATH}`,
    paced(chatWrites(words(text), { gapMs: 10 })),
  ]);
  server = await serve({
    ...Object.fromEntries(markdown),
    '/marked.js': script(readFileSync(new URL('marked.umd.js', import.meta.resolve('marked')))),
    [`/rivers${CHAT_PATH}`]: paced(writes),
    [`/ice${CHAT_PATH}`]: paced(chatWrites(words(OTHER_ANSWER), { gapMs: 20 })),
    [`/held${CHAT_PATH}`]: (request, response) => {
      const end = response.end.bind(response);
      const released = new Promise((resolve) => (release = resolve));
      response.end = () => released.then(() => end(writes.at(-1)[1]));
      return paced(writes.slice(0, -1))(request, response);
    },
  });
});
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, layout) {
  const page = await browser.newPage();
  page.setDefaultTimeout(15_000);
  const errors = [];
  await page.exposeFunction('noteError', (message) => errors.push(message));
  await page.addInitScript(() => addEventListener('error', ({ message }) => window.noteError(message)));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  server.routes['/'] = chatPage(layout);
  await page.goto(server.origin);
  await page.evaluate(() => streamgauge.start({ tokenizer: 'estimate' }).end());
  await page.evaluate(() => (window.reports.length = 0));
  return page;
}

const captions = (page) => page.locator('streamgauge-captions button:visible');
const shownCount = (page, count) =>
  page.waitForFunction(
    (count) =>
      document.querySelector('streamgauge-captions')?.shadowRoot.querySelectorAll('.shown').length === count,
    count,
  );
const nextFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function send(page, message) {
  await page.getByLabel('Message').fill(message);
  await page.keyboard.press('Enter');
}

async function ask(page, message) {
  const count = await page.evaluate(() => window.reports.length);
  await send(page, message);
  await page.waitForFunction((count) => window.reports.length > count, count);
  await nextFrames(page);
  return page.evaluate(() => window.reports.at(-1));
}

/** Runs in the page: for each caption, what it covers, and where it is from its answer's last line. */
function survey() {
  const linesOf = (node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const { log } = window;
  const things = [
    ...[...log.querySelectorAll('p')].flatMap(linesOf),
    ...[...log.getRootNode().querySelectorAll('button, input')].map((control) =>
      control.getBoundingClientRect(),
    ),
  ];
  const answers = log.querySelectorAll('.answer');
  return [...document.querySelector('streamgauge-captions').shadowRoot.querySelectorAll('.shown')].map(
    (caption, index) => {
      const box = caption.getBoundingClientRect();
      const isUnder = ({ left, top, right, bottom }) =>
        Math.min(right, box.right) - Math.max(left, box.left) > 1 &&
        Math.min(bottom, box.bottom) - Math.max(top, box.top) > 1;
      const column = answers[index].getBoundingClientRect();
      return {
        covered: things.filter(isUnder).length,
        below: box.top - linesOf(answers[index]).at(-1).top,
        inset: getComputedStyle(log).direction === 'rtl' ? column.right - box.right : box.left - column.left,
      };
    },
  );
}

test('a caption is live, ends on the report’s figures and opens the widget, with the page left alone', async (t) => {
  const page = await open(t, { tag: 'data-captions data-widget' });
  await send(page, 'held');
  await captions(page)
    .filter({ hasText: /^\d\.\d+ s · ≈\d+ tok\/s$/ })
    .waitFor();
  release();
  await captions(page).filter({ hasNotText: '≈' }).waitFor();
  const { timing, speed } = await page.evaluate(() => window.reports.at(-1));
  const [, seconds, rate] = (await captions(page).innerText()).match(/^(\S+) s · (\S+) tok\/s$/);
  assert.ok(Math.abs(seconds * 1000 - timing.visibleLatencyMs) <= 50, seconds);
  assert.equal(Number(rate), Math.round(speed.tokensPerSecond));
  assert.equal(
    await page
      .locator('.message')
      .innerHTML()
      .then((html) => html.split('\n')[0]),
    `<p class="answer">${ANSWER}</p>`,
  );

  await ask(page, 'ice');
  await captions(page).first().click();
  assert.match(await panelText(page), /\/held\/v1/);
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), 'Message');
  await page.getByRole('button', { name: 'Minimize' }).click();
  const shifted = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer
      .takeRecords()
      .filter((shift) => !shift.hadRecentInput)
      .flatMap(({ sources }) => sources.filter(({ node }) => !node));
  });
  assert.deepEqual(shifted, []);

  await page.evaluate(
    () => (
      (window.log.style.paddingBottom = '1px'),
      window.log.append(...'abcdefghijkl'.split('').map(() => document.createElement('br')))
    ),
  );
  await captions(page).first().hover();
  await page.mouse.wheel(0, 20);
  await page.waitForFunction(() => window.log.scrollTop > 0);
});

test('a caption moves with its message, is clipped and covered as that is, and goes with it', async (t) => {
  const page = await open(t, { css: '#log::after { display: block; height: 150px; content: "" }' });
  await ask(page, 'rivers');
  await ask(page, 'ice');
  const scrollTo = (top) =>
    page.evaluate((top) => (window.log.scrollTop = top), top).then(() => nextFrames(page));
  await scrollTo(0);
  await shownCount(page, 2);
  const atRest = await captions(page).first().boundingBox();
  await scrollTo(40);
  assert.equal((await captions(page).first().boundingBox()).y, atRest.y - 40);

  await page.addStyleTag({ content: '#log::after { height: 600px !important }' });
  const edge = (await page.locator('#log').boundingBox()).y;
  await scrollTo(atRest.y - edge + 7);
  assert.match(
    await captions(page)
      .first()
      .evaluate(({ style }) => style.clipPath),
    /^inset\([67]/,
  );
  await scrollTo(atRest.y - edge + 20);
  assert.equal(await captions(page).count(), 1);
  await scrollTo(0);

  await page.evaluate(() => document.body.appendChild(document.createElement('dialog')).showModal());
  await shownCount(page, 0);
  await page.keyboard.press('Escape');
  await shownCount(page, 2);

  await page.evaluate(() => window.log.lastElementChild.remove());
  await shownCount(page, 1);
  // As when a list's row is used again for another thread's message.
  await page.evaluate(
    () => (window.log.querySelector('.answer').textContent = 'A message from last week, never measured.'),
  );
  await shownCount(page, 0);
});

test('answers that end alike, or read the same, keep their own whole elements as the list is redrawn', async (t) => {
  const page = await open(t, {
    run: markdownChat,
    css: '#log { height: 620px; width: 700px; margin: 0; line-height: 1 }',
  });
  for (const question of ['lakes', 'dunes', 'dunes', 'dunes again']) await ask(page, question);
  /** For each report, which of the messages is the same text as its element. */
  const messages = (change = () => {}) =>
    page
      .evaluate(change)
      .then(() =>
        page.evaluate(() =>
          window.reports.map((report) =>
            [...document.querySelectorAll('.answer')].indexOf(streamgauge.elementOf(report)),
          ),
        ),
      );
  assert.deepEqual(await messages(), [0, 1, 2, 3]);
  await shownCount(page, 4);
  assert.deepEqual(await messages(() => window.redraw()), [0, 1, 2, 3]);
  const history = () => {
    window.turns.unshift({ question: 'Last week', answer: window.turns[1].answer });
    window.redraw();
  };
  assert.deepEqual(await messages(history), [1, 2, 3, 4]);
  const label = () => document.querySelectorAll('.answer li')[0].append(' Copy');
  assert.deepEqual(await messages(label), [1, 2, 3, 4]);
  // Of two with the same question and the same text, nothing tells which is left.
  assert.deepEqual(await messages(() => (window.turns.splice(2, 1), window.redraw())), [1, -1, -1, 3]);
  await shownCount(page, 2);
  const reused = () => (document.querySelectorAll('.answer h1')[0].textContent = 'Tarns');
  assert.deepEqual(await messages(reused), [-1, -1, -1, 3]);
});

test('a caption can be read on what lies behind it, as the theme changes, and is in no code font', async (t) => {
  const page = await open(t, {
    run: markdownChat,
    css: `#log { height: 500px } .answer { background: #25d; color: white } p, pre { margin: 0 }
      @media (prefers-color-scheme: dark) { body { background: oklch(0.2 0.02 250) } }`,
  });
  await ask(page, 'dunes');
  await ask(page, 'code');
  await shownCount(page, 2);
  const inksAre = (level) =>
    page.waitForFunction((level) => {
      const canvas = new OffscreenCanvas(1, 1).getContext('2d');
      return [...document.querySelector('streamgauge-captions').shadowRoot.querySelectorAll('button')].every(
        (caption) => {
          canvas.fillStyle = getComputedStyle(caption).color;
          canvas.fillRect(0, 0, 1, 1);
          return canvas.getImageData(0, 0, 1, 1).data[1] === level;
        },
      );
    }, level);
  await inksAre(0);
  assert.doesNotMatch(
    await captions(page)
      .last()
      .evaluate((node) => getComputedStyle(node).fontFamily),
    /mono/,
  );
  await page.emulateMedia({ colorScheme: 'dark' });
  await inksAre(255);
});

test('Enter on a caption takes the focus into the panel that covers it, and Escape brings it back', async (t) => {
  const page = await open(t, { tag: 'data-captions data-widget="top-left"', css: '#log { width: 380px }' });
  await ask(page, 'ice');
  const caption = captions(page).filter({ hasNotText: '≈' });
  const figures = await caption.innerText();
  await caption.press('Enter');
  assert.equal(await focused(page), 'Request');
  await shownCount(page, 0);
  await page.keyboard.press('Escape');
  assert.equal(await page.getByRole('tabpanel').isVisible(), false);
  await shownCount(page, 1);
  assert.equal(await focused(page), figures);
});

test('the captions and the widget ask for few frames while an answer runs', async (t) => {
  const page = await open(t, { tag: 'data-captions data-widget' });
  await send(page, 'held');
  await page.getByText('birds, fish.').waitFor();
  await shownCount(page, 1);
  const [requested, passed] = await page.evaluate(async () => {
    const request = window.requestAnimationFrame;
    let [count, frames] = [0, 0];
    window.requestAnimationFrame = (callback) => (count++, request(callback));
    for (const until = performance.now() + 600; performance.now() < until || frames < 30; frames++)
      await new Promise(request);
    return [count, frames];
  });
  release();
  assert.ok(requested < passed * 0.7, `${requested} of ${passed} frames were asked for`);
});

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(`captions are beside their answers and cover nothing: ${name}`, async (t) => {
    const page = await open(t, layout);
    await ask(page, 'rivers');
    await ask(page, 'ice');
    await shownCount(page, 2);
    const found = await page.evaluate(survey);
    for (const { covered, below } of found) {
      assert.equal(covered, 0);
      assert.ok(below > -2 && below < 50, `it is ${below} px below the last line’s top`);
    }
    assert.deepEqual(
      found.map(({ inset }) => Math.abs(inset) < 1),
      layout.aligned ?? [true, true],
    );
  });
}

test('the module is loaded only when asked for, and can be started and stopped by hand', async (t) => {
  assert.equal(typeof (await import('../../dist/captions.js')).showCaptions(), 'function');
  const page = await open(t, { tag: '' });
  await ask(page, 'ice');
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  assert.doesNotMatch(loaded.join(), /captions/);
  await page.evaluate(async () => void (window.stop = (await import('/dist/captions.js')).showCaptions()));
  await ask(page, 'rivers');
  await shownCount(page, 1);
  await page.evaluate(() => window.stop());
  assert.equal(await page.locator('streamgauge-captions').count(), 0);
});
