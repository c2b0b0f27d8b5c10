import { build } from 'esbuild';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dist, root } from '../../scripts/paths.js';
import { useBuiltLibrary } from '../../scripts/site.js';

/** Imports one of the demo page's modules into Node, on top of the built library. */
export async function importFromPage(path) {
  const { outputFiles } = await build({
    entryPoints: [join(root, 'www', path)],
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [useBuiltLibrary(pathToFileURL(dist).href)],
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
