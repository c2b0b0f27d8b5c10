// The wasm instance: loading it, and starting afresh after a fault.
import init, * as wasm from '../../build/wasm/engine.js';
import { compileWasm } from '../common/wasm.js';
import { warnOnce } from './warnings.js';

/** Wasm memory never shrinks, so an instance that one huge stream has swollen is replaced when idle. */
const SWOLLEN_BYTES = 32 << 20;

/** Something that holds objects of the present instance. */
export interface Tenant {
  /** Its objects are gone. It must not touch them again. */
  evict(reason: unknown): void;
}

export const tenants = new Set<Tenant>();

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;

export function loadWasm(assetsUrl?: string): Promise<void> {
  return (loading ??= compileWasm('engine.wasm', new URL('./engine.wasm', import.meta.url), assetsUrl)
    .then((module) => init({ module_or_path: module }))
    .then(() => void (memory = wasm.linearMemory()))
    .catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

function restart(): void {
  wasm.__wbg_reset_state();
  memory = wasm.linearMemory();
}

export function release(tenant: Tenant): void {
  tenants.delete(tenant);
  if (tenants.size === 0 && memory && memory.buffer.byteLength > SWOLLEN_BYTES) restart();
}

export function recover(error: unknown): void {
  warnOnce('an internal error lost the reports in progress. Later requests are measured again.', error);
  const evicted = [...tenants];
  tenants.clear();
  for (const tenant of evicted) tenant.evict(error);
  try {
    restart();
  } catch {
    // Out of memory. The next request tries again.
  }
}

interface Zones {
  Zone?: { root: { run(work: () => void): void } };
}

/**
 * Every way into the engine goes through this, so that no fault of ours reaches the page. It also leaves
 * Angular's zone, where each of our timers would set off change detection.
 */
export function guarded<Args extends unknown[]>(work: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    try {
      const zone = (globalThis as Zones).Zone?.root;
      if (zone) zone.run(() => work(...args));
      else work(...args);
    } catch (error) {
      recover(error);
    }
  };
}
