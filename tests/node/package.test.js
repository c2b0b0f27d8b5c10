// The npm package as it is packed. tests/packaging runs it in real apps.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { publint } from 'publint';
import { root } from '../../scripts/paths.js';
import { run, temporaryFolder } from '../support/programs.js';
import { readmeLinksMissingFrom } from '../support/readme-links.js';
import { pack } from '../support/tarball.js';
import { typeErrors } from '../support/type-errors.js';

const MODULES = {
  streamgauge: 'observe wrapFetch start startTurn analyze countTokens summarize compare',
  'streamgauge/widget': '',
  'streamgauge/captions': 'showCaptions',
  'streamgauge/simulate': 'simulateFetch throttleFetch play estimate presets',
  'streamgauge/benchmark': 'benchmark',
  'streamgauge/export': 'toOpenTelemetry toBeacon toCsv readReports loadReports groupReports',
  'streamgauge/playwright': 'measure missedBudgets',
  'streamgauge/views': 'waterfall describeFinding formatMs',
};

const { tarball, files } = await pack();
const app = temporaryFolder();
const installed = join(app, 'node_modules', 'streamgauge');
mkdirSync(installed, { recursive: true });
await run(installed, ['tar', '-xzf', tarball, '--strip-components=1']);
const read = (file) => readFileSync(join(installed, file), 'utf8');

test('publint has nothing to say', async () => {
  const { messages } = await publint({ pkgDir: installed, pack: false, strict: true });
  assert.deepEqual(messages, []);
});

test('are-the-types-wrong finds the types of every export, however modules are resolved', async () => {
  // The package is ES modules only, which every Node that it supports can `require`.
  const options = ['--ignore-rules', 'cjs-resolves-to-esm', '--no-definitely-typed', '--format', 'ascii'];
  const cli = 'node_modules/@arethetypeswrong/cli/dist/index.js';
  const { stdout } = await run(root, ['node', cli, tarball, ...options]);
  for (const name of Object.keys(MODULES)) assert.ok(stdout.includes(`"${name}"`), `${name} was checked`);
});

test('the declarations compile in a strict project that checks its libraries', () => {
  const consumer = `${Object.keys(MODULES)
    .map((name, index) => `import * as module${index} from '${name}';`)
    .join('\n')}
    import type {} from 'streamgauge/streamgauge.js';
    addEventListener('streamgauge:report', ({ detail }) => streamgauge.summarize([detail]));
    document.createElement('streamgauge-widget').open = true;
    // @ts-expect-error: a figure may be null, which shows too that a report is not \`any\`.
    module0.observe((report): number => report.speed.tokensPerSecond);`;
  const strictest = {
    lib: ['es2022', 'dom'],
    types: [],
    skipLibCheck: false,
    skipDefaultLibCheck: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    verbatimModuleSyntax: true,
  };
  for (const resolution of [{ module: 'nodenext' }, { module: 'esnext', moduleResolution: 'bundler' }]) {
    assert.deepEqual(typeErrors(app, { 'consumer.mts': consumer }, { ...strictest, ...resolution }), []);
  }
});

test('it holds the built files, the manual and its examples, and needs other packages only for the command', () => {
  const wanted =
    /^(package\.json|(README|CHANGELOG)\.md|LICENSE|dist\/([\w-]+\.(js|wasm)|THIRD-PARTY-NOTICES\.txt|types\/.+\.d\.ts)|build\/site\/(?!streamgauge).+|docs\/.+\.(md|png)|examples\/.+)$/;
  assert.deepEqual(
    files.filter((file) => !wanted.test(file)),
    [],
  );
  assert.deepEqual(
    files.filter((file) => file.endsWith('.d.ts') && /['"][./]*build\//.test(read(file))),
    [],
  );
  const manifest = JSON.parse(read('package.json'));
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /dependencies$/i.test(key)),
    ['devDependencies', 'dependencies'],
  );
  assert.deepEqual(Object.keys(manifest.dependencies), [
    'commander',
    'json-schema-faker',
    'playwright-core',
    'prom-client',
  ]);
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((name) => name.endsWith('install')),
    [],
  );
});

test('every example and packaged file that the manual names is in it', () => {
  const pages = files.filter((file) => file.endsWith('.md'));
  const named = pages.flatMap(
    (page) => read(page).match(/(?<=node_modules\/streamgauge\/)[\w./-]*\w|\bexamples\/[\w./-]*\w/g) ?? [],
  );
  assert.ok(named.includes('examples/prometheus/alerts.yml'));
  assert.deepEqual(
    named.filter((path) => !existsSync(join(installed, path))),
    [],
  );
});

test("it holds the README's picture, and every page that the README links to", () => {
  assert.deepEqual(readmeLinksMissingFrom(files), []);
});

test('sideEffects lists the script and each module that defines an element', () => {
  const defining = readdirSync(join(installed, 'dist')).filter(
    (name) => name.endsWith('.js') && read(`dist/${name}`).includes('customElements.define'),
  );
  assert.deepEqual(
    JSON.parse(read('package.json')).sideEffects.sort(),
    ['streamgauge.js', ...defining].map((name) => `./dist/${name}`).sort(),
  );
});

test("others' code and the vocabulary keep their credit", () => {
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  assert.ok(notices.includes(readFileSync(join(root, 'node_modules/csv-parse/LICENSE'), 'utf8').trim()));
  for (const work of ['The o200k_base', 'tiktoken-rs', 'wasm-bindgen', 'serde', 'oorandom', 'Unicode']) {
    assert.match(notices, new RegExp(`^${work} .*\n-+\n\n\\S`, 'm'));
  }
  assert.doesNotMatch(notices, /^(criterion|proptest|serde_derive) /m);
  assert.match(read('dist/prompt-files.js'), /^\/\*! .*csv-parse/);
  assert.match(read('dist/tokenizer.js'), /^\/\*! .*OpenAI's o200k_base/);
});

/** Runs in a process of its own, where every way out is replaced by a note. */
async function importAlone(name) {
  const touched = [];
  const note = (what) => () => void touched.push(what);
  const fetch = (globalThis.fetch = note('fetch'));
  process.getBuiltinModule('net').Socket.prototype.connect = note('a socket');
  process.getBuiltinModule = note("one of Node's modules");
  WebAssembly.compile = WebAssembly.instantiate = note('wasm');
  const globals = new Set(Reflect.ownKeys(globalThis));

  const exported = Object.keys(await import(name));
  process.on('exit', () => {
    if (globalThis.fetch !== fetch) touched.push('fetch was replaced');
    touched.push(
      ...Reflect.ownKeys(globalThis)
        .filter((key) => !globals.has(key))
        .map(String),
    );
    console.log(JSON.stringify({ exported, touched }));
  });
}

for (const [name, names] of Object.entries(MODULES)) {
  test(`importing ${name} on a server loads nothing, and changes no global`, async () => {
    const { stdout, stderr } = await run(app, ['node', '--eval', `(${importAlone})('${name}')`]);
    const { exported, touched } = JSON.parse(stdout);
    const missing = (names.match(/\w+/g) ?? []).filter((each) => !exported.includes(each));
    assert.deepEqual({ touched, missing, stderr }, { touched: [], missing: [], stderr: '' });
  });
}
