// Installs whatever the build needs and is missing, and puts it on this process's PATH.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, root } from './paths.js';
import { attempt, fail, findProgram, output, putOnPath, run } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';

function installPackages() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = (name) => existsSync(join(root, 'node_modules', name));
  if (!Object.keys(devDependencies).every(installed)) {
    run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);
  }
}

function hasWasmTarget() {
  const folder = output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return folder !== null && existsSync(folder);
}

function installRust() {
  if (hasWasmTarget()) return;
  const prefix = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, 'bin', 'cargo'))) {
    if (output('rustup', ['target', 'add', WASM_TARGET]) !== null && hasWasmTarget()) return;
    const conda = findProgram('micromamba', 'mamba', 'conda');
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    if (!conda || !attempt(conda, ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', ...packages])) {
      fail(
        `building needs Rust with the ${WASM_TARGET} target. Install rustup or micromamba, and run this again.`,
      );
    }
  }
  putOnPath(join(prefix, 'bin'));
}

function installWasmBindgen() {
  const [, version] = readFileSync(join(root, 'Cargo.toml'), 'utf8').match(/^wasm-bindgen = .*?"=([\d.]+)"/m);
  const prefix = join(cache, `wasm-bindgen-${version}`);
  putOnPath(join(prefix, 'bin'));
  if (output('wasm-bindgen', ['--version']) === `wasm-bindgen ${version}`) return;
  console.log('Installing the wasm-bindgen CLI. This takes a few minutes, once.');
  run('cargo', ['install', '-q', 'wasm-bindgen-cli', '--version', version, '--debug', '--root', prefix]);
}

export function setUpToolchain() {
  installPackages();
  putOnPath(join(root, 'node_modules', '.bin'));
  installRust();
  installWasmBindgen();
}
