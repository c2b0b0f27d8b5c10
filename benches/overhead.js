// What the tag costs a page while a stream runs, beside what a minimal recorder costs it.
// Arguments choose scenarios by a part of their names.
/* global delays */
import {
  SECONDS,
  addedMs,
  awaitReports,
  chat,
  close,
  median,
  open,
  rounded,
  share,
  traceMainThread,
} from './support/streaming-page.js';

/** The least and the most of five rounds hold the true median 94 times in 100. */
const ROUNDS = 5;
const SCENARIOS = {
  '50, a known format': { rate: 50 },
  '50, an own format': { rate: 50, wire: 'learned' },
  '50, a text area and replaced text': { rate: 50, replacesText: true },
  '3,000, a known format': { rate: 3000 },
  '3,000, an own format': { rate: 3000, wire: 'learned' },
  '50, the whole history each time': { rate: 50, wire: 'history' },
  '50, among 10,000 nodes': { rate: 50, nodes: 10_000 },
  '50, captions and the widget': { rate: 50, attributes: 'data-captions data-widget' },
};

/** Times each chunk from the moment at which the browser pipes it to the tag, to the page's read. */
function timeReads() {
  window.delays = [];
  let arrivedAt;
  window.WritableStream = class extends WritableStream {
    constructor(sink) {
      super({ ...sink, write: (chunk) => ((arrivedAt = performance.now()), sink.write(chunk)) });
    }
  };
  const { read } = ReadableStreamDefaultReader.prototype;
  ReadableStreamDefaultReader.prototype.read = function () {
    return read.call(this).then((result) => (delays.push(performance.now() - arrivedAt), result));
  };
}

/** The most time in one task that went to our callbacks. Reads are left out, since the page's own code runs in them. */
function longestOfOurs(events) {
  const tasks = events.filter(({ name }) => name === 'RunTask');
  const calls = events.filter(({ name, args }) => name === 'FunctionCall' && /\/dist\//.test(args.data.url));
  const within = (task) => calls.filter(({ ts }) => ts >= task.ts && ts < task.ts + task.dur);
  return Math.max(...tasks.map((task) => within(task).reduce((sum, { tdur }) => sum + tdur, 0)));
}

async function traced(scenario, recorder) {
  const page = await open(scenario, recorder);
  await page.evaluate(timeReads);
  const events = await traceMainThread(page, async () => {
    await chat(page);
    if (recorder === 'tag' && !(await awaitReports(page))[0]?.lastVisibleMs)
      throw new Error('The answer was not followed to its end.');
  });
  const delay = median(await page.evaluate(() => delays));
  await page.close();
  const answerEnd = events.findLast(({ name }) => name === 'Layout').ts;
  return {
    delay,
    ours: rounded(longestOfOurs(events) / 1000, 1),
    frames: events.filter(({ name, ts }) => name === 'Commit' && ts < answerEnd).length,
  };
}

const named = process.argv.slice(2);
const rows = {};
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (named.length > 0 && !named.some((part) => name.includes(part))) continue;
  const added = await addedMs(scenario, ['peer', 'tag'], ROUNDS);
  const [peer, tag] = [added('peer'), added('tag')];
  const [bare, tagged] = [await traced(scenario, 'nothing'), await traced(scenario, 'tag')];
  rows[name] = {
    'the peer, %': [median(peer), peer[0], peer.at(-1)].map(share),
    'the tag, %': [median(tag), tag[0], tag.at(-1)].map(share),
    ratio: rounded(median(tag) / median(peer), 1),
    'delay, ms': rounded(tagged.delay, 3),
    'our longest task, ms': tagged.ours,
    frames: [bare.frames, tagged.frames],
  };
}
await close();
console.log(`Shares of the main thread over ${SECONDS} s: the median, least and most of ${ROUNDS} rounds`);
console.log('Frames are without the tag and with it.');
console.table(rows);
