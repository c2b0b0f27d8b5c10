// How `summarize` and `compare` grow with the number of reports, beside a bare sort of the same five figures.
import { compare, summarize } from '../dist/index.js';
import { NOON, logNormal, reportWith, times } from '../tests/support/reports.js';

const draw = logNormal(1, 400);

/** Parsed from JSON, as stored reports are, so that no two share an object. */
function reports(count) {
  return times(count, (index) => {
    const report = reportWith({
      startedAt: NOON + index * 500,
      trace: undefined,
      'request.model': `model-${index % 5}`,
      'timing.visibleLatencyMs': draw(),
      'timing.firstOutputMs': draw(),
      'timing.endMs': 10 * draw(),
      'speed.tokensPerSecond': draw() / 8,
      'speed.interTokenMs': draw() / 20,
    });
    return JSON.parse(JSON.stringify(report));
  });
}

function sortInJavaScript(list) {
  const figures = [
    'timing.visibleLatencyMs',
    'timing.firstOutputMs',
    'timing.endMs',
    'speed.tokensPerSecond',
    'speed.interTokenMs',
  ];
  return figures.map((path) => {
    const [part, field] = path.split('.');
    return list.map((report) => report[part][field]).sort((a, b) => a - b);
  });
}

/** The least CPU time of five runs, in milliseconds. */
async function cpuMs(work) {
  let least = Infinity;
  for (let run = 0; run < 5; run++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, (user + system) / 1000);
  }
  return least;
}

const WORK = {
  summarize: (list) => summarize(list),
  'summarize by model': (list) => summarize(list, { by: 'model' }),
  'compare two halves': (list) => compare(list.slice(0, list.length / 2), list.slice(list.length / 2)),
  'Array.sort alone, with no checks': sortInJavaScript,
};

const large = reports(100_000);
const small = large.slice(0, 10_000);
console.log('| CPU time | 10,000 reports | 100,000 reports | ratio |\n| --- | ---: | ---: | ---: |');
for (const [name, work] of Object.entries(WORK)) {
  const [many, few] = [await cpuMs(() => work(large)), await cpuMs(() => work(small))];
  console.log(`| ${name} | ${few.toFixed(0)} ms | ${many.toFixed(0)} ms | ${(many / few).toFixed(1)} |`);
}
