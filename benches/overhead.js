// What the tap costs a page while a stream runs, against the same page without it.
//
// Main-thread time is the thread's CPU time, so other processes do not add to it. The longest task is of the
// whole page, until the report has come.
/* global delays, reports, sleep */
import {
  RATES,
  SECONDS,
  chat,
  close,
  median,
  open,
  rounded,
  traceMainThread,
} from './support/streaming-page.js';

const ROUNDS = 5;
const CONDITIONS = { '': {}, ', 10,000 nodes': { nodes: 10_000 }, ', CPU 4× slower': { slowdown: 4 } };

/** Times each chunk from the tap's read to the page's. */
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

/** Playwright's own way to wait injects a script, which would be the longest task. */
async function awaitReport() {
  while (reports.length === 0) await sleep(50);
  if (!reports[0].timing.lastVisibleMs) throw new Error('The answer was not followed to its end.');
}

async function mainThreadMs(scenario, tap) {
  const { page, devtools } = await open(scenario, tap);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      .value * 1000;
  const before = await busyMs();
  await chat(page, scenario.rate);
  const spent = (await busyMs()) - before;
  await page.close();
  return spent;
}

async function traced(scenario, tap) {
  const { page } = await open(scenario, tap);
  await page.evaluate(timeReads);
  const events = await traceMainThread(page, async () => {
    await chat(page, scenario.rate);
    if (tap) await page.evaluate(awaitReport);
  });
  const delay = median(await page.evaluate(() => delays));
  await page.close();
  return { delay, longest: events.reduce((most, { tdur }) => Math.max(most, tdur), 0) / 1000 };
}

const rows = {};
for (const rate of RATES) {
  for (const [name, condition] of Object.entries(CONDITIONS)) {
    const scenario = { rate, ...condition };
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
await close();
console.log(`Main-thread time over a page's first stream, of ${SECONDS} s; the median of ${ROUNDS} rounds`);
console.table(rows);
