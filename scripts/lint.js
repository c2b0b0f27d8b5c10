// Needs a build first: the type checks read the declarations in `build/` and `dist/`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';
import { run } from './shell.js';
import { setUpToolchain } from './toolchain.js';

setUpToolchain();
run('cargo', ['fmt', '--all', '--check']);
run('cargo', ['clippy', '-q', '--workspace', '--all-targets', '--all-features', '--', '-D', 'warnings']);
run('node', ['node_modules/prettier/bin/prettier.cjs', '--check', '--log-level=warn', '.']);
run('node', ['node_modules/eslint/bin/eslint.js', '--max-warnings', '0', '.']);
for (const project of ['js', 'www', 'examples'].filter((name) =>
  existsSync(join(root, name, 'tsconfig.json')),
)) {
  run('node', [
    'node_modules/typescript/bin/tsc',
    '-p',
    project,
    '--noEmit',
    '--emitDeclarationOnly',
    'false',
  ]);
}
