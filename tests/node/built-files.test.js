import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { dist, root } from '../../scripts/paths.js';

test("no built file names the builder's folders", () => {
  const folders = [join(root, 'src'), join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry')];
  const names = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name));
  const naming = names.filter((name) =>
    folders.some((folder) => readFileSync(join(dist, name)).includes(folder)),
  );
  assert.ok(names.includes('engine.wasm'));
  assert.deepEqual(naming, []);
});
