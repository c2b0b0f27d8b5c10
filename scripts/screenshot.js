// Writes docs/widget.png: the widget beside the example chat, measuring a real model's recorded stream.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { serveChat } from '../examples/widget/serve.js';
import { launchChromium } from '../tests/support/chromium.js';
import { root } from './paths.js';

const path = join(root, 'docs', 'widget.png');
const server = await serveChat();
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1060, height: 792 },
    deviceScaleFactor: 1.5,
    locale: 'en-GB',
  });
  await page.goto(server.origin);
  await page.getByRole('button', { name: 'streamgauge' }).click();
  await page.getByLabel('Question').selectOption('nginx-ollama-sse');
  await page.getByRole('button', { name: 'Send' }).click();
  await page.getByRole('button', { name: 'Copy report' }).waitFor();
  await page.screenshot({ path });
  console.log(`docs/widget.png: ${Math.round(statSync(path).size / 1000)} kB`);
} finally {
  await browser.close();
  await server.close();
}
