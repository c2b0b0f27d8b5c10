// Reads `streamgauge serve` with the providers' Python clients. It installs them, so `npm test` leaves this out.
import { join } from 'node:path';
import { cache, root } from './paths.js';
import { fail, findProgram, run } from './shell.js';

const folder = join(cache, 'python-clients');
const python = join(folder, 'bin', 'python');

if (!findProgram('python3')) fail('these tests need python3, on Linux or macOS.');
run('python3', ['-m', 'venv', folder]);
run(python, ['-m', 'pip', 'install', '--quiet', '-r', join(root, 'tests', 'python', 'requirements.txt')]);
run('node', ['scripts/build.js', '--no-types']);
run(python, [join(root, 'tests', 'python', 'clients.py')]);
