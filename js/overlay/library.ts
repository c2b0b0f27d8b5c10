import type { Debugging } from '../common/debugging.js';
import type * as Library from '../index.js';

type TagLibrary = typeof Library & Partial<Debugging>;

/** The script tag's copy of the library, where there is one. A view that uses it shares its measurements. */
export function scriptTagLibrary(): TagLibrary | undefined {
  // The name may also be an element's id.
  const { streamgauge } = globalThis as { streamgauge?: TagLibrary };
  return typeof streamgauge?.observe === 'function' ? streamgauge : undefined;
}
