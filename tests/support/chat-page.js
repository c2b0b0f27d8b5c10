// A plain chat page that knows nothing of the library, and keeps its own stamps to compare with.
/* global reports, stamps */

/** Runs in the page. */
function installChat() {
  window.reports = [];
  window.stamps = {};
  addEventListener('streamgauge:report', ({ detail }) => reports.push(detail));
  window.sleep = (ms) => new Promise((done) => setTimeout(done, ms));

  window.bubble = (parent = document.querySelector('#log')) =>
    parent.appendChild(document.createElement('p'));

  /** Streams one answer. `onText` gets all the text so far and its newest part. */
  window.ask = async (url, onText = () => {}, { prompt = 'Tell me a story', ...init } = {}) => {
    const own = (stamps[url] = { requestAt: performance.now(), reads: [] });
    const body = JSON.stringify({ messages: [{ role: 'user', content: prompt }] });
    const response = fetch(url, { method: 'POST', body, ...init });
    own.sentAt = performance.now();
    const reader = (await response).body.getReader();
    const decoder = new TextDecoder();
    let [pending, text] = ['', ''];
    for (let read; !(read = await reader.read()).done;) {
      const at = performance.now();
      const events = (pending + decoder.decode(read.value, { stream: true })).split('\n\n');
      pending = events.pop();
      for (const event of events.filter((event) => event.startsWith('data: {'))) {
        const piece = JSON.parse(event.slice(6)).choices[0]?.delta.content;
        if (!piece) continue;
        own.reads.push(at);
        onText((text += piece), piece);
      }
    }
    return text;
  };
}

export function chatPage({ attributes = 'data-tokenizer="estimate"', head = '', body = '' } = {}) {
  return `<!doctype html><meta charset="utf-8"><title>Chat</title>
    <script src="/dist/streamgauge.js" ${attributes}></script>${head}
    <script>(${installChat})()</script>
    <button id="send">Send</button><div id="log"></div>${body}`;
}

/** Opens a page and waits until the engine is ready, which a first measurement proves. */
export async function openChat(browser, url, contextOptions) {
  const page = await browser.newPage(contextOptions);
  page.problems = [];
  page.on('pageerror', (error) => page.problems.push(error.message));
  page.on('console', (message) => message.type() === 'warning' && page.problems.push(message.text()));
  await page.goto(url);
  await page.evaluate(async () => {
    await streamgauge.start({ tokenizer: 'estimate' }).end();
    reports.length = 0;
  });
  return page;
}

export async function reportsOf(page, count = 1) {
  await page.waitForFunction((count) => reports.length >= count, count, { polling: 50 });
  return page.evaluate(() => reports);
}
