import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { run } from './shell.js';

/** Runs the test files directly in a folder of `tests/`, one at a time, since they read real clocks. */
export function runNodeTests(folder) {
  const files = readdirSync(join(root, 'tests', folder)).filter((name) => name.endsWith('.test.js'));
  run('node', [
    '--test',
    '--test-concurrency=1',
    '--test-reporter=spec',
    ...files.map((name) => `tests/${folder}/${name}`),
  ]);
}
