// Sets up, builds, lints, type-checks and runs every test that needs no model and no database.
import { installTestPrograms } from './browsers.js';
import { fail } from './shell.js';
import { step } from './step.js';
import { attemptTestFiles, runRustTests, runTestFiles, sayWhatWasLeftOut, testFilesIn } from './suites.js';
import { setUpToolchain } from './toolchain.js';

/** These keep a core busy, which would slow the pages of other tests. */
const CLOCKLESS = /node\/(corpus|docs|package|prompt-files|read-reports|reference|stats)\.test\.js$/;
/** These sit out the library's deadlines of 8 to 15 s, so they need not take the place of another. */
const WAITING = /browser\/(memory|no-answers|own-files|stopping)\.test\.js$/;

/** Chromium is needed everywhere. CI must have all the programs; elsewhere their tests are left out. */
async function setUpPrograms() {
  const missing = await installTestPrograms();
  const needed = missing.find(({ program }) => program === 'chromium' || process.env.CI);
  if (needed) fail(`the tests need ${needed.program}: ${needed.hint}.`);
  return missing;
}

setUpToolchain();
const programs = setUpPrograms();
// Anyone but root may be asked a question, which the build's lines would bury.
if (process.getuid?.() !== 0) await programs;

const files = [...testFilesIn('browser'), ...testFilesIn('node')];
const clockless = files.filter((file) => CLOCKLESS.test(file));
const waiting = files.filter((file) => WAITING.test(file));
const others = files.filter((file) => !clockless.includes(file) && !waiting.includes(file));

const built = step('Building', ['node', 'scripts/build.js']);
await Promise.all([
  runRustTests().then(() => step('Linting the Rust', ['node', 'scripts/lint.js', 'rust'])),
  built
    .then(() => step('Linting the rest', ['node', 'scripts/lint.js', 'typescript']))
    .then(() => runTestFiles('The Node tests that read no clock', clockless, { atOnce: 2 })),
  Promise.all([built, programs]).then(() =>
    runTestFiles('The wasm-pack tests', testFilesIn('crate'), { minutesEach: 15 }),
  ),
]);

// From here on, tests read real clocks, so nothing is installed, compiled or type-checked beside them.
const passed = await Promise.all([
  attemptTestFiles('The Node and browser tests', others),
  attemptTestFiles('The browser tests that mostly wait', waiting, { atOnce: 1 }),
]);
if (passed.includes(false)) fail('some of the Node and browser tests failed.');
sayWhatWasLeftOut(await programs);
