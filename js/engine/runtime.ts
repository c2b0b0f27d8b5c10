// The wasm instance: loading it, and starting afresh after a fault.
import init, * as wasm from '../../build/wasm/engine.js';
import { compileWasm } from '../common/wasm.js';
import type { HouseMessage, Observation } from '../generated/session.js';
import { warnOnce } from './warnings.js';

/** Wasm memory never shrinks, so an instance that one huge stream has swollen is replaced when idle. */
const SWOLLEN_BYTES = 32 << 20;
/** A failure of the network or of the server may pass. A missing file and a page's policy will not. */
const PASSING = /answered (5\d\d|408|429)|^(AbortError|TypeError)/;

export interface Callbacks {
  extract(
    channel: number,
    data: string,
    event: string | undefined,
    isIncoming: boolean,
  ): HouseMessage | undefined;
  describe(channel: number): string | undefined;
}

export class Session extends wasm.Session {
  constructor(callbacks: Callbacks) {
    super(crypto.getRandomValues(new BigUint64Array(1))[0] as bigint, {
      extract: (...args: Parameters<Callbacks['extract']>) => JSON.stringify(callbacks.extract(...args)),
      describe: (channel: number) => callbacks.describe(channel),
    });
  }

  observe(observations: Observation[]): void {
    for (const [at, fact] of observations) {
      const [channel, told] = typeof fact === 'object' && 'channel' in fact ? fact.channel : [0, ''];
      if (typeof told === 'object' && 'bytes' in told) this.bytes(at, channel, told.bytes, false);
      else if (typeof told === 'object' && 'whole' in told) this.bytes(at, channel, told.whole, true);
      else if (typeof told === 'object' && 'message' in told) this.message(at, channel, ...told.message);
      else if (!this.fact(at, JSON.stringify(fact))) throw new TypeError('an observation has another shape');
    }
  }
}

/** The sessions of the present instance, each with what to call if it is lost. */
const sessions = new Map<Session, (reason: unknown) => void>();
let compiled: Promise<unknown> | undefined;
let isLoaded = false;

/** Each call before one has succeeded downloads afresh, since an earlier download may hang for good. */
export async function loadWasm(assetsUrl?: string, download?: typeof fetch): Promise<void> {
  if (isLoaded) return;
  try {
    const module = await compileWasm(
      'engine.wasm',
      new URL('./engine.wasm', import.meta.url),
      assetsUrl,
      download,
    );
    await (compiled ??= init({ module_or_path: module }));
    isLoaded = true;
  } catch (error) {
    compiled = undefined;
    throw Object.assign(error as Error, { isLasting: !PASSING.test(String(error)) });
  }
}

export function openSession(callbacks: Callbacks, onLost: (reason: unknown) => void): Session {
  const session = new Session(callbacks);
  sessions.set(session, onLost);
  return session;
}

export const isSwollen = (): boolean => wasm.linearMemory().buffer.byteLength > SWOLLEN_BYTES;

export function closeSession(session: Session): void {
  if (!sessions.delete(session)) return;
  session.free();
  if (sessions.size === 0 && isSwollen()) wasm.__wbg_reset_state();
}

/** After a trap no object of the instance may be touched again. */
export function recover(error: unknown): void {
  warnOnce('an internal error lost the reports in progress. Later requests are measured again.', error);
  const lost = [...sessions.values()];
  sessions.clear();
  for (const onLost of lost) onLost(error);
  try {
    wasm.__wbg_reset_state();
  } catch {
    // Out of memory. The next request tries again.
  }
}
