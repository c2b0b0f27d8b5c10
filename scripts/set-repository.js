// Writes the repository's address into both manifests. The registries resolve the README's links against it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { fail, run } from './shell.js';

const address = /^(https:\/\/[\w.-]+(?:\/[\w.-]+?)+)(?:\.git)?\/?$/.exec(process.argv[2] ?? '')?.[1];
if (!address) fail('give the address of the repository: npm run set-repository -- https://HOST/OWNER/NAME');

// npm works out `homepage` and `bugs` from this as it publishes.
run('npm', ['pkg', 'set', 'repository.type=git', `repository.url=git+${address}.git`]);

const manifest = join(root, 'Cargo.toml');
const withoutAddress = readFileSync(manifest, 'utf8').replace(/^repository = .*\r?\n/m, '');
writeFileSync(manifest, withoutAddress.replace(/^documentation = /m, `repository = "${address}"\n$&`));
console.log(`package.json and Cargo.toml now name ${address}.`);
