import init from '../../build/wasm/sim.js';
import { compileWasm } from '../common/wasm.js';

let loading: Promise<unknown> | undefined;

/** Loads sim.wasm, once. After a failure the next call tries again. */
export async function loadCore(assetsUrl?: string): Promise<void> {
  await (loading ??= compileWasm('sim.wasm', new URL('./sim.wasm', import.meta.url), assetsUrl)
    .then((module) => init({ module_or_path: module }))
    .catch((cause: unknown) => {
      loading = undefined;
      throw new Error(`streamgauge: sim.wasm did not load: ${String(cause)}`, { cause });
    }));
}
