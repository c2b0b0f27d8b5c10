// Calls `onUpdate`, once a frame.
import type { LiveState } from '../generated/report.js';
import type { Observer } from '../tap/capture.js';
import { hasScreen } from './lifecycle.js';
import { guarded } from './runtime.js';
import { callUser } from './warnings.js';

const INTERVAL_WITHOUT_FRAMES_MS = 50;

export function update(observers: Observer[], live: LiveState): void {
  const listeners = new Set(observers.map(({ onReport, options }) => onReport && options.onUpdate));
  for (const onUpdate of listeners) callUser('onUpdate', () => onUpdate?.(live));
}

/** Goes on until `read` gives nothing. */
export function keepUpdating(observers: Observer[], read: () => LiveState | undefined): void {
  if (!observers.some(({ options }) => options.onUpdate)) return;
  const schedule = (): void => {
    if (hasScreen) requestAnimationFrame(tick);
    else (setTimeout(tick, INTERVAL_WITHOUT_FRAMES_MS) as { unref?(): void }).unref?.();
  };
  const tick = guarded(() => {
    const live = read();
    if (!live) return;
    schedule();
    update(observers, live);
  });
  schedule();
}
