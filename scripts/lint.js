// Lints `rust`, `typescript`, or both if neither is named.
// Needs a build first: the type checks read the declarations in `build/` and `dist/`.
import { step } from './step.js';
import { setUpToolchain } from './toolchain.js';

async function lintRust() {
  await step('rustfmt', ['cargo', 'fmt', '--all', '--check']);
  const everything = ['--workspace', '--all-targets', '--all-features'];
  await step('Clippy', ['cargo', 'clippy', '-q', ...everything, '--', '-D', 'warnings']);
}

async function lintTypeScript() {
  const prettier = ['node', 'node_modules/prettier/bin/prettier.cjs'];
  await step('Prettier', [...prettier, '--check', '--log-level=warn', '.']);
  await step('ESLint', ['node', 'node_modules/eslint/bin/eslint.js', '--max-warnings', '0', '.']);
  // The build has checked `js/`.
  for (const project of ['js/cli', 'www', 'examples']) {
    await step(`Type-checking ${project}/`, ['node', 'node_modules/typescript/bin/tsc', '-p', project]);
  }
}

setUpToolchain();
const only = process.argv[2];
await Promise.all([only !== 'typescript' && lintRust(), only !== 'rust' && lintTypeScript()]);
