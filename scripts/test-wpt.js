// Runs the Web Platform Tests of fetch, XHR and EventSource with and without the tag, from the user's own checkout.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { requirePrograms } from './browsers.js';
import { cache } from './paths.js';
import { fail, findProgram, output, run } from './shell.js';
import { runTestFiles, testFilesIn } from './suites.js';

const [given, ...paths] = process.argv.slice(2);
if (!given) fail('name a checkout of web-platform-tests/wpt: npm run test:wpt -- FOLDER [fetch/api/abort …]');
const checkout = resolve(process.env.INIT_CWD ?? '.', given);
if (!existsSync(join(checkout, 'resources/testharness.js')))
  fail(`${checkout} is no checkout of web-platform-tests/wpt, since it lacks resources/testharness.js.`);

const folder = join(cache, 'wptserve');
const python = join(folder, 'bin', 'python');
if (output(python, ['-c', 'import wptserve']) === null) {
  if (!findProgram('python3')) fail('the Web Platform Tests need python3, on Linux or macOS.');
  console.log(`Installing wptserve into ${folder}.`);
  run('python3', ['-m', 'venv', folder]);
  run(python, ['-m', 'pip', 'install', '--quiet', 'wptserve==4.0.3']);
}
await requirePrograms('chromium');

run('node', ['scripts/build.js', '--no-types']);
const env = {
  WPT_CHECKOUT: checkout,
  WPT_PYTHON: python,
  WPT_PATHS: JSON.stringify(paths.length > 0 ? paths : ['']),
};
await runTestFiles('The Web Platform Tests', testFilesIn('wpt'), { env, minutesEach: 60 });
