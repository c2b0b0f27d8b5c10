// The time and the memory that `streamgauge summarize` takes for a large file, and for one a tenth its size.
// Usage: node benches/summarize-file.js [reports]
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dist } from '../scripts/paths.js';
import { NOON, mixedTraffic } from '../tests/support/reports.js';

const largest = Number(process.argv[2] ?? 500_000);
const traffic = mixedTraffic(1000);
const PRINT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

/** Each report has an id and backend steps, and a visit has two of them. */
function write(path, count) {
  for (let start = 0; start < count; start += traffic.length) {
    const lines = traffic.slice(0, count - start).map((report, index) => {
      const serverTiming = ['auth', 'retrieval'].map((name) => ({ name, durationMs: 900 * Math.random() }));
      const page = { ...report.page, visit: `${(start + index) >> 1}`.padStart(16, '0') };
      const [id, startedAt] = [randomBytes(8).toString('hex'), NOON + 1000 * (start + index)];
      const network = { ...report.network, serverTiming };
      return `${JSON.stringify({ ...report, id, startedAt, page, network, trace: undefined })}\n`;
    });
    appendFileSync(path, lines.join(''));
  }
}

const folder = mkdtempSync(join(tmpdir(), 'streamgauge-'));
try {
  console.log('| reports | file | CPU time | most memory |\n| ---: | ---: | ---: | ---: |');
  for (const count of [Math.round(largest / 10), largest]) {
    const path = join(folder, `${count}.jsonl`);
    write(path, count);
    const command = ['--import', PRINT_USAGE, join(dist, 'cli.js'), 'summarize', path, '--by', 'model'];
    const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    const [fileMb, seconds] = [statSync(path).size / 1e6, (userCPUTime + systemCPUTime) / 1e6];
    const cells = [count.toLocaleString('en'), `${fileMb.toFixed(0)} MB`, `${seconds.toFixed(1)} s`];
    console.log(`| ${cells.join(' | ')} | ${((maxRSS * 1024) / 1e6).toFixed(0)} MB |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
