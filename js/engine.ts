// Hosts the Rust session that judges what was recorded. It is loaded when the user types or asks.
import type { Engine, Functions, Link, Tap } from './common/link.js';
import { analyze } from './engine/analyze.js';
import { Host } from './engine/host.js';
import { loadWasm } from './engine/runtime.js';

export async function connect(link: Link, tap: Tap): Promise<Engine> {
  await loadWasm(tap.assetsUrl, tap.fetch);
  // An earlier try that was given up may have come through after all.
  return (link.engine ??= new Host(link, tap));
}

/** They find their wasm where the page's observers do, unless told otherwise. */
export const functions = (assetsUrl?: string): Functions => ({
  analyze: (recording, options) => analyze(recording, { assetsUrl, ...options }),
  countTokens: async (text) => (await import('./tokenizer.js')).countTokens(text, assetsUrl),
  summarize: async (reports, options) =>
    (await import('./stats.js')).summarize(reports, { assetsUrl, ...options }),
  compare: async (before, after, options) =>
    (await import('./stats.js')).compare(before, after, { assetsUrl, ...options }),
});
