// The collector under a steady load of beacons: its CPU time and memory, by its own metrics.
// `node benches/collect.js SECONDS RATE` runs another load.
import { setTimeout as sleep } from 'node:timers/promises';
import { beaconWith, startCollector } from '../tests/support/collector.js';
import { screenWith, times } from '../tests/support/reports.js';

const [seconds = 240, rate = 2000] = process.argv.slice(2).map(Number);
/** What fits in one of `toBeacon`'s batches. */
const BATCH = 8;
const SENDERS = 32;
const ROWS = 6;

const closers = [];
const collector = await startCollector({ after: (close) => closers.push(close) });
const beacon = (index) =>
  beaconWith({
    labels: { release: `2.${index % 2}` },
    screen: screenWith(),
    'request.requestedModel': `model-${index % 4}`,
    'timing.visibleLatencyMs': 1020,
    'timing.visibleUnavailable': null,
  });

async function reading() {
  const metrics = await (await fetch(`${collector.url}/metrics`)).text();
  const value = (name) => Number(new RegExp(`^${name} (\\S+)`, 'm').exec(metrics)[1]);
  return {
    at: performance.now() / 1000,
    stored: value('streamgauge_collector_lines_total\\{result="stored"\\}'),
    cpu: value('process_cpu_seconds_total'),
    memory: value('process_resident_memory_bytes'),
  };
}

const startedAt = performance.now();
let batches = 0;
async function send(until) {
  for (let due; (due = (1000 * BATCH * batches) / rate) < until;) {
    batches++;
    await sleep(Math.max(startedAt + due - performance.now(), 0));
    const response = await collector.post(times(BATCH, beacon));
    if (!response.ok) throw new Error(await response.text());
    await response.arrayBuffer();
  }
}

console.log(`| reports so far | a second | share of one core | memory |\n| ---: | ---: | ---: | ---: |`);
let last = await reading();
for (let row = 1; row <= ROWS; row++) {
  await Promise.all(times(SENDERS, () => send((1000 * seconds * row) / ROWS)));
  const now = await reading();
  const [stored, cpu] = ['stored', 'cpu'].map((name) => (now[name] - last[name]) / (now.at - last.at));
  console.log(
    `| ${now.stored} | ${stored.toFixed(0)} | ${(100 * cpu).toFixed(0)}% | ${(now.memory / 1e6).toFixed(0)} MB |`,
  );
  last = now;
}
await closers[0]();
