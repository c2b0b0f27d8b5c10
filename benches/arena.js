// Many answers at once, as in a model arena: our time for each should not grow with their number.
import {
  SECONDS,
  addedMs,
  awaitReports,
  chat,
  close,
  median,
  open,
  rounded,
} from './support/streaming-page.js';

const ROUNDS = 3;

async function countFollowed(scenario) {
  const page = await open(scenario, 'tag');
  await chat(page);
  const reports = await awaitReports(page, scenario.answers);
  await page.close();
  return reports.filter(
    ({ firstVisibleMs, visibleUnavailable }) => firstVisibleMs || visibleUnavailable === 'offscreen',
  ).length;
}

const rows = {};
for (const isSame of [false, true]) {
  for (const answers of [10, 50]) {
    const scenario = { rate: 20, answers, isSame };
    const added = await addedMs(scenario, ['tag'], ROUNDS);
    rows[`${answers} ${isSame ? 'identical' : 'different'} answers`] = {
      'ours for each, ms': rounded(median(added('tag')) / answers, 1),
      'found on the page': await countFollowed(scenario),
    };
  }
}
await close();
console.log(`Main-thread time over ${SECONDS} s at 20 tokens a second each; the median of ${ROUNDS} rounds`);
console.table(rows);
