import { launchChromium } from '../chromium.js';

export async function start() {
  const browser = await launchChromium();
  const page = await browser.newPage();
  return {
    open: async (url) => void (await page.goto(url)),
    click: (selector) => page.click(selector),
    run: (expression) => page.evaluate(expression),
    close: () => browser.close(),
  };
}
