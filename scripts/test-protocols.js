// Has each agent protocol's own server library stream a scripted model. They need Python, so `npm test` reads
// recordings of them instead, which `--update` replaces.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { fail, findProgram, run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

if (!findProgram('python3')) fail('the protocols’ servers need python3, on Linux or macOS.');
setUpToolchain();

const fresh = join(root, 'build', 'protocols');
const folder = process.argv.includes('--update') ? join(root, 'tests', 'protocols', 'recorded') : fresh;
rmSync(fresh, { recursive: true, force: true });
run('node', ['tests/protocols/record.js', folder]);
run('cargo', ['test', '--test', 'metering', 'protocols::'], {
  env: { ...process.env, PROTOCOL_RECORDINGS: folder },
});
