// One set of options for a request that several observers share.
import { Stream } from '../../build/wasm/engine.js';
import type { Interest, Observer, WidgetOptions } from '../tap/capture.js';
import { extractorFor } from './extract.js';
import { warnOnce } from './warnings.js';

/** For each option, the first observer that sets it decides. */
export function settingsOf(observers: Observer[]): WidgetOptions {
  const entries = observers.flatMap(({ options }) => Object.entries(options));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined).reverse());
}

function positive(
  settings: WidgetOptions,
  name: 'stallMs' | 'stallFactor' | 'readerTokensPerSecond',
): number {
  const value = settings[name];
  if (typeof value === 'number' && value > 0) return value;
  if (value !== undefined) warnOnce(`${name} must be a number above zero. The default is used.`);
  return NaN;
}

/** `onAborted` is called in the middle of a read, when the stream must not be touched. */
export function openStream(
  interest: Interest,
  url: string,
  settings: WidgetOptions,
  onAborted: () => void,
): Stream {
  const stream = new Stream(interest, extractorFor(url, settings.extract, onAborted));
  stream.thresholds(
    positive(settings, 'stallMs'),
    positive(settings, 'stallFactor'),
    positive(settings, 'readerTokensPerSecond'),
  );
  return stream;
}
