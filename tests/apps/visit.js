// A user's visit to an app that has the tag in its own page.
import { FIRST_TOKEN_MS } from './talks.js';
import { timeFirstWord } from './true-latency.js';

const WAIT_MS = 90_000;
const TEXT_BOX =
  ':is(textarea, input, [contenteditable=true]):not([type=file], [type=checkbox], [type=hidden])';

function collect() {
  Object.assign(window, { reports: [], truths: [], sayLatency: (ms) => window.truths.push(ms) });
  addEventListener('streamgauge:report', ({ detail }) => window.reports.push(detail));
}

/** `tagUrl` is for an app whose page cannot be given the tag. */
export async function openVisit(browser, url, tagUrl) {
  // Tall enough for every answer to be in view in an app that does not scroll.
  const page = await browser.newPage({ viewport: { width: 1000, height: 1400 } });
  page.setDefaultTimeout(WAIT_MS);
  await page.addInitScript(collect);
  await page.addInitScript(timeFirstWord, FIRST_TOKEN_MS);
  await page.goto(url);
  if (tagUrl) await page.addScriptTag({ url: tagUrl });
  const until = (condition, argument) => page.waitForFunction(condition, argument, { polling: 250 });
  await until(() => window.streamgauge);
  const box = page.locator(`${TEXT_BOX}:not(:disabled)`).filter({ visible: true }).last();

  /** Resolves with the true latency and all the reports since the last question's. */
  async function ask({ question, firstWord }) {
    await page.evaluate((word) => (window.firstWord = word), firstWord);
    await box.waitFor();
    // Closes a welcome dialog.
    await page.keyboard.press('Escape');
    await box.click();
    await page.keyboard.type(question, { delay: 20 });
    await page.keyboard.press('Enter', { delay: 20 });
    await until(() => window.truths.length && window.reports.some(({ tokens }) => tokens.answer));
    return page.evaluate(() => ({ truth: window.truths.splice(0)[0], reports: window.reports.splice(0) }));
  }
  return { ask, close: () => page.close() };
}
