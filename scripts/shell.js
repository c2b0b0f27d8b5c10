import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from './paths.js';

// npm and its shims are batch files on Windows, which only a shell starts.
const needsShell = (command) => process.platform === 'win32' && /^np[mx]$/.test(command);

function spawn(command, args, options) {
  return spawnSync(command, args, { cwd: root, shell: needsShell(command), encoding: 'utf8', ...options });
}

export function fail(message) {
  console.error(`streamgauge: ${message}`);
  process.exit(1);
}

/** Runs a command in view, and says whether it worked. */
export function attempt(command, args, options) {
  return spawn(command, args, { stdio: 'inherit', ...options }).status === 0;
}

/** Runs a command in view, and stops everything if it fails. */
export function run(command, args, options) {
  if (!attempt(command, args, options)) fail(`this failed: ${command} ${args.join(' ')}`);
}

/** What a command prints, or null if it is missing or fails. */
export function output(command, args, options) {
  const { status, stdout } = spawn(command, args, options);
  return status === 0 ? stdout.trim() : null;
}

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const endings = process.platform === 'win32' ? ['.exe'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))))
    .find(existsSync);
}

export function putOnPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
