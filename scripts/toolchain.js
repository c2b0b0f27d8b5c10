// Installs whatever the build needs and is missing, and puts it on this process's PATH.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, root } from './paths.js';
import { attempt, fail, findProgram, output, putOnPath, run } from './shell.js';
import { step } from './step.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';
const WASM_PACK = '0.14.0';
/** The options that rebuild the standard library are unstable, so only compilers that were tried get them. */
const REBUILDING_RUSTS = /^rustc 1\.9[56]\./;

function installPackages() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = (name) => existsSync(join(root, 'node_modules', name));
  if (Object.keys({ ...dependencies, ...devDependencies }).every(installed)) return;
  console.log('Installing the npm packages…');
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}

/** Says whether it worked. */
function installFromConda(prefix, packages) {
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda) return false;
  console.log(`Installing ${packages.join(' and ')} from conda-forge into ${prefix}…`);
  return attempt(conda, ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', ...packages]);
}

/** These tools work for a second at a time, so they are compiled as quickly as can be. */
function installFromCrates(prefix, name, version, options = []) {
  return step(
    `Compiling ${name} ${version} into ${prefix}, which is needed only once`,
    ['cargo', 'install', '-q', name, '--version', version, '--debug', '--root', prefix, ...options],
    { env: { CARGO_PROFILE_DEV_DEBUG: 'false', CARGO_INCREMENTAL: '0' } },
  );
}

function hasWasmTarget() {
  const folder = output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return folder !== null && existsSync(folder);
}

function installRust() {
  if (hasWasmTarget()) return;
  const prefix = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, 'bin', 'cargo'))) {
    console.log(`Installing Rust's ${WASM_TARGET} target…`);
    if (output('rustup', ['target', 'add', WASM_TARGET]) !== null && hasWasmTarget()) return;
    const packages = ['rust', 'rust-src', `rust-std-${WASM_TARGET}`].map((name) => `${name}=${CONDA_RUST}`);
    if (!installFromConda(prefix, packages)) {
      fail(
        `building needs Rust with the ${WASM_TARGET} target. Install rustup or micromamba, and run this again.`,
      );
    }
  }
  putOnPath(join(prefix, 'bin'));
}

/** Whether the compiler can rebuild the standard library. rustup is asked for its source, if that is missing. */
export function canRebuildStd() {
  if (!REBUILDING_RUSTS.test(output('rustc', ['--version']))) return false;
  const source = join(output('rustc', ['--print', 'sysroot']), 'lib/rustlib/src/rust/library/Cargo.lock');
  if (!existsSync(source)) output('rustup', ['component', 'add', 'rust-src']);
  return existsSync(source);
}

/** The npm packages, and Rust with its wasm target. */
export function setUpToolchain() {
  installPackages();
  putOnPath(join(root, 'node_modules', '.bin'));
  installRust();
}

/** wasm-bindgen's programs, in the lockfile's version: they read only what that same version wrote. */
export async function setUpWasmBindgen() {
  const [, version] = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(
    readFileSync(join(root, 'Cargo.lock'), 'utf8'),
  );
  const prefix = join(cache, `wasm-bindgen-${version}`);
  putOnPath(join(prefix, 'bin'));
  if (output('wasm-bindgen', ['--version']) === `wasm-bindgen ${version}`) return;
  // The default features add only TLS, for remote browsers, and double the time.
  const options = ['--no-default-features', '--bin=wasm-bindgen', '--bin=wasm-bindgen-test-runner'];
  await installFromCrates(prefix, 'wasm-bindgen-cli', version, options);
}

export async function setUpWasmPack() {
  const prefix = join(cache, `wasm-pack-${WASM_PACK}`);
  putOnPath(join(prefix, 'bin'));
  if (findProgram('wasm-pack') || installFromConda(prefix, [`wasm-pack=${WASM_PACK}`])) return;
  await installFromCrates(prefix, 'wasm-pack', WASM_PACK);
}
