// Where the tag's main-thread time goes, and the minimal recorder's, by Chromium's trace of a stream.
import { SECONDS, addedMs, chat, close, median, share, traceMainThread } from './support/streaming-page.js';

const ROUNDS = 3;
const SCENARIOS = [{ rate: 50 }, { rate: 3000 }];
/** The page's own code runs only in microtasks, so every callback is ours. */
const PARTS = {
  'reading: the page and the relay': /^RunMicrotasks$/,
  'callbacks: parsing, finding text': /^FunctionCall$/,
  'scheduling tasks and frames': /^(RunTask|FireAnimationFrame|TimerFire)$/,
  'layout and paint': /Layout|Layer|Paint|Commit/,
  'compiling, collecting, the rest': /./,
};

/** Each event's own time, without that of the events inside it, added up by part. */
function millisecondsByPart(events) {
  const totals = Object.fromEntries(Object.keys(PARTS).map((part) => [part, 0]));
  const around = [];
  for (const { name, ts, dur, tdur } of events) {
    while (around.at(-1)?.end <= ts) around.pop();
    const part = Object.keys(PARTS).find((part) => PARTS[part].test(name));
    totals[part] += tdur / 1000;
    if (around.length > 0) totals[around.at(-1).part] -= tdur / 1000;
    around.push({ part, end: ts + dur });
  }
  return totals;
}

const profile = async (page) => millisecondsByPart(await traceMainThread(page, () => chat(page)));

console.log(`Shares of the main thread over ${SECONDS} s; the median of ${ROUNDS} rounds`);
for (const scenario of SCENARIOS) {
  const added = await addedMs(scenario, ['peer', 'tag'], ROUNDS, profile);
  const rows = Object.keys(PARTS).map((part) => {
    const shareOf = (recorder) => share(median(added(recorder, (parts) => parts[part])));
    return [part, { 'the peer, %': shareOf('peer'), 'the tag, %': shareOf('tag') }];
  });
  console.log(`${scenario.rate} tokens a second`);
  console.table(Object.fromEntries(rows));
}
await close();
