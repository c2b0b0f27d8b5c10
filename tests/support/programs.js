// Runs other programs as a user's own shell would.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';

// What `npm run` and the test runner say about this package would mislead a program that works on another.
const isInherited = ([name]) => !/^(npm_(package|lifecycle)_|npm_config_local_prefix|NODE_TEST_)/.test(name);
const environment = (added) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(isInherited)),
  NEXT_TELEMETRY_DISABLED: '1',
  ...added,
});

/** A folder outside the checkout, which goes when the process ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'streamgauge-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Resolves with `stdout` and `stderr`. A failure has those and `code`, and shows both in its message. */
export function run(cwd, [command, ...args], env) {
  const shell = process.platform === 'win32' && command === 'npm';
  const options = { cwd, shell, env: environment(env), maxBuffer: Infinity };
  return promisify(execFile)(command, args, options).catch((error) => {
    error.message += error.stdout ?? '';
    throw error;
  });
}

/** Starts a Node server for the length of a test, and resolves with the first loopback origin that it prints. */
export function startServer(t, cwd, args) {
  const child = spawn(process.execPath, args, { cwd, env: environment(), stdio: 'pipe' });
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  let printed = '';
  return new Promise((resolve, reject) => {
    const read = (bytes) => {
      printed += bytes;
      const origin = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(stripVTControlCharacters(printed))?.[1];
      if (origin) resolve(origin);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`${args.join(' ')} ended:\n${printed}`)), reject);
  });
}
