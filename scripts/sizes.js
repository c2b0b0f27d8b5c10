import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dist } from './paths.js';

const BUDGETS = [
  { what: 'the blocking script', files: ['streamgauge.js'], budget: 6_000 },
  { what: 'a visit with no chat', files: ['streamgauge.js', 'recorder.js'], budget: 14_000 },
  {
    what: 'all that a measuring page loads',
    files: ['streamgauge.js', 'recorder.js', 'engine.js', 'engine.wasm'],
    budget: 150_000,
  },
  {
    what: 'the exact tokenizer',
    files: ['tokenizer.js', 'tokenizer-worker.js', 'tokenizer.wasm'],
    budget: 800_000,
  },
];

const gzippedSize = (path) => gzipSync(readFileSync(path), { level: 9 }).length;

export const distSize = (files) => files.reduce((sum, file) => sum + gzippedSize(join(dist, file)), 0);

/** Each budget with the bytes, at gzip level 9, that `dist/` spends on it. */
export function measureSizes() {
  return BUDGETS.map((entry) => ({
    ...entry,
    bytes: distSize(entry.files),
  }));
}

export function printSizes() {
  const kB = (bytes) => `${(bytes / 1000).toFixed(2)} kB`.padStart(11);
  for (const { what, bytes, budget } of measureSizes()) {
    console.log(`${what.padEnd(33)}${kB(bytes)} of${kB(budget)}${bytes > budget ? '  OVER BUDGET' : ''}`);
  }
}
