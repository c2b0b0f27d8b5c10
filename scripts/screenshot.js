// Writes docs/widget.png: the widget beside the example chat, measuring a real model's stream as it was recorded
// through a buffering nginx.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { serveChat } from '../examples/widget/serve.js';
import { launchChromium } from '../tests/support/chromium.js';
import { root } from './paths.js';

const path = join(root, 'docs', 'widget.png');
const server = await serveChat();
// Subpixel text has coloured fringes once the picture is scaled, and compresses badly.
const browser = await launchChromium({ args: ['--disable-lcd-text'] });
try {
  const page = await browser.newPage({ viewport: { width: 1060, height: 760 }, deviceScaleFactor: 1.5 });
  await page.goto(server.origin, { waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'streamgauge' }).click();
  await page.getByLabel('Question').selectOption('nginx-ollama-ndjson');
  await page.getByRole('button', { name: 'Send' }).click();
  await page.getByRole('button', { name: 'Copy report' }).waitFor();
  const found = await page
    .locator('[data-finding]')
    .evaluateAll((items) => items.map((item) => item.dataset.finding));
  if (found.join() !== 'proxy-buffering') {
    throw new Error(`Expected only proxy-buffering, but found [${found}]. Is the machine busy?`);
  }
  await page.screenshot({ path });
  console.log(`docs/widget.png: ${Math.round(statSync(path).size / 1000)} kB`);
} finally {
  await browser.close();
  await server.close();
}
