// Writes `dist/`, and the demo page in `build/site/`. With --no-types it leaves out the type declarations, which only the package needs.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeNotices } from './notices.js';
import { dist } from './paths.js';
import { cutSamples } from './samples.js';
import { printSizes } from './sizes.js';
import { setUpToolchain } from './toolchain.js';
import { buildWasm } from './wasm.js';

setUpToolchain();
const wasmFiles = await buildWasm();
await cutSamples();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const file of wasmFiles) copyFileSync(file, join(dist, basename(file)));

// Imported late because a fresh clone has no packages until the toolchain is set up.
const { bundleLibrary } = await import('./bundle.js');
writeNotices(await bundleLibrary());
await (await import('./bundle-cli.js')).bundleCli();
await (await import('./site.js')).buildSite();
if (!process.argv.includes('--no-types')) (await import('./declarations.js')).writeDeclarations();
printSizes();
