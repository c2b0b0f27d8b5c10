// `streamgauge/playwright` from the tarball, in a CommonJS project's own suite.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { locate } from '../../scripts/browsers.js';
import { chatPage, startServe } from '../support/cli.js';
import { run } from '../support/programs.js';
import { serve } from '../support/server.js';
import { pack } from '../support/tarball.js';
import { install } from './support.js';

test('under @playwright/test it measures a page whose policy allows no wasm', async (t) => {
  const app = await install(['playwright'], (await pack()).tarball);
  const model = await startServe('--ttft', 400, '--tokens', 20);
  t.after(model.close);
  const policy = `default-src 'none'; script-src 'nonce-ours'; connect-src ${model.url}`;
  const site = await serve({
    '/login': `<form action="/chat"><input type="hidden" name="delay" value="400"><input type="password" aria-label="Password"></form>`,
    '/chat': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
        .end(chatPage(model.url).replaceAll('<script>', '<script nonce="ours">')),
  });
  t.after(site.close);

  const env = { BASE_URL: site.origin, CHROMIUM_PATH: locate('chromium'), FIREFOX_PATH: locate('firefox') };
  const { stdout } = await run(
    app,
    ['npm', 'exec', '--no', '--', 'playwright', 'test', '--reporter=list'],
    env,
  );
  assert.match(stdout, env.FIREFOX_PATH ? /\b2 passed/ : /\b1 passed/);
});
