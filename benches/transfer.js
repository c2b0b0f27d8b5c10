// The bytes that a page really fetches at each stage, at gzip level 9, beside web-vitals and gpt-tokenizer.
/* global ask */
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { root } from '../scripts/paths.js';
import { distSize } from '../scripts/sizes.js';
import { chatPage, reportsOf } from '../tests/support/chat-page.js';
import { launchChromium } from '../tests/support/chromium.js';
import { chatWrites, paced, words } from '../tests/support/paced.js';
import { serve } from '../tests/support/server.js';

async function bundledSize(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    minify: true,
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}

const server = await serve({
  '/': chatPage({ attributes: '', body: '<input>' }),
  '/chat': paced(chatWrites(words('A few words are enough.'))),
});
const fetched = [];
server.server.on(
  'request',
  ({ url }) => url.startsWith('/dist/') && fetched.push(url.slice(6).split('?')[0]),
);
const browser = await launchChromium();
const page = await browser.newPage();

await page.goto(server.origin, { waitUntil: 'networkidle' });
await page.locator('input').pressSequentially('Hello');
await page.waitForTimeout(1000);
const idle = fetched.splice(0);
await page.evaluate(() => ask('/chat', (text) => (document.querySelector('#log').textContent = text)));
await reportsOf(page);
const counting = fetched.filter((file) => file.startsWith('tokenizer'));
const measuring = [...idle, ...fetched.splice(0).filter((file) => !counting.includes(file))];
await page.evaluate(() => import('/dist/widget.js').then(() => {}));
const widget = fetched.splice(0);
await page.evaluate(() => import('/dist/captions.js').then(() => {}));
const captions = fetched.splice(0);
await Promise.all([browser.close(), server.close()]);

const vitals = [
  'web-vitals',
  await bundledSize("import * as all from 'web-vitals'; globalThis.vitals = all"),
];
const tokenizer = [
  'gpt-tokenizer',
  await bundledSize(
    "import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'; globalThis.count = countTokens",
  ),
];
const datadog = [
  'Datadog RUM',
  await bundledSize("import { datadogRum } from '@datadog/browser-rum'; globalThis.rum = datadogRum"),
];

function row(files, [peer, peerBytes] = []) {
  const bytes = distSize(files);
  return {
    files: files.join(' '),
    bytes,
    ...(peer && { peer, peerBytes, ratio: Number((bytes / peerBytes).toFixed(2)) }),
  };
}

console.log('Bytes fetched, at gzip level 9');
console.table({
  blocking: row(measuring.slice(0, 1), vitals),
  'a visit with no chat': row(idle, datadog),
  measuring: row(measuring, datadog),
  'the exact tokenizer': row(counting, tokenizer),
  'the widget': row(widget),
  'then the captions': row(captions),
});
