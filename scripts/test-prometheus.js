// Runs the collector's metrics and the alert rules through a real Prometheus.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache } from './paths.js';
import { fail, findProgram, putOnPath, run } from './shell.js';
import { runTestFiles, testFilesIn } from './suites.js';

const folder = join(cache, 'prometheus');
const programs = join(folder, 'usr', 'bin');
const isFound = () => findProgram('prometheus') && findProgram('promtool');

/** Installing Debian's package would start a server that listens on every address, so it is only unpacked. */
function unpack() {
  if (!findProgram('apt-get')) fail('the Prometheus test needs prometheus and promtool on PATH.');
  console.log(`Unpacking Debian's Prometheus into ${folder}.`);
  mkdirSync(folder, { recursive: true });
  if (process.getuid() === 0) run('apt-get', ['-qq', 'update']);
  // Newer releases of Debian have promtool in a package of its own.
  for (const name of ['prometheus', 'promtool']) {
    if (existsSync(join(programs, name))) continue;
    run('apt-get', ['-qq', 'download', name], { cwd: folder });
    const archive = join(
      folder,
      readdirSync(folder).find((file) => file.endsWith('.deb')),
    );
    run('dpkg-deb', ['--extract', archive, folder]);
    rmSync(archive);
  }
}

putOnPath(programs);
if (!isFound()) unpack();

if (!process.argv.includes('--no-build')) run('node', ['scripts/build.js', '--no-types']);
await runTestFiles('The Prometheus test', testFilesIn('prometheus'));
