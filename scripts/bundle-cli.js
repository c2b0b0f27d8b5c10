// Bundles the command, and the script that `streamgauge/playwright` injects. No file of the library imports either.
import { build } from 'esbuild';
import { join } from 'node:path';
import { dist, root } from './paths.js';

/** Gives the imports that match a pattern another target. */
const redirecting = (...rules) => ({
  name: 'redirecting',
  setup: (bundler) => rules.forEach(([filter, target]) => bundler.onResolve({ filter }, () => target)),
});

/** Needs the library in `dist/` first. */
export async function bundleCli() {
  const source = join(root, 'js', 'cli');
  const shared = { bundle: true, target: 'es2022', loader: { '.css': 'text' } };
  await build({
    ...shared,
    entryPoints: [join(source, 'main.ts')],
    outfile: join(dist, 'cli.js'),
    platform: 'node',
    format: 'esm',
    packages: 'external',
    plugins: [redirecting([/^(\.\.\/)+gate\.js$/, { path: './gate.js', external: true }])],
  });
  await build({
    ...shared,
    entryPoints: [join(root, 'js', 'playwright', 'in-page.ts')],
    outfile: join(dist, 'injected.js'),
    format: 'iife',
    minify: true,
    // `sideEffects` in package.json speaks of dist/, and would drop the lines of js/index.ts.
    ignoreAnnotations: true,
    plugins: [
      redirecting(
        [/\/(runtime|warm-up)\.js$/, { path: join(root, 'js', 'playwright', 'remote-session.ts') }],
        // The page never gets as far as loading these.
        [/^\.\.?\/(tokenizer|stats)\.js$/, { external: true }],
      ),
    ],
  });
  await build({
    ...shared,
    entryPoints: [join(source, 'html', 'view.ts')],
    outfile: join(dist, 'cli-view.js'),
    format: 'iife',
    globalName: 'view',
    minify: true,
  });
}
