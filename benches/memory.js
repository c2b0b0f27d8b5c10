// Memory as streams add up, in a page that keeps none of them.
import { launchInterpreter, memoryRoutes, openMemoryPage } from '../tests/support/memory.js';
import { serve } from '../tests/support/server.js';

const server = await serve(memoryRoutes);
const browser = await launchInterpreter();
const { bytes, chat } = await openMemoryPage(browser, server.origin);

const rows = {};
let done = 0;
for (const streams of [0, 100, 1000, 2000]) {
  await chat(streams - done);
  done = streams;
  const { heap, wasm } = await bytes();
  rows[`after ${streams} streams`] = {
    "the page's heap, kB": Math.round(heap / 1000),
    'wasm, kB': Math.round(wasm / 1000),
  };
}
await Promise.all([browser.close(), server.close()]);
console.log('Memory, with estimated tokens and no compiled JavaScript');
console.table(rows);
