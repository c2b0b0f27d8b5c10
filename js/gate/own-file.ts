interface NodeProcess {
  getBuiltinModule(name: 'fs'): { readFileSync(path: URL): Uint8Array<ArrayBuffer> };
}

/** A file of `dist/`. */
export const readOwnFile = (name: string): Uint8Array<ArrayBuffer> =>
  (globalThis as unknown as { process: NodeProcess }).process
    .getBuiltinModule('fs')
    .readFileSync(new URL(name, import.meta.url));
