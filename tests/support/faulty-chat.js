// A chat page into which a test plants one fault at a time. It takes its own stamps, to check a report against.
import { serve } from './server.js';

export const CHAT_PATH = '/v1/chat/completions';

/** Sixty different words, so that no part of the answer looks like another. */
export const ANSWER =
  'Rivers begin as rain or melting snow on high ground. Small streams join one another, cutting valleys while ' +
  'they carry sand downhill. Where land flattens, water slows, wanders in wide loops and drops its load. Floods ' +
  'spread fertile silt across nearby fields. Finally each channel meets the sea, often building a broad delta ' +
  'full of reeds, birds, fish.';

/** Runs in the page. */
function chat() {
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const afterPaint = () =>
    new Promise((done) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(performance.now());
        port2.postMessage(0);
      }),
    );
  Object.assign(window, { reports: [], violations: [], plan: {} });
  addEventListener('streamgauge:report', ({ detail }) => window.reports.push(detail));
  addEventListener('securitypolicyviolation', (event) => window.violations.push(event.violatedDirective));

  async function* deltas(response) {
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let rest = '';
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (rest + decoder.decode(read.value, { stream: true })).split('\n');
      rest = lines.pop();
      for (const line of lines.filter((line) => line.startsWith('data: {'))) {
        yield JSON.parse(line.slice(6)).choices?.[0]?.delta ?? {};
      }
    }
  }

  document.querySelector('button').addEventListener('click', async (event) => {
    const {
      paths = ['/v1/chat/completions'],
      beforeMs,
      renderMs,
      wordMs,
      blockMs,
      chunkMs,
      prompt = 'Hello',
    } = window.plan;
    const stamps = (window.stamps = { action: event.timeStamp });
    const output = document.querySelector('#answer');
    output.textContent = '';
    let shown = Promise.resolve();
    async function show(text) {
      if (renderMs && !stamps.painted) await sleep(renderMs);
      if (wordMs) await sleep(wordMs);
      output.append(text);
      stamps.painted ??= afterPaint();
    }
    function hogMainThread() {
      for (const until = performance.now() + blockMs; performance.now() < until;);
    }
    if (beforeMs) await sleep(beforeMs);
    for (const path of paths) {
      const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content: prompt }] });
      stamps.request = performance.now();
      const response = await fetch(path, { method: 'POST', body });
      const hog = blockMs && setInterval(hogMainThread, blockMs + 5);
      for await (const { content, reasoning_content: reasoning } of deltas(response)) {
        if (content || reasoning) stamps.output ??= performance.now();
        if (!content) continue;
        stamps.answer ??= performance.now();
        (stamps.pieces ??= []).push(performance.now());
        for (const until = performance.now() + chunkMs; performance.now() < until;);
        shown = shown.then(() => show(content));
      }
      clearInterval(hog);
    }
    await shown;
    stamps.painted = await stamps.painted;
    stamps.done = true;
  });
}

export const chatPage = (head = '<script src="/dist/streamgauge.js" data-widget></script>', body = '') =>
  `<!doctype html><html lang="en"><title>Chat</title><meta name="viewport" content="width=device-width">${head}
  <main><h1>Chat</h1><input aria-label="Message"> <button>Send</button><p id="answer"></p></main>${body}
  <script src="/chat.js"></script>`;

export const script = (source) => (request, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

export const serveFaultyChat = (routes) =>
  serve({ '/': chatPage(), '/chat.js': script(`(${chat})()`), ...routes });

/** Presses Send, and waits until the page has shown the whole answer. */
export async function pressSend(page, plan = {}) {
  await page.evaluate((plan) => void Object.assign(window, { plan, stamps: {} }), plan);
  await page.getByRole('button', { name: 'Send' }).click();
  await page.waitForFunction(() => window.stamps.done, null, { polling: 100 });
  return page.evaluate(() => window.stamps);
}

/** Presses Send, and gives the last request's report and the page's own stamps. */
export async function ask(page, plan = {}) {
  const count = (await page.evaluate(() => window.reports.length)) + (plan.paths?.length ?? 1);
  const stamps = await pressSend(page, plan);
  await page.waitForFunction((count) => window.reports.length >= count, count, { polling: 100 });
  const report = await page.evaluate(() =>
    window.reports.toSorted((a, b) => a.startedAt - b.startedAt).at(-1),
  );
  return { report, stamps };
}

/** Opens a page and waits for the engine, since a first paint that comes before it is not timed. */
export async function openChat(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(url);
  await page.evaluate(() =>
    window.streamgauge?.analyze({
      status: 200,
      contentType: 'text/plain',
      headersAtMs: 0,
      endAtMs: 0,
      chunks: [],
    }),
  );
  return Object.assign(page, { errors });
}
