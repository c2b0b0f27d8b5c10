import { addressOf } from '../common/wasm.js';

interface ScriptUrlPolicy {
  createScriptURL(url: string): string;
}

interface TrustedTypes {
  createPolicy(name: string, rules: ScriptUrlPolicy): ScriptUrlPolicy;
}

/** The policy never leaves this function, so it vouches for this one URL. */
function trusted(url: string): string {
  try {
    const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
    const policy = trustedTypes?.createPolicy('streamgauge', { createScriptURL: () => url });
    return policy?.createScriptURL(url) ?? url;
  } catch {
    // The page does not allow this policy, but it may not require one either.
    return url;
  }
}

/**
 * A Worker's own URL must be of the page's origin, but it may import from any other. Under COEP, WebKit
 * allows that only for a dynamic import, so messages are held until the script has set its own handler.
 */
function importerOf(script: URL): string {
  return `const early = [], fail = () => postMessage('unusable');
onmessage = (event) => early.push(event);
onmessageerror = fail;
import(${JSON.stringify(script.href)}).then(() => early.splice(0).forEach(onmessage), fail);`;
}

/** Starts the module at `bundled` as a Worker, unless this is no page or the page forbids it. */
export function startWorker(bundled: URL): Worker | undefined {
  // Outside a page a Worker would keep the process alive, and there is no frame to protect.
  if (typeof document === 'undefined' || typeof Worker === 'undefined') return undefined;
  try {
    // Next.js stands in an object with only a path for a URL.
    const script = new URL(addressOf(bundled), document.baseURI);
    const options = { type: 'module', name: 'streamgauge' } as const;
    if (script.origin === origin && origin !== 'null') return new Worker(trusted(script.href), options);
    const importer = new Blob([importerOf(script)], { type: 'text/javascript' });
    return new Worker(trusted(URL.createObjectURL(importer)), options);
  } catch {
    return undefined;
  }
}
