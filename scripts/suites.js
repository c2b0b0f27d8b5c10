// The groups of tests that the test commands are made of.
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { root } from './paths.js';
import { fail } from './shell.js';
import { attemptStep, step } from './step.js';

const CORPORA = ['../shared/streams', '../shared/cases/streams'];
const hasCorpora = CORPORA.every((folder) => existsSync(join(root, folder)));
const CARGO_TEST = ['cargo', 'test', '-q', '--workspace', '--exclude=streamgauge-browser-tests'];

export const testFilesIn = (folder) =>
  readdirSync(join(root, 'tests', folder))
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => `tests/${folder}/${name}`);

/** Most tests spend their time waiting for a stream, so more files run at once than there are cores. */
const FILES_AT_ONCE = availableParallelism() + 1;

/** Resolves with whether they all passed. */
export function attemptTestFiles(title, files, { minutesEach = 5, atOnce = FILES_AT_ONCE, env } = {}) {
  const options = [
    `--test-concurrency=${atOnce}`,
    `--test-timeout=${minutesEach * 60_000}`,
    '--test-reporter=spec',
  ];
  return attemptStep(title, ['node', '--test', ...options, ...files], { env, minutes: 30 + minutesEach });
}

/** Stops everything if a test fails. */
export async function runTestFiles(title, files, options) {
  if (!(await attemptTestFiles(title, files, options))) fail(`this failed: ${title}`);
}

const textsIn = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));

export async function runRustTests() {
  // The tests write the generated types, which other steps may be reading in `js/generated`.
  const env = { TS_RS_EXPORT_DIR: join(root, 'build', 'generated') };
  rmSync(env.TS_RS_EXPORT_DIR, { recursive: true, force: true });
  await step('Compiling the Rust tests', [...CARGO_TEST, '--no-run']);
  // Only the tests that read a corpus are marked as ignored.
  const options = hasCorpora ? ['--', '--include-ignored'] : [];
  await step('Running the Rust tests', [...CARGO_TEST, ...options], { env, minutes: 5 });
  if (!isDeepStrictEqual(textsIn(env.TS_RS_EXPORT_DIR), textsIn(join(root, 'js', 'generated')))) {
    fail('js/generated is out of date. Run `cargo test --lib` to write it again.');
  }
}

/** Names the tests that could not run: those of `missingPrograms`, and those that lack their corpus. */
export function sayWhatWasLeftOut(missingPrograms = []) {
  const leftOut = missingPrograms.map(({ program, hint }) => `the ${program} tests (${hint})`);
  if (!hasCorpora) leftOut.push(`the corpus tests (they need ${CORPORA.join(' and ')})`);
  if (leftOut.length > 0) console.log(`Left out: ${leftOut.join('; ')}.`);
}
