// Turns what the taps captured into reports. It is loaded after them, off the page's critical path.
import type { Recording, Options } from './common/options.js';
import { analyzeRecording } from './engine/analyze.js';
import { Gauge, type Shared } from './engine/gauge.js';
import { guarded, loadWasm } from './engine/runtime.js';
import { splitSocket } from './engine/socket.js';
import type { Report } from './generated/report.js';
import type * as Stats from './stats.js';
import type { Capture } from './tap/capture.js';

/** Where the page's first `observe` said that the wasm files are. */
let pageAssetsUrl: string | undefined;

/** Loads the wasm, and returns the function that takes each capture. */
export async function connect(
  modelRoutes: Set<string>,
  assetsUrl?: string,
): Promise<(capture: Capture) => void> {
  pageAssetsUrl ??= assetsUrl;
  await loadWasm(assetsUrl);
  const shared: Shared = { modelRoutes, assetsUrl, scenes: new Map() };
  const measure = guarded((capture: Capture) => void new Gauge(capture, shared));
  return (capture) => {
    if (capture.dropped) return;
    if (capture.transport === 'websocket') splitSocket(capture, measure);
    else measure(capture);
  };
}

export function analyze(recording: Recording, options: Options = {}): Promise<Report> {
  return analyzeRecording(recording, { assetsUrl: pageAssetsUrl, ...options });
}

export async function countTokens(text: string): Promise<number> {
  return (await import('./tokenizer.js')).countTokens(text, pageAssetsUrl);
}

export const summarize: typeof Stats.summarize = async (reports, options) =>
  (await import('./stats.js')).summarize(reports, { assetsUrl: pageAssetsUrl, ...options });

export const compare: typeof Stats.compare = async (before, after, options) =>
  (await import('./stats.js')).compare(before, after, { assetsUrl: pageAssetsUrl, ...options });
