import { basename } from 'node:path';
import { build } from 'esbuild';
import { root } from '../../scripts/paths.js';

/** A route that serves an example with its packages. The library stays in `/dist/`, beside its other files. */
export async function bundledExample(path) {
  const fromDist = {
    name: 'from-dist',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^streamgauge(\/|$)|\/dist\/simulate\.js$/ }, ({ path: name }) => ({
        path: `/dist/${name === 'streamgauge' ? 'index' : basename(name, '.js')}.js`,
        external: true,
      })),
  };
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    bundle: true,
    format: 'esm',
    write: false,
    tsconfigRaw: {},
    jsx: 'automatic',
    plugins: [fromDist],
  });
  return (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0].text);
}
