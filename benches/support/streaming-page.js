// A light chat page that streams prose over HTTP, with the tap or without it, in Chromium.
/* global ask, bubble */
import { readFileSync } from 'node:fs';
import { chatPage } from '../../tests/support/chat-page.js';
import { launchChromium } from '../../tests/support/chromium.js';
import { chatWrites, paced, words } from '../../tests/support/paced.js';
import { serve } from '../../tests/support/server.js';

export const SECONDS = 3;
export const RATES = [50, 3000];
/** A fast provider sends several events in one write. */
const WRITE_EVERY_MS = 4;
const PROSE = words(
  readFileSync(new URL('../../docs/metrics.md', import.meta.url), 'utf8').replace(/[^a-z]+/gi, ' '),
);

function stream(rate) {
  const pieces = Array.from({ length: rate * SECONDS }, (_, index) => PROSE[index % PROSE.length]);
  const batches = new Map();
  for (const [atMs, bytes] of chatWrites(pieces, { gapMs: 1000 / rate })) {
    const at = Math.ceil(atMs / WRITE_EVERY_MS) * WRITE_EVERY_MS;
    batches.set(at, (batches.get(at) ?? '') + bytes);
  }
  return paced([...batches]);
}

const server = await serve({
  '/': (_, response, { searchParams }) => {
    const rows = '<p><b>Earlier</b> message</p>'.repeat(Number(searchParams.get('nodes')) / 4);
    const html = chatPage({ attributes: '', body: rows });
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(searchParams.has('tap') ? html : html.replace(/<script src.*?<\/script>/, ''));
  },
  ...Object.fromEntries(RATES.map((rate) => [`/${rate}`, stream(rate)])),
});
// An isolated page's clock steps by 5 µs. The tokenizer's Worker needs the headers too.
server.server.prependListener('request', (_, response) => {
  response.setHeader('cross-origin-opener-policy', 'same-origin');
  response.setHeader('cross-origin-embedder-policy', 'require-corp');
});
const browser = await launchChromium();

export const close = () => Promise.all([browser.close(), server.close()]);

export async function open({ slowdown = 1, nodes = 0 }, tap) {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/?nodes=${nodes}${tap ? '&tap' : ''}`, { waitUntil: 'networkidle' });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  return { page, devtools };
}

/** The page hides none of our cost: it only adds each piece to the last of a few short paragraphs. */
export function chat(page, rate) {
  return page.evaluate(async (url) => {
    let text = bubble().appendChild(new Text());
    await ask(url, (_, piece) => {
      if (text.length > 400) text = bubble().appendChild(new Text());
      text.appendData(piece);
    });
  }, `/${rate}`);
}

/** The main thread's trace events while `work` runs, each before those inside it. `tdur` is CPU time in µs. */
export async function traceMainThread(page, work) {
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline', 'v8.execute', 'v8.wasm'],
  });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === 'Layout');
  return traceEvents
    .filter((event) => event.pid === pid && event.tid === tid && event.tdur !== undefined)
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const rounded = (value, digits) => Number(value.toFixed(digits));
