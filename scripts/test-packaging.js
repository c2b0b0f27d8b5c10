// Packs the npm package and the crate, and tries them as users would. It installs bundlers, so it is slow.
import { installTestPrograms } from './browsers.js';
import { runNodeTests } from './node-tests.js';
import { fail, run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

setUpToolchain();
for (const { program, hint } of installTestPrograms(['chromium']))
  fail(`the tests need ${program}: ${hint}.`);
run('node', ['scripts/build.js']);
runNodeTests('packaging');
