// A page whose memory can be read: the JavaScript heap after collection, and the engine's wasm memory.
/* global ask, memories, reports, sleep */
import { chatPage, openChat } from './chat-page.js';
import { launchChromium } from './chromium.js';
import { chatWrites, paced, words } from './paced.js';

function keepMemories() {
  window.memories = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    memories.push((made.instance ?? made).exports.memory);
    return made;
  };
}

const answer = words('Each of these answers is short, so that a thousand of them are quick to stream.');

export const memoryRoutes = {
  '/memory': chatPage({ head: `<script>(${keepMemories})()</script>` }),
  '/v1/chat/completions': paced(chatWrites(answer, { firstAtMs: 0, gapMs: 0 })),
};

/** Compiled JavaScript lives on the heap, and grows by 300 kB or so as code gets hot. This browser only interprets. */
export const launchInterpreter = () =>
  launchChromium({ args: ['--js-flags=--no-opt --no-maglev --no-sparkplug'] });

export async function openMemoryPage(browser, origin) {
  const page = await openChat(browser, `${origin}/memory`);
  const devtools = await page.context().newCDPSession(page);

  async function bytes() {
    // The browser's own list of requests is the page's memory, not ours.
    await page.evaluate(() => performance.clearResourceTimings());
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    return { heap: usedSize, wasm: await page.evaluate(() => memories[0].buffer.byteLength) };
  }

  /** Asks in turns of ten, shows each answer, waits for its report, and keeps nothing. */
  const chat = (count) =>
    page.evaluate(async (count) => {
      const log = document.querySelector('#log');
      for (let done = 0; done < count; done += 10) {
        streamgauge.startTurn();
        const show = () => {
          const bubble = log.appendChild(document.createElement('p'));
          return ask('/v1/chat/completions', (text) => (bubble.textContent = text));
        };
        await Promise.all(Array.from({ length: 10 }, show));
        while (reports.length < 10) await sleep(5);
        reports.length = 0;
        log.replaceChildren();
      }
    }, count);

  return { page, bytes, chat };
}
