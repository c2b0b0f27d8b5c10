// Sets up, builds the library and the site, and serves the demo on loopback.
// With --no-build it serves the site that is already in `build/site/`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createDemoServer, listen } from './demo-server.js';
import { site } from './paths.js';
import { fail, run } from './shell.js';

const USUAL_PORT = 4173;

const asked = process.env.PORT?.trim();
if (asked && !(/^\d+$/.test(asked) && Number(asked) <= 65535)) {
  fail(`PORT must be a whole number from 0 to 65535, not "${asked}".`);
}

if (!process.argv.includes('--no-build')) {
  run('node', ['scripts/build.js', '--no-types']);
  run('node', ['scripts/site.js']);
} else if (!existsSync(join(site, 'index.html'))) {
  fail('there is no built site yet. Run `npm start` without --no-build.');
}

const server = createDemoServer(site);
const port = await listen(server, asked ? Number(asked) : USUAL_PORT).catch((error) => {
  const problem = error.code === 'EADDRINUSE' ? 'is taken' : `cannot be used (${error.code})`;
  if (asked) fail(`port ${asked} ${problem}. Set PORT to another, or to 0 for any free one.`);
  console.log(`Port ${USUAL_PORT} ${problem}, so the demo takes another.`);
  return listen(server, 0);
});
console.log(`\nThe demo is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`);
