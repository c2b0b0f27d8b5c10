// What the tap costs a page while a stream runs, against the same page without it.
// Tasks are looked at until the report has come.
/* global delays */
import {
  SECONDS,
  awaitReports,
  chat,
  close,
  compareMainThread,
  median,
  open,
  rounded,
  share,
  traceMainThread,
} from './support/streaming-page.js';

/** One round of the same page varies by as much as our whole share. */
const ROUNDS = 15;
/** Of 15 sorted rounds, these two hold the true median 96 times in 100. */
const INTERVAL = [3, 11];
const SCENARIOS = {
  '50 a second': { rate: 50 },
  '50, a minimal recorder': { rate: 50, isPeer: true },
  '50, the text replaced each time': { rate: 50, replacesText: true },
  '50, 10,000 nodes': { rate: 50, nodes: 10_000 },
  '50, a learned format': { rate: 50, wire: 'learned' },
  '50, the whole history each time': { rate: 50, wire: 'history' },
  '50, captions': { rate: 50, attributes: 'data-captions' },
  '50, the widget': { rate: 50, attributes: 'data-widget' },
  '3,000': { rate: 3000 },
  '3,000, a minimal recorder': { rate: 3000, isPeer: true },
  '3,000, captions and the widget': { rate: 3000, attributes: 'data-captions data-widget' },
  '3,000, 10,000 nodes': { rate: 3000, nodes: 10_000 },
};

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

/** The most time in one task that went to our callbacks. Reads are left out, since the page's own code runs in them. */
function longestOfOurs(events) {
  const tasks = events.filter(({ name }) => name === 'RunTask');
  const calls = events.filter(({ name, args }) => name === 'FunctionCall' && /\/dist\//.test(args.data.url));
  const within = (task) => calls.filter(({ ts }) => ts >= task.ts && ts < task.ts + task.dur);
  return Math.max(...tasks.map((task) => within(task).reduce((sum, { tdur }) => sum + tdur, 0)));
}

async function traced(scenario, tap) {
  const { page } = await open(scenario, tap);
  await page.evaluate(timeReads);
  const events = await traceMainThread(page, async () => {
    await chat(page);
    if (tap && !(await awaitReports(page))[0]?.lastVisibleMs)
      throw new Error('The answer was not followed to its end.');
  });
  const delay = median(await page.evaluate(() => delays));
  await page.close();
  const answerEnd = events.findLast(({ name }) => name === 'Layout').ts;
  return {
    delay,
    longest: rounded(events.reduce((most, { tdur }) => Math.max(most, tdur), 0) / 1000, 1),
    ours: rounded(longestOfOurs(events) / 1000, 1),
    frames: events.filter(({ name, ts }) => name === 'Commit' && ts < answerEnd).length,
  };
}

const rows = {};
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  const [bareMs, tappedMs, addedMs] = await compareMainThread(scenario, ROUNDS);
  rows[name] = {
    'no tap, ms': rounded(bareMs, 0),
    'tap, ms': rounded(tappedMs, 0),
    'its share, %': share(median(addedMs)),
    interval: INTERVAL.map((rank) => share(addedMs[rank])),
  };
  if (scenario.isPeer) continue;
  const [bare, tapped] = [await traced(scenario, false), await traced(scenario, true)];
  Object.assign(rows[name], {
    'delay, ms': rounded(tapped.delay, 3),
    'longest task, ms': [bare.longest, tapped.longest],
    'ours, ms': tapped.ours,
    frames: [bare.frames, tapped.frames],
  });
}
await close();
console.log(`Main-thread time over a page's first stream, of ${SECONDS} s; the median of ${ROUNDS} rounds`);
console.log('Pairs are without the tap and with it.');
console.table(rows);
