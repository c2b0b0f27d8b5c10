// The command from the tarball, outside the checkout and with none of its development packages.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chatPage } from '../support/cli.js';
import { run, startServer } from '../support/programs.js';
import { serve } from '../support/server.js';
import { pack } from '../support/tarball.js';
import { install } from './support.js';

const app = await install(['node'], (await pack()).tarball);

test('the installed command serves the demo, and collects', async (t) => {
  for (const [command, paths] of [
    ['demo', ['/', '/app/main.js', '/streamgauge/sim.wasm', '/demo/llamacpp-chat/v1/chat/completions']],
    ['collect', ['/', '/app/field-worker.js', '/streamgauge/stats.wasm', '/metrics']],
  ]) {
    const origin = await startServer(t, app, ['node_modules/.bin/streamgauge', command, '--port', '0']);
    for (const path of paths)
      assert.equal((await fetch(origin + path, { headers: { connection: 'close' } })).status, 200, path);
  }
});

test('the installed command serves a model, and audits a page that uses it', async (t) => {
  const model = await startServer(t, app, ['node_modules/.bin/streamgauge', 'serve', '--tokens', '20']);
  const site = await serve({ '/': chatPage(model) });
  t.after(site.close);

  const audit = ['streamgauge', 'audit', site.origin, '--runs', '1', '--html', 'audit.html'];
  const { stdout } = await run(app, ['npm', 'exec', '--no', '--', ...audit]);
  assert.match(stdout, /^Answer +20 tokens/m);
  assert.match(readFileSync(join(app, 'audit.html'), 'utf8'), /<svg/);
});
