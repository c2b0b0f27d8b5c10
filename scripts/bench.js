// Runs the comparisons with peers: all of them, or those named, as in `npm run bench -- overhead`.
import { cpus } from 'node:os';
import { requirePrograms } from './browsers.js';
import { fail, run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

const ALL = [
  'transfer',
  'counting',
  'parsing',
  'overhead',
  'profile',
  'arena',
  'memory',
  'simulator',
  'summarize',
  'summarize-file',
  'collect',
  'gate',
  'core',
];
const named = process.argv.slice(2);
const unknown = named.find((name) => !ALL.includes(name));
if (unknown) fail(`there is no benchmark "${unknown}". Choose from: ${ALL.join(', ')}.`);

setUpToolchain();
await requirePrograms('chromium');
run('node', ['scripts/build.js', '--no-types']);
console.log(`\n${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of named.length > 0 ? named : ALL) {
  console.log();
  if (name === 'core') run('cargo', ['bench', '-q', '--bench', 'core']);
  else run('node', [`benches/${name}.js`]);
}
