// Packs the npm package and the crate, and tries them as users would. It installs bundlers, so it is slow.
// With --no-build it packs the `dist/` that is there.
import { requirePrograms } from './browsers.js';
import { run } from './shell.js';
import { runTestFiles, testFilesIn } from './suites.js';
import { setUpToolchain } from './toolchain.js';

setUpToolchain();
await requirePrograms('chromium');
if (!process.argv.includes('--no-build')) run('node', ['scripts/build.js']);
await runTestFiles('The packaging tests', testFilesIn('packaging'), { minutesEach: 15 });
