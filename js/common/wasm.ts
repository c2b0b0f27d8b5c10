interface NodeProcess {
  getBuiltinModule(name: 'fs/promises'): { readFile(path: URL): Promise<Uint8Array<ArrayBuffer>> };
}

// Kept from load time, so that a mock or a wrapper that comes later never sees our downloads.
const download = globalThis.fetch;

/**
 * Compiles one of our wasm files. Bundlers find it from `bundled`, which the caller must spell out as
 * `new URL('./name.wasm', import.meta.url)`; `assetsUrl` names another folder to take `name` from.
 */
export async function compileWasm(
  name: string,
  bundled: URL,
  assetsUrl?: string,
): Promise<WebAssembly.Module> {
  const folder = assetsUrl && new URL(assetsUrl.replace(/\/?$/, '/'), globalThis.location?.href);
  const url = folder ? new URL(name, folder) : bundled;
  if (url.protocol === 'file:' && 'process' in globalThis) {
    // Not an import, which a bundler would try to follow.
    const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule('fs/promises');
    if (files) return WebAssembly.compile(await files.readFile(url));
  }
  // The tap leaves a keepalive request alone, so that a broad `match` does not measure our own files.
  const response = await download(url.href, { keepalive: true });
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
  if (response.headers.get('content-type') === 'application/wasm')
    return WebAssembly.compileStreaming(response);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // Wasm starts with a zero. A single-page app's server answers for a missing file with its home page.
  if (bytes[0] !== 0) throw new Error(`${url.href} is not a wasm file`);
  return WebAssembly.compile(bytes);
}
