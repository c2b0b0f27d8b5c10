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
const OPENING_TOKENS = 8;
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

function stream({ wire = 'known', rate, isSame }, answer, length) {
  const pieces = [...prose(isSame ? 0 : answer * 37, length - 1), '.'];
  const batches = new Map();
  for (const [atMs, bytes] of WIRES[wire](pieces, 1000 / rate)) {
    const at = Math.ceil(atMs / WRITE_EVERY_MS) * WRITE_EVERY_MS;
    batches.set(at, (batches.get(at) ?? '') + bytes);
  }
  return paced([...batches]);
}

/** Runs in the page. It hides none of our cost: it only adds each piece to the last of a few short paragraphs. */
function installChat(origins, replacesText) {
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
  form.onkeydown = (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    const content = form[0].value;
    const body = JSON.stringify({ messages: [{ role: 'user', content }] });
    form.reset();
    const log = document.querySelector('#log');
    const asked = log.firstChild ? origins.map((origin) => `${origin}/reply`) : [`${origins[0]}/opening`];
    log.appendChild(document.createElement('div')).append(content);
    window.answered = Promise.all(asked.map((url) => ask(url, body)));
  };
}

const browser = await launchChromium();
export const close = () => browser.close();

/** A browser opens six connections to a server, so each answer has its own. */
async function serveAnswer(scenario, answer) {
  const server = await serve({
    '/opening': stream(scenario, answer + 100, OPENING_TOKENS),
    '/reply': stream(scenario, answer, scenario.rate * SECONDS),
  });
  server.server.prependListener('request', (_, response) =>
    response.setHeader('access-control-allow-origin', '*'),
  );
  return server;
}

/**
 * Opens the page with the `tag`, the `peer` or `nothing`, and types its second question. The first has an answer of a
 * few words, which starts the engine and warms little else.
 */
export async function open(scenario, recorder) {
  const { nodes = 0, answers = 1, replacesText = false, attributes = '' } = scenario;
  const models = await Promise.all(
    Array.from({ length: answers }, (_, index) => serveAnswer(scenario, index)),
  );
  const origins = models.map(({ origin }) => origin);
  const scripts = {
    nothing: '',
    peer: `<script>(${installMinimalRecorder})()</script>`,
    tag: `<script src="/dist/streamgauge.js" ${attributes}></script>`,
  };
  const field = replacesText ? '<textarea autofocus></textarea>' : '<input autofocus>';
  const site = await serve({
    '/': `<!doctype html>${scripts[recorder]}
      <form>${field}</form><div id="log"></div>${'<p><b>Earlier</b> message</p>'.repeat(nodes / 4)}
      <script>(${installChat})(${JSON.stringify(origins)}, ${replacesText})</script>`,
  });
  // An isolated page's clock steps by 5 µs. The tokenizer's Worker needs the headers too.
  site.server.prependListener('request', (_, response) => {
    response.setHeader('cross-origin-opener-policy', 'same-origin');
    response.setHeader('cross-origin-embedder-policy', 'require-corp');
  });
  const page = await browser.newPage();
  page.on('close', () => [site, ...models].forEach((server) => server.close()));
  await page.goto(site.origin);
  await page.keyboard.type('Hello there', { delay: 20 });
  await chat(page);
  if (recorder === 'tag') {
    await awaitReports(page);
    await page.evaluate(() => (reports.length = 0));
  }
  await page.keyboard.type('Tell me more', { delay: 20 });
  return page;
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
async function mainThreadMs(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  const before = await busyMs();
  await chat(page);
  return (await busyMs()) - before;
}

/**
 * Each round measures a page with nothing, and then one with each recorder. For each recorder this gives what it added
 * in each round, sorted, so that a machine whose pace drifts changes little.
 */
export async function addedMs(scenario, recorders, rounds, measure = mainThreadMs) {
  async function measureWith(recorder) {
    const page = await open(scenario, recorder);
    const ms = await measure(page);
    await page.close();
    return ms;
  }
  const all = [];
  for (let round = 0; round < rounds; round++) {
    const times = { nothing: await measureWith('nothing') };
    for (const recorder of recorders) times[recorder] = await measureWith(recorder);
    all.push(times);
  }
  return (recorder, pick = (ms) => ms) =>
    all.map((times) => pick(times[recorder]) - pick(times.nothing)).sort((a, b) => a - b);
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
