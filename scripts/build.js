// Writes `dist/`. With --no-types it leaves out the type declarations, which only the package needs.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dist } from './paths.js';
import { cutSamples } from './samples.js';
import { run } from './shell.js';
import { printSizes } from './sizes.js';
import { setUpToolchain } from './toolchain.js';
import { buildWasm } from './wasm.js';

setUpToolchain();
const wasmFiles = buildWasm();
await cutSamples();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const file of wasmFiles) copyFileSync(file, join(dist, basename(file)));

// Imported late because a fresh clone has no packages until the toolchain is set up.
const { bundleLibrary } = await import('./bundle.js');
await bundleLibrary();
if (!process.argv.includes('--no-types')) run('node', ['node_modules/typescript/bin/tsc', '-p', 'js']);
printSizes();
