// A light chat page that streams prose over HTTP, with the tap or without it, in Chromium.
/* global answered, reports */
import { readFileSync } from 'node:fs';
import { launchChromium } from '../../tests/support/chromium.js';
import { chatWrites, paced, sse, words } from '../../tests/support/paced.js';
import { serve } from '../../tests/support/server.js';
import { installMinimalRecorder } from './minimal-recorder.js';

export const SECONDS = 3;
/** A fast provider sends several events in one write. */
const WRITE_EVERY_MS = 4;
const HISTORY_WORDS = 5000;
const PROSE = words(
  readFileSync(new URL('../../docs/guide.md', import.meta.url), 'utf8').replace(/[^a-z]+/gi, ' '),
);

const prose = (from, length) => Array.from({ length }, (_, index) => PROSE[(from + index) % PROSE.length]);

/** Each gives the `[atMs, bytes]` writes of an answer. Only the first is a format that streamgauge knows. */
const WIRES = {
  known: (pieces, gapMs) => chatWrites(pieces, { gapMs }),
  learned: (pieces, gapMs) => pieces.map((piece, index) => [100 + index * gapMs, sse({ op: 7, v: piece })]),
  history(pieces, gapMs) {
    const earlier = Array.from({ length: 20 }, (_, index) => prose(500 + index, HISTORY_WORDS / 20).join(''));
    const state = (count) => ({ chat: [...earlier, pieces.slice(0, count).join('')] });
    return pieces.map((_, index) => [100 + index * gapMs, sse(state(index + 1))]);
  },
};

function stream({ wire = 'known', rate, isSame }, answer) {
  const pieces = [...prose(isSame ? 0 : answer * 37, rate * SECONDS - 1), '.'];
  const batches = new Map();
  for (const [atMs, bytes] of WIRES[wire](pieces, 1000 / rate)) {
    const at = Math.ceil(atMs / WRITE_EVERY_MS) * WRITE_EVERY_MS;
    batches.set(at, (batches.get(at) ?? '') + bytes);
  }
  return paced([...batches]);
}

/** Runs in the page. It hides none of our cost: it only adds each piece to the last of a few short paragraphs. */
function installChat(urls, replacesText) {
  window.reports = [];
  addEventListener('streamgauge:report', ({ detail }) => reports.push(detail));
  const [form] = document.forms;

  async function ask(url, body) {
    const bubble = document.querySelector('#log').appendChild(document.createElement('div'));
    const reader = (await fetch(url, { method: 'POST', body })).body.getReader();
    const decoder = new TextDecoder();
    let [pending, shown, text] = ['', 0, undefined];
    for (let read; !(read = await reader.read()).done;) {
      const events = (pending + decoder.decode(read.value, { stream: true })).split('\n\n');
      pending = events.pop();
      for (const event of events.filter((event) => event.startsWith('data: {'))) {
        const { choices, v, chat } = JSON.parse(event.slice(6));
        const piece = choices?.[0].delta.content ?? v ?? chat?.at(-1).slice(shown);
        if (!piece) continue;
        if (!text || text.length > 400)
          text = bubble.appendChild(document.createElement('p')).appendChild(new Text());
        if (replacesText) text.replaceWith((text = new Text(text.data + piece)));
        else text.appendData(piece);
        shown += piece.length;
      }
    }
  }
  window.answered = new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const body = JSON.stringify({ messages: [{ role: 'user', content: form[0].value }] });
      form.reset();
      resolve(Promise.all(urls.map((url) => ask(url, body))));
    };
  });
}

const browser = await launchChromium();
export const close = () => browser.close();

/** A browser opens six connections to a server, so each answer has its own. */
async function serveAnswer(scenario, answer) {
  const server = await serve({ '/reply': stream(scenario, answer) });
  server.server.prependListener('request', (_, response) =>
    response.setHeader('access-control-allow-origin', '*'),
  );
  return server;
}

/** Opens the page and types a question, which loads the engine. The answer is the page's first, so nothing is warm. */
export async function open(scenario, tap) {
  const { slowdown = 1, nodes = 0, answers = 1, replacesText = false, isPeer, attributes = '' } = scenario;
  const models = await Promise.all(
    Array.from({ length: answers }, (_, index) => serveAnswer(scenario, index)),
  );
  const urls = models.map(({ origin }) => `${origin}/reply`);
  const tag = isPeer
    ? `<script>(${installMinimalRecorder})()</script>`
    : `<script src="/dist/streamgauge.js" ${attributes}></script>`;
  const site = await serve({
    '/': `<!doctype html>${tap ? tag : ''}
      <form><input autofocus></form><div id="log"></div>${'<p><b>Earlier</b> message</p>'.repeat(nodes / 4)}
      <script>(${installChat})(${JSON.stringify(urls)}, ${replacesText})</script>`,
  });
  // An isolated page's clock steps by 5 µs. The tokenizer's Worker needs the headers too.
  site.server.prependListener('request', (_, response) => {
    response.setHeader('cross-origin-opener-policy', 'same-origin');
    response.setHeader('cross-origin-embedder-policy', 'require-corp');
  });
  const page = await browser.newPage();
  page.on('close', () => [site, ...models].forEach((server) => server.close()));
  await page.goto(site.origin);
  await page.keyboard.type('Tell me more', { delay: 30 });
  await page.waitForTimeout(700);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  return { page, devtools };
}

export async function chat(page) {
  await page.keyboard.press('Enter');
  await page.evaluate(() => answered.then(() => {}));
}

/** Playwright's own way to wait injects a script, which would be the longest task. */
export function awaitReports(page, count = 1) {
  return page.evaluate(async (count) => {
    for (let waits = 0; reports.length < count && waits < 300; waits++)
      await new Promise((done) => setTimeout(done, 50));
    return reports.map(({ request, timing }) => ({ format: request.format, ...timing }));
  }, count);
}

/** The main thread's CPU time during the answers, so other processes do not add to it. */
export async function mainThreadMs({ page, devtools }) {
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  const before = await busyMs();
  await chat(page);
  return (await busyMs()) - before;
}

/** The medians of `mainThreadMs` without the tap and with it, and what the tap added in each round, sorted. */
export async function compareMainThread(scenario, rounds) {
  const times = [[], []];
  for (let round = 0; round < 2 * rounds; round++) {
    const opened = await open(scenario, round % 2);
    times[round % 2].push(await mainThreadMs(opened));
    await opened.page.close();
  }
  const [bare, tapped] = times;
  const addedMs = tapped.map((ms, round) => ms - bare[round]).sort((a, b) => a - b);
  return [median(bare), median(tapped), addedMs];
}

/** The main thread's trace events while `work` runs, each before those inside it. `tdur` is CPU time in µs. */
export async function traceMainThread(page, work) {
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline', 'v8.execute', 'v8.wasm'],
  });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === 'Layout');
  return traceEvents
    .filter((event) => event.pid === pid && event.tid === tid && event.tdur !== undefined)
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const rounded = (value, digits) => Number(value.toFixed(digits));
/** Some milliseconds as a percentage of the stream's duration. */
export const share = (ms) => rounded(ms / (SECONDS * 10), 1);
