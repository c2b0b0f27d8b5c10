// When a frame is painted.
import { guarded } from '../engine/runtime.js';

/** The page may start a long task between the paint and our message. That is no part of the frame. */
const LONGEST_PAINT_MS = 16;

let channel: MessageChannel | undefined;
const afterPaint: (() => void)[] = [];

function post(work: () => void): void {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= guarded(() => afterPaint.shift()?.());
  afterPaint.push(work);
  channel.port2.postMessage(0);
}

/**
 * Calls `inspect` in the next frame, and then what it returns with the time of the paint.
 *
 * A new ResizeObserver reports after every animation callback and after layout, so `inspect` sees just what
 * will be painted and forces no layout. It is made inside an animation callback because one made during the
 * page's own resize callback would raise an error on the page.
 */
export function inspectNextFrame(inspect: () => (paintedAt: number) => void): void {
  requestAnimationFrame(() => {
    const observer = new ResizeObserver(
      guarded(() => {
        observer.disconnect();
        const painted = inspect();
        const laidOutAt = performance.now();
        post(() => painted(Math.min(performance.now(), laidOutAt + LONGEST_PAINT_MS)));
      }),
    );
    observer.observe(document.documentElement);
  });
}
