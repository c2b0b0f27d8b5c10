// Packs the npm package and the crate, and tries them as users would. It installs bundlers, so it is slow.
import { requireChromium } from './browsers.js';
import { runNodeTests } from './node-tests.js';
import { run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

setUpToolchain();
requireChromium();
run('node', ['scripts/build.js']);
runNodeTests('packaging');
