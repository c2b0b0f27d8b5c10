import puppeteer from 'puppeteer-core';

export async function start(executablePath) {
  // Puppeteer's watch on the network makes Firefox copy every response body.
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    networkEnabled: false,
    timeout: 120_000,
  });
  const [page] = await browser.pages();
  return {
    open: async (url) => void (await page.goto(url)),
    click: (selector) => page.click(selector),
    run: (expression) => page.evaluate(expression),
    close: () => browser.close(),
  };
}
