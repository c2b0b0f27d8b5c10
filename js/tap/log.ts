// Hands what the taps note to the recorder, and keeps it until that has loaded.
import type { Entry, Late, Tap, TapEntry } from '../common/link.js';
import { warnOnce } from '../common/warn-once.js';
import { pageAddresses } from './addresses.js';
import { late } from './late.js';
import { observersOf, pageObservers } from './observers.js';
import { patch } from './patch.js';

/** About what an entry takes beside its bytes. */
const ENTRY_BYTES = 80;

type Content = { length?: number; byteLength?: number; size?: number; text?: string } | undefined;

/** A fact's first value holds its content: text, bytes, a Blob, or a frame's changes. */
function sizeOf([, fact]: Entry | TapEntry): number {
  const [content] = Object.values(fact).flat() as Content[];
  return ENTRY_BYTES + (content?.byteLength ?? content?.size ?? (content?.text ?? content)?.length ?? 0);
}

/** The same stand-in serves for the recorder and, later, for the engine. */
function lateEntries<Item extends Entry | TapEntry>(
  load: (failures: number) => Promise<Late<Item>['take'] | undefined>,
): Late<Item> {
  return late<Item>(load, sizeOf, (error, waiting, isLost) => {
    warnOnce("not measuring. Its files must be reachable, and a CSP must allow 'wasm-unsafe-eval'.", error);
    for (const [, , channel] of waiting) {
      if (!channel) continue;
      if (isLost) channel.isDropped = true;
      for (const { onLost } of channel.observers) onLost?.(error);
    }
  });
}

export const tap = {
  observers: pageObservers,
  observersOf,
  pageAddresses,
  modelRoutes: new Set(),
  patch,
  sizeOf,
  lateEntries,
  fetch: globalThis.fetch,
} as Tap;

export const recorder = lateEntries<TapEntry>(async (failures) => {
  const { startRecording } = await tap.importers.recorder(failures);
  tap.recording ??= startRecording(tap);
  return tap.recording.take;
});
