// The gate's arithmetic, which is in src/stats/gate.rs.
import * as wasm from '../../build/wasm/stats.js';
import { readOwnFile } from './own-file.js';

let isLoaded = false;

/** Loaded without waiting, so that a test can hold its reports to a budget in one expression. */
export function statistics(): Pick<typeof wasm, 'distribution' | 'gate' | 'isFarShorter' | 'percentile'> {
  if (!isLoaded) wasm.initSync({ module: readOwnFile('stats.wasm') });
  isLoaded = true;
  return wasm;
}
