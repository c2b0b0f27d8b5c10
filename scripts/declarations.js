// Writes `dist/types`: the declarations that the package's exports reach, and no others.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { dist, root } from './paths.js';
import { fail, run } from './shell.js';

const published = join(dist, 'types');
const emitted = join(root, 'build', 'types');

export function writeDeclarations() {
  rmSync(emitted, { recursive: true, force: true });
  run('node', ['node_modules/typescript/bin/tsc', '-p', 'js', '--outDir', emitted]);

  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? resolve(root, types) : [])));
  for (const file of reached) {
    const name = relative(published, file);
    const text = readFileSync(join(emitted, name), 'utf8');
    for (const { fileName: specifier } of ts.preProcessFile(text).importedFiles) {
      const imported = resolve(dirname(file), specifier.replace(/\.js$/, '.d.ts'));
      if (!specifier.startsWith('.') || !imported.startsWith(published)) {
        fail(`the public types in ${name} refer to ${specifier}, which is not in the package.`);
      }
      reached.add(imported);
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}
