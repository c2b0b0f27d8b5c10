// Builds the wasm modules into `build/wasm`. Cargo decides what has to be compiled again.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { root } from './paths.js';
import { run } from './shell.js';
import { step } from './step.js';
import { WASM_TARGET, canRebuildStd, setUpWasmBindgen } from './toolchain.js';

const built = join(root, 'build', 'wasm');
const compiled = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', WASM_TARGET);
// A panic's location would otherwise publish the builder's home folder.
const REMAP = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
const rustFlags = (...flags) =>
  `--config=target.${WASM_TARGET}.rustflags=${JSON.stringify([REMAP, ...flags])}`;
const CARGO = ['cargo', 'rustc', '-q', '--lib', '--target', WASM_TARGET];
/** A page never sees a panic's message, so this rebuilds the standard library without them. */
const WITHOUT_PANIC_MESSAGES = [
  '-Zbuild-std=std,panic_abort',
  '-Zbuild-std-features=optimize_for_size',
  rustFlags('-Zunstable-options', '-Cpanic=immediate-abort'),
];
const WASM_OPT = 'node_modules/binaryen/bin/wasm-opt';

// Of those that keep every trap, these gave the smallest gzipped engine.
const FOR_SIZE = [
  ...['--flatten', '--rereloop', '-Oz', '-Oz', '--zero-filled-memory', '--low-memory-unused'],
  // Functions of like names have like code, which gzip finds only within 32 kB.
  ...['--one-caller-inline-max-function-size=100', '--reorder-functions-by-name'],
];

/** The main crate's modules, each with its options for wasm-bindgen. `src/web/` has their exports. */
const CRATE_MODULES = {
  engine: ['--experimental-reset-state-function'],
  stats: [],
  sim: [],
};

/** Writes `<name>.wasm`. The last result is kept beside Cargo's, and is used again for the same input. */
async function optimize(name, input, flags) {
  const [kept, stamp] = ['wasm', 'sha256'].map((ending) => join(compiled, `${name}.optimized.${ending}`));
  const hash = createHash('sha256').update(flags.join());
  for (const source of [input, join(root, WASM_OPT)]) hash.update(readFileSync(source));
  const digest = hash.digest('hex');
  if (!existsSync(kept) || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    rmSync(stamp, { force: true });
    const strip = ['--strip-debug', '--strip-producers'];
    await step(`Optimising ${name}.wasm`, ['node', WASM_OPT, ...flags, ...strip, input, '-o', kept]);
    writeFileSync(stamp, digest);
  }
  const file = join(built, `${name}.wasm`);
  copyFileSync(kept, file);
  return file;
}

async function compileCrateModule(name) {
  // Cargo keeps a `bin` for each set of features, where each `cdylib` would replace the one before.
  const options = ['--crate-type=bin', '--profile=wasm', '--no-default-features', `--features=web-${name}`];
  const [library, env] = canRebuildStd()
    ? [WITHOUT_PANIC_MESSAGES, { RUSTC_BOOTSTRAP: '1' }]
    : [[rustFlags()]];
  await step(`Compiling ${name}.wasm`, [...CARGO, ...library, ...options], { env });
  const file = join(built, `${name}.unbound.wasm`);
  copyFileSync(join(compiled, 'wasm', 'streamgauge.wasm'), file);
  return file;
}

async function buildCrateModules() {
  const bindgenIsReady = setUpWasmBindgen();
  const finishing = [];
  for (const [name, options] of Object.entries(CRATE_MODULES)) {
    const file = await compileCrateModule(name);
    const finish = () => {
      const glue = ['--target=web', '--omit-default-module-path', ...options];
      run('wasm-bindgen', [...glue, '--out-dir', built, '--out-name', name, file]);
      return optimize(name, join(built, `${name}_bg.wasm`), FOR_SIZE);
    };
    finishing.push(bindgenIsReady.then(finish));
  }
  return Promise.all(finishing);
}

/** The tokenizer's exports pass only numbers, so it has no glue. */
async function buildTokenizer() {
  const options = ['--crate-type=cdylib', '--profile=tokenizer', '--package=streamgauge-tokenizer'];
  await step('Compiling tokenizer.wasm', [...CARGO, rustFlags(), ...options]);
  return optimize('tokenizer', join(compiled, 'tokenizer', 'streamgauge_tokenizer.wasm'), ['-O2']);
}

/** Resolves with the paths of the `.wasm` files. */
export async function buildWasm() {
  mkdirSync(built, { recursive: true });
  return (await Promise.all([buildCrateModules(), buildTokenizer()])).flat();
}
