// Builds the demo page into `build/site/`: static files with relative addresses only. Needs `dist/`.
import { build } from 'esbuild';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagesIn } from './bundle.js';
import { NOTICES, noticesOf } from './notices.js';
import { dist, root, site } from './paths.js';
import { fail } from './shell.js';

const source = join(root, 'www');
const FIRST_VIEW = 'www/simulate/view.ts';

/** The page imports the built library's own files, as a user's page would, and bundles none of them. */
export const useBuiltLibrary = (folder) => ({
  name: 'use-built-library',
  setup(bundler) {
    bundler.onResolve({ filter: /^streamgauge(\/|$)/ }, ({ path }) => ({
      path: `${folder}/${path.split('/')[1] ?? 'index'}.js`,
      external: true,
    }));
  },
});

/** Links that fetch the opening race's modules at once, and not one round trip after another. */
function preloads(outputs, folder) {
  const wanted = new Set(
    Object.keys(outputs).filter((path) => ['www/main.ts', FIRST_VIEW].includes(outputs[path].entryPoint)),
  );
  for (const path of wanted) {
    for (const next of outputs[path]?.imports ?? []) {
      if (next.kind === 'import-statement') wanted.add(next.path);
    }
  }
  const address = (path) =>
    path in outputs ? relative(folder, resolve(root, path)).replaceAll(sep, '/') : path.replace('../', '');
  return [...wanted].map((path) => `<link rel="modulepreload" href="${address(path)}" />`).join('\n    ');
}

/** The reports of the recordings that Replay offers, made now so that the page needs no tokenizer for them. */
async function analyzeExamples() {
  const { analyze } = await import(pathToFileURL(join(dist, 'index.js')));
  const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
  const reports = {};
  for (const name of Object.keys(readJson(source, 'replay', 'examples.json'))) {
    reports[name] = await analyze(readJson(root, 'tests', 'recordings', `${name}.json`), {
      tokenizer: 'exact',
    });
  }
  return reports;
}

export async function buildSite(folder = site) {
  if (!existsSync(join(dist, 'index.js'))) fail('the site needs the library. Run `npm run build` first.');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'demo'), { recursive: true });
  cpSync(dist, join(folder, 'streamgauge'), {
    recursive: true,
    filter: (path) => path !== join(dist, 'types'),
  });
  cpSync(join(source, 'icon.svg'), join(folder, 'icon.svg'));
  cpSync(join(root, 'tests', 'recordings'), join(folder, 'demo', 'recordings'), {
    recursive: true,
    filter: (path) => !path.endsWith('.conf'),
  });
  // `streamgauge demo` answers this address itself, with the recordings that it replays.
  writeFileSync(join(folder, 'demo', 'recordings.json'), '[]\n');
  writeFileSync(join(folder, 'demo', 'examples.json'), JSON.stringify(await analyzeExamples()));

  const shared = { absWorkingDir: root, bundle: true, minify: true, outdir: join(folder, 'app') };
  await build({ ...shared, entryPoints: ['www/page.css'] });
  const { metafile } = await build({
    ...shared,
    entryPoints: { main: 'www/main.ts', 'field-worker': 'www/field/worker.ts' },
    format: 'esm',
    target: 'es2022',
    splitting: true,
    metafile: true,
    loader: { '.css': 'text' },
    plugins: [useBuiltLibrary('../streamgauge')],
  });
  writeFileSync(join(folder, NOTICES), noticesOf(packagesIn(metafile)));
  const page = readFileSync(join(source, 'index.html'), 'utf8');
  writeFileSync(
    join(folder, 'index.html'),
    page.replace('<!-- preloads -->', preloads(metafile.outputs, folder)),
  );
  return folder;
}

if (process.argv[1] === import.meta.filename) console.log(`Wrote ${relative(root, await buildSite())}`);
