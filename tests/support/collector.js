import { mkdtempSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startCommand } from './cli.js';
import { temporaryFolder } from './programs.js';
import { reportWith } from './reports.js';

const folder = temporaryFolder();
let lastId = 0;

/** A report as a beacon has it, with an id of its own. */
export const beaconWith = (changes) => reportWith({ id: `r${++lastId}`, trace: undefined, ...changes });

export const linesOf = (reports) => reports.map((report) => `${JSON.stringify(report)}\n`).join('');

/** Runs `streamgauge collect` until the test ends. `stored` throws if any line in its files is not JSON. */
export async function startCollector(
  t,
  { dir = mkdtempSync(join(folder, 'reports-')), args = [], token } = {},
) {
  const env = { STREAMGAUGE_TOKEN: token };
  const collector = await startCommand(['collect', '--port', 0, '--dir', dir, ...args], { env });
  t.after(collector.close);
  const post = (body, headers) =>
    fetch(`${collector.url}/collect`, {
      method: 'POST',
      headers,
      body: Array.isArray(body) ? linesOf(body) : body,
    });
  const stored = () =>
    readdirSync(dir)
      .filter((name) => name.endsWith('.jsonl'))
      .flatMap((name) => readFileSync(join(dir, name), 'utf8').match(/.+/g) ?? [])
      .map((line) => JSON.parse(line));
  return { ...collector, dir, post, stored };
}
