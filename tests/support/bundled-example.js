import { build } from 'esbuild';
import { root } from '../../scripts/paths.js';

/** A route that serves an example with its packages, and takes streamgauge from `/dist/`. */
export async function bundledExample(path) {
  const fromDist = {
    name: 'from-dist',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^streamgauge(\/|$)/ }, ({ path: name }) => ({
        path: `/dist/${name.split('/')[1] ?? 'index'}.js`,
        external: true,
      })),
  };
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    bundle: true,
    format: 'esm',
    write: false,
    plugins: [fromDist],
  });
  return (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0].text);
}
