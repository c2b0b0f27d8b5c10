// The package from a git URL, where there is no `dist/` until npm has built one.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { dist, root } from '../../scripts/paths.js';
import { run, startServer, temporaryFolder } from '../support/programs.js';
import { assertMeasuredOnServer, install, startModel, visitApp } from './support.js';

// A repository of the files as they stand, so that changes are tested before they are committed.
const repository = temporaryFolder();
const git = ['git', `--git-dir=${repository}`, `--work-tree=${root}`];
const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
await run(repository, ['git', 'init', '--bare']);
await run(root, [...git, 'add', '--all']);
await run(root, [...git, ...author, 'commit', '--no-verify', '--message', 'Snapshot']);

/**
 * Settings with which git dates a clone's files long ago. They are the files that `dist/` was just built from, so
 * Cargo need not compile them again. It still does if the clone lacks one.
 */
function backdatingClones() {
  const hooks = temporaryFolder();
  const hook = '#!/bin/sh\ngit ls-files -z | xargs -0 touch -t 200001010000\n';
  writeFileSync(join(hooks, 'post-checkout'), hook, { mode: 0o755 });
  return { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.hooksPath', GIT_CONFIG_VALUE_0: hooks };
}

test('npm install from a git URL builds the whole package, which measures under Vite and in Node', async (t) => {
  const env = {
    CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(root, 'target'),
    ...backdatingClones(),
  };
  const app = await install(['vite'], `git+${pathToFileURL(repository)}`, env);
  const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();
  assert.deepEqual(filesIn(join(app, 'node_modules', 'streamgauge', 'dist')), filesIn(dist));
  const { stdout } = await run(app, ['npm', 'exec', '--no', '--', 'streamgauge', 'audit', '--help']);
  assert.match(stdout, /^Usage: streamgauge audit/);

  const vite = ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0'];
  await visitApp(t, await startServer(t, app, vite));
  const { measureOnServer } = await import(pathToFileURL(join(app, 'server.js')));
  assertMeasuredOnServer(await measureOnServer(await startModel(t)));
});

test('npm ci in a clone builds nothing', async () => {
  const clone = temporaryFolder();
  await run(clone, ['git', 'clone', repository, '.']);
  // With no packages a build would install them, and so start npm inside npm.
  const { stdout } = await run(clone, ['npm', 'ci', '--omit=dev', '--no-audit', '--foreground-scripts']);
  assert.match(stdout, /scripts\/prepare\.js/);
  const made = ['build', 'dist', 'node_modules/esbuild'].filter((name) => existsSync(join(clone, name)));
  assert.deepEqual(made, []);
});
