// When a frame is painted.
import { guarded } from '../engine/runtime.js';

/** The page may start a long task between the paint and our message. That is no part of the frame. */
const LONGEST_PAINT_MS = 16;

export interface Inspection {
  /** Whether to wait for the paint, which costs a task. Otherwise the frame is dated by its layout. */
  awaitsPaint: boolean;
  painted(at: number): void;
}

let channel: MessageChannel | undefined;
let observer: ResizeObserver | undefined;
const afterLayout: (() => Inspection)[] = [];
const afterPaint: (() => void)[] = [];

function post(work: () => void): void {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= guarded(() => afterPaint.shift()?.());
  afterPaint.push(work);
  channel.port2.postMessage(0);
}

const onLayout = guarded(() => {
  observer?.disconnect();
  for (const inspect of afterLayout.splice(0)) {
    const { awaitsPaint, painted } = inspect();
    const laidOutAt = performance.now();
    if (awaitsPaint) post(() => painted(Math.min(performance.now(), laidOutAt + LONGEST_PAINT_MS)));
    else painted(laidOutAt);
  }
});

/**
 * A ResizeObserver first reports after every animation callback and after layout, so `inspect` sees just what
 * will be painted and forces no layout. Observing starts inside an animation callback because starting during
 * the page's own resize callback would raise an error on the page.
 */
export function inspectNextFrame(inspect: () => Inspection): void {
  requestAnimationFrame(() => {
    afterLayout.push(inspect);
    (observer ??= new ResizeObserver(onLayout)).observe(document.documentElement);
  });
}
