// Sets up, builds, lints, type-checks and runs every test that needs no model and no database.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installTestPrograms } from './browsers.js';
import { runNodeTests } from './node-tests.js';
import { root } from './paths.js';
import { fail, run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

function generatedTypes() {
  const folder = join(root, 'js', 'generated');
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join();
}

setUpToolchain();
const missing = installTestPrograms();
// Chromium is needed everywhere. CI must have all of them; elsewhere their tests are left out.
const needed = missing.find(({ program }) => program === 'chromium' || process.env.CI);
if (needed) fail(`the tests need ${needed.program}: ${needed.hint}.`);

run('node', ['scripts/build.js']);
run('node', ['scripts/lint.js']);

const committedTypes = generatedTypes();
run('cargo', ['test', '-q', '--workspace']);
if (generatedTypes() !== committedTypes)
  fail('js/generated was out of date. It has been rewritten; commit it.');

for (const folder of ['node', 'browser']) runNodeTests(folder);

const leftOut = missing.map(({ program, hint }) => `the ${program} tests (${hint})`);
if (!existsSync(join(root, '..', 'shared', 'streams')))
  leftOut.push('the provider corpus tests (no ../shared/streams)');
if (leftOut.length > 0) console.log(`Left out: ${leftOut.join('; ')}.`);
