// A `--setup` module that times each answer's first word without streamgauge, and prints it to standard error.
import { FIRST_TOKEN_MS } from './talks.js';

/** Runs in the page. From each Enter, it looks in every frame until `window.firstWord` is there once more. */
export function timeFirstWord(earliestMs) {
  const countIn = (root) =>
    [...root.querySelectorAll(':not(script, style)')].reduce((count, element) => {
      const texts = [...element.childNodes].filter((node) => node.nodeValue?.includes(window.firstWord));
      const isShown = texts.length > 0 && element.checkVisibility({ opacityProperty: true });
      return count + Number(isShown) + (element.shadowRoot ? countIn(element.shadowRoot) : 0);
    }, 0);

  function onKey({ key, timeStamp }) {
    if (key !== 'Enter') return;
    const before = countIn(document);
    const afterFrame = () => window.sayLatency(performance.now() - timeStamp);
    function look() {
      // An app may show its history twice for a moment, long before the model can have answered.
      if (performance.now() - timeStamp < earliestMs || countIn(document) <= before)
        return requestAnimationFrame(look);
      // A timer would wait behind the page's own work.
      scheduler.postTask(afterFrame, { priority: 'user-blocking' });
    }
    requestAnimationFrame(look);
  }
  addEventListener('keydown', onKey, true);
}

export default async function (page) {
  await page.exposeFunction('sayLatency', (ms) => console.error(`true latency: ${ms}`));
  await page.evaluate((word) => (window.firstWord = word), process.env.FIRST_WORD);
  await page.evaluate(timeFirstWord, FIRST_TOKEN_MS);
}
