// Bundles `js/` into `dist/`: one file an entry, and no shared chunks, so that each costs one request.
import { build } from 'esbuild';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { minify } from 'terser';
import { dist, root } from './paths.js';

// Every file directly in `js/` is an entry. Those that package.json does not export are loaded on demand.
const source = join(root, 'js');
const CLASSIC_SCRIPT = 'streamgauge.ts';
/** V8 then compiles the whole file off the main thread, and not each function during the first answer. */
const COMPILE_AHEAD = '//# allFunctionsCalledOnLoad';

const DOM_CONSTANTS = { 'Node.TEXT_NODE': '3', 'NodeFilter.SHOW_ELEMENT': '1' };

/** These are in `link.ts` too, but a page calls them by name. */
const PUBLIC_FUNCTIONS = ['analyze', 'countTokens', 'elementOf'];

/** An import of another entry stays an import, so its state exists once. */
const keepEntriesApart = {
  name: 'keep-entries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\// }, ({ path, resolveDir, kind }) => {
      const isEntry = kind !== 'entry-point' && dirname(resolve(resolveDir, path)) === source;
      return isEntry ? { path: `./${basename(path)}`, external: true } : undefined;
    });
  },
};

/** zod keeps its settings in globals, which our copy would share with the page's own. */
const keepZodPrivate = {
  name: 'keep-zod-private',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.core.(core|registries)\.js$/ }, ({ path }) => ({
      contents: `const globalThis = {};\n${readFileSync(path, 'utf8')}`,
    }));
  },
};

export function packagesIn({ inputs }) {
  const names = Object.keys(inputs).map((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1]);
  return [...new Set(names.filter(Boolean))];
}

function sourceIn(folder) {
  const names = readdirSync(join(source, folder));
  return names.map((name) => readFileSync(join(source, folder, name), 'utf8')).join('\n');
}

/** The members of the recorder's types and of `link.ts` may be renamed, unless a type that others see has them too. */
function internalNames() {
  const link = readFileSync(join(source, 'common/link.ts'), 'utf8');
  const members = (sourceIn('recorder') + link).match(/(?<=^ {2}(readonly |get )?)\w+(?=\??(:|\(|<| =))/gm);
  const seenByOthers = sourceIn('common').replace(link, '') + sourceIn('generated');
  return {
    regex: RegExp(`^(${members.join('|')})$`),
    reserved: [...seenByOthers.match(/\w+(?=\??[:(])/g), ...PUBLIC_FUNCTIONS],
  };
}

/** The words in the string literals of the code that reads streams, which a scrambled stream must keep. */
function protocolWords() {
  const files = ['dialect', 'learn', 'wire', 'session'].flatMap((folder) =>
    readdirSync(join(root, 'src', folder)).map((name) => join(root, 'src', folder, name)),
  );
  const code = files.map((file) =>
    readFileSync(file, 'utf8').replace(/\/\/[/! ].*|'\\?"'|#\[cfg\(test\)\][^]*/g, ''),
  );
  const literals = code.flatMap((text) => text.match(/"(?:[^"\\]|\\[^])*"/g) ?? []).join(' ');
  return [...new Set(literals.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g).map((word) => word.toLowerCase()))].join(
    ' ',
  );
}

/** The files that every measuring page loads get a second minifier, and share their short names. */
async function minifyAgain() {
  const [properties, nameCache] = [internalNames(), {}];
  for (const name of ['recorder.js', 'streamgauge.js', 'index.js', 'engine.js']) {
    const { code } = await minify(readFileSync(join(dist, name), 'utf8'), {
      ecma: 2020,
      module: name !== 'streamgauge.js',
      compress: { passes: 3, unsafe_arrows: true, unsafe_methods: true, hoist_funs: true },
      mangle: { properties },
      nameCache: Object.assign(nameCache, { vars: undefined }),
      format: { preamble: /recorder|engine/.test(name) ? COMPILE_AHEAD : undefined },
    });
    writeFileSync(join(dist, name), code);
  }
}

/** Returns, for each file that it wrote, the names of the npm packages inside. */
export async function bundleLibrary() {
  const shared = {
    bundle: true,
    minify: true,
    metafile: true,
    target: 'es2022',
    outdir: dist,
    loader: { '.css': 'text' },
    define: DOM_CONSTANTS,
  };
  const modules = readdirSync(source).filter((name) => name.endsWith('.ts') && name !== CLASSIC_SCRIPT);
  const esm = await build({
    ...shared,
    entryPoints: modules.map((name) => join(source, name)),
    format: 'esm',
    define: { ...DOM_CONSTANTS, PROTOCOL_WORDS: JSON.stringify(protocolWords()) },
    plugins: [keepEntriesApart, keepZodPrivate],
  });
  const classic = await build({ ...shared, entryPoints: [join(source, CLASSIC_SCRIPT)], format: 'iife' });

  await minifyAgain();

  const outputs = Object.entries({ ...esm.metafile.outputs, ...classic.metafile.outputs });
  return new Map(outputs.map(([path, output]) => [basename(path), packagesIn(output)]));
}
