import type { Command } from 'commander';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { formatCount } from 'streamgauge/views';
import { numberIn, repeated } from '../arguments.js';
import { interruption, messageOf } from '../exit.js';
import { listen, readPort } from '../listen.js';
import { printProgress } from '../output/terminal.js';
import { DayFiles } from './day-files.js';
import { loadStatistics } from './entries.js';
import { Metrics, metricLabel } from './metrics.js';
import { createCollector } from './server.js';
import { Store } from './store.js';

const SHORTEST_TOKEN = 16;
const TIDYING_GAP_MS = 3_600_000;
/** The metrics' own labels, and those that Prometheus adds. */
const TAKEN_LABELS = ['model', 'code', 'le', 'job', 'instance'];

interface CollectFlags {
  port: number;
  host: string;
  dir: string;
  keepDays: number;
  daySize: number;
  label?: string[];
}

function checkLabels(labels: string[]): string[] {
  const taken = new Set(TAKEN_LABELS);
  for (const name of labels.map(metricLabel)) {
    if (taken.has(name) || /^(__|$)/.test(name))
      throw new Error(`--label "${name}" is repeated, or is a name that the metrics cannot take.`);
    taken.add(name);
  }
  return labels;
}

async function run({ port, host, dir, keepDays, daySize, label = [] }: CollectFlags): Promise<void> {
  const token = process.env.STREAMGAUGE_TOKEN?.trim();
  if (token !== undefined && token.length < SHORTEST_TOKEN)
    throw new Error(`STREAMGAUGE_TOKEN must have at least ${SHORTEST_TOKEN} characters.`);
  // Node takes an empty host for every address.
  if (!host) throw new Error('--host is empty.');
  const metrics = new Metrics(checkLabels(['release', ...label.filter((name) => name !== 'release')]));
  const files = new DayFiles(resolve(dir), keepDays, daySize * 1e6);
  const store = new Store(files);
  await store.open().catch((cause: unknown) => {
    throw new Error(`cannot keep reports in ${files.folder}: ${messageOf(cause)}`, { cause });
  });
  await loadStatistics();

  const server = createCollector(store, metrics, token);
  // A wildcard is no address to open.
  const url = (await listen(server, port, host))
    .replace('//0.0.0.0:', '//127.0.0.1:')
    .replace('[::]', '[::1]');
  const stopped = once(interruption(), 'abort');
  const warn = (error: unknown): void =>
    printProgress(`warning: an old file was not removed: ${messageOf(error)}`);
  setInterval(() => files.removeOld().catch(warn), TIDYING_GAP_MS).unref();
  console.log(url);
  printProgress(
    `Send beacons to ${url}/collect. They are kept for ${formatCount(keepDays, 'day')} in ${files.folder}.\n` +
      `The Field view is at ${url}/ and the metrics are at ${url}/metrics.\n` +
      `${token ? 'Reading needs the token' : 'Only this machine can read them, until you set STREAMGAUGE_TOKEN'}. Ctrl-C stops.`,
  );
  await stopped;
  server.close().closeAllConnections();
  await store.close();
}

export function addCollect(program: Command): void {
  program
    .command('collect')
    .description('Take beacons, keep them in files, and serve the Field view and metrics for Prometheus.')
    .option('--port <n>', 'the port, or 0 for any free one', readPort, 8410)
    .option('--host <address>', 'the address to listen on, such as 0.0.0.0 for all', '127.0.0.1')
    .option('--dir <folder>', 'where to keep a JSON Lines file for each day', 'streamgauge-reports')
    .option(
      '--keep-days <n>',
      'delete the files that are older',
      numberIn({ min: 1, max: 10_000, whole: true }),
      30,
    )
    .option('--day-size <MB>', 'refuse posts once a day has this much', numberIn({ min: 1, max: 1e7 }), 2000)
    .option(
      '--label <name>',
      'a label for the metrics, beside model and release (repeatable)',
      repeated(String),
    )
    .addHelpText(
      'after',
      `
Anyone may post to /collect. Only this machine may read, unless STREAMGAUGE_TOKEN is set: then whoever has
the token may, as a bearer token or as the password that a browser asks for.

Examples:
  streamgauge collect
  STREAMGAUGE_TOKEN=$(cat token.txt) streamgauge collect --host 0.0.0.0 --dir /var/lib/streamgauge --label plan`,
    )
    .action(run);
}
