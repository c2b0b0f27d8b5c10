// What the tap costs a page while a stream runs, against the same page without it.
//
// Main-thread time is the thread's CPU time, so other processes do not add to it. The server writes every
// 4 ms at most, as a fast provider does. The longest task is of the whole page, until the report has come.
/* global ask, bubble, delays */
import { chatPage, reportsOf } from '../tests/support/chat-page.js';
import { launchChromium } from '../tests/support/chromium.js';
import { chatWrites, paced, words } from '../tests/support/paced.js';
import { serve } from '../tests/support/server.js';
import { readFileSync } from 'node:fs';

const SECONDS = 3;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const WRITE_EVERY_MS = 4;
const PROSE = words(
  readFileSync(new URL('../docs/metrics.md', import.meta.url), 'utf8').replace(/[^a-z]+/gi, ' '),
);

function stream(rate) {
  const pieces = Array.from({ length: rate * SECONDS }, (_, index) => PROSE[index % PROSE.length]);
  const batches = new Map();
  for (const [atMs, bytes] of chatWrites(pieces, { gapMs: 1000 / rate })) {
    const at = Math.ceil(atMs / WRITE_EVERY_MS) * WRITE_EVERY_MS;
    batches.set(at, (batches.get(at) ?? '') + bytes);
  }
  return paced([...batches]);
}

/** Times each chunk from the tap's read to the page's. The page is isolated, so its clock steps by 5 µs. */
function timeReads() {
  window.delays = [];
  const { read } = ReadableStreamDefaultReader.prototype;
  const readers = [];
  let arrivedAt;
  ReadableStreamDefaultReader.prototype.read = function () {
    if (!readers.includes(this)) readers.push(this);
    return read.call(this).then((result) => {
      // The tap reads first.
      if (this === readers[0]) arrivedAt = performance.now();
      else delays.push(performance.now() - arrivedAt);
      return result;
    });
  };
}

const server = await serve({
  '/': (_, response, { searchParams }) => {
    const rows = '<p><b>Earlier</b> message</p>'.repeat(Number(searchParams.get('nodes')) / 4);
    const html = chatPage({ attributes: '', body: rows });
    response.writeHead(200, {
      'content-type': 'text/html',
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    });
    response.end(searchParams.has('tap') ? html : html.replace(/<script src.*?<\/script>/, ''));
  },
  '/50': stream(50),
  '/3000': stream(3000),
});
const browser = await launchChromium();

async function open({ slowdown, nodes }, tap) {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/?nodes=${nodes}${tap ? '&tap' : ''}`, { waitUntil: 'networkidle' });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  const busyMs = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      .value * 1000;
  return { page, busyMs };
}

/** A light page, which hides none of our cost: it adds each piece to the last of a few short paragraphs. */
function chat(page, rate) {
  return page.evaluate(async (url) => {
    let text = bubble().appendChild(new Text());
    await ask(url, (_, piece) => {
      if (text.length > 400) text = bubble().appendChild(new Text());
      text.appendData(piece);
    });
  }, `/${rate}`);
}

async function mainThreadMs(scenario, tap) {
  const { page, busyMs } = await open(scenario, tap);
  const before = await busyMs();
  await chat(page, scenario.rate);
  const spent = (await busyMs()) - before;
  await page.close();
  return spent;
}

async function traced(scenario, tap) {
  const { page } = await open(scenario, tap);
  await page.evaluate(timeReads);
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline'],
  });
  await chat(page, scenario.rate);
  if (tap && !(await reportsOf(page))[0].timing.lastVisibleMs)
    throw new Error('The answer was not followed to its end.');
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const delay = median(await page.evaluate(() => delays));
  await page.close();
  const { pid, tid } = traceEvents.find(({ name }) => name === 'Layout');
  const tasks = traceEvents.filter(
    (event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid,
  );
  return { delay, longest: tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0) / 1000 };
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const rounded = (value, digits) => Number(value.toFixed(digits));

const rows = {};
for (const rate of [50, 3000]) {
  for (const [name, slowdown, nodes] of [
    ['', 1, 0],
    [', 10,000 nodes', 1, 10_000],
    [', CPU 4× slower', 4, 0],
  ]) {
    const scenario = { rate, slowdown, nodes };
    const [bare, tapped] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(await mainThreadMs(scenario, false));
      tapped.push(await mainThreadMs(scenario, true));
    }
    const [withTap, without] = [await traced(scenario, true), await traced(scenario, false)];
    rows[`${rate} a second${name}`] = {
      'delay, ms': rounded(withTap.delay, 3),
      'no tap, ms': rounded(median(bare), 0),
      'tap, ms': rounded(median(tapped), 0),
      ratio: rounded(median(tapped) / median(bare), 2),
      'our share, %': rounded((median(tapped) - median(bare)) / (SECONDS * 10), 1),
      'longest task, ms': rounded(withTap.longest, 1),
      'without tap, ms': rounded(without.longest, 1),
    };
  }
}
await Promise.all([browser.close(), server.close()]);
console.log(`Main-thread time over a page's first stream, of ${SECONDS} s; the median of ${ROUNDS} rounds`);
console.table(rows);
