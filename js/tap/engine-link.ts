// Loads the engine, and holds captures and their stamps until it is there.
import { QUEUED_STAMPS } from '../common/limits.js';
import type * as Engine from '../engine.js';
import { type Capture, Ending, type Fact, Kind } from './capture.js';

/** Routes that have streamed model output. The engine adds to it. */
export const modelRoutes = new Set<string>();

/** The script tag and the module find the engine in different ways. */
export let importEngine: () => Promise<typeof Engine>;
export const findEngineWith = (importer: typeof importEngine): void => void (importEngine = importer);

let loading: Promise<void> | undefined;
let attach: ((capture: Capture) => void) | undefined;
/** Why the engine could not load. The taps then stand aside. */
export let failure: unknown;

export const warn = (...what: unknown[]): void => console.warn('streamgauge:', ...what);

/** Gives up a capture. The engine must hear of it, or it would wait for ever. */
export function drop(capture: Capture): void {
  capture.dropped = true;
  capture.queue = [];
  capture.take?.([performance.now(), [Kind.End, Ending.Aborted]]);
  for (const observer of capture.observers) observer.onLost?.(failure ?? Error('streamgauge: not measuring'));
}

export function loadEngine(assetsUrl?: string): void {
  loading ??= importEngine()
    .then((engine) => engine.connect(modelRoutes, assetsUrl))
    .then(
      (connected) => void (attach = connected),
      (error: unknown) => {
        attach = drop;
        failure = error;
        warn("not measuring. Its files must be reachable, and a CSP must allow 'wasm-unsafe-eval'.", error);
      },
    );
}

export function measure(capture: Capture): void {
  if (attach) attach(capture);
  else void loading?.then(() => attach?.(capture));
}

export function stamp(capture: Capture, fact: Fact, at = performance.now()): void {
  if (capture.dropped) return;
  if (capture.take) capture.take([at, fact]);
  else if (capture.queue.push([at, fact]) > QUEUED_STAMPS) drop(capture);
}
