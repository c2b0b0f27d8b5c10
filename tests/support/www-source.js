import { build } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dist, root } from '../../scripts/paths.js';
import { useBuiltLibrary } from '../../scripts/site.js';

async function importSource(path, options) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [useBuiltLibrary(pathToFileURL(dist).href)],
    ...options,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** Imports one of the demo page's modules into Node, on top of the built library. */
export const importFromPage = (path) => importSource(join(root, 'www', path));

/** The same for one of the command's. */
export const importFromCommand = (path) =>
  importSource(join(root, 'js', 'cli', path), {
    platform: 'node',
    alias: { commander: import.meta.resolve('commander') },
    external: ['file:*'],
  });
