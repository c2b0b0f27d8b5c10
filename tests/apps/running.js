// Installs an app into the user's cache, and starts it on loopback.
import { spawn } from 'node:child_process';
import { cpSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cache, dist } from '../../scripts/paths.js';
import { run } from '../../scripts/shell.js';
import { freePort } from '../support/server.js';
import { followRecipe } from './recipe.js';

const INSTALLS = join(cache, 'apps');

/** uv can leave a dependency out, which pip cannot. It does nothing where all is installed already. */
function installPython({ name, packages, leftOut = [] }) {
  const [tools, venv] = [join(INSTALLS, 'uv'), join(INSTALLS, `${name}-venv`)];
  const uv = join(tools, 'bin', 'uv');
  if (!existsSync(uv)) {
    run('python3', ['-m', 'venv', tools]);
    run(join(tools, 'bin', 'pip'), ['install', '--quiet', 'uv']);
  }
  run(uv, ['venv', '--quiet', '--allow-existing', '--python=python3', venv]);
  const excludes = join(venv, 'left-out.txt');
  writeFileSync(excludes, leftOut.join('\n'));
  run(uv, ['pip', 'install', '--quiet', `--python=${venv}`, `--excludes=${excludes}`, ...packages]);
  return join(venv, 'bin');
}

/** Each start has a new folder for its home, so that no conversation is left from the last. */
export async function startApp(app, model) {
  const home = join(INSTALLS, app.name);
  rmSync(home, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, app.folder), home, { recursive: true });
  if (!app.packages) {
    run('npm', ['ci', '--silent', '--ignore-scripts'], { cwd: home });
    cpSync(dist, join(home, 'streamgauge'), { recursive: true });
  }
  const command = (app.hasRecipe && followRecipe(app, home)) || app.command;
  const programs = app.packages ? [installPython(app)] : [];

  const port = await freePort();
  const fill = (text) => text.replace('{port}', port).replace('{model}', model);
  const env = {
    ...process.env,
    PATH: [...programs, process.env.PATH].join(delimiter),
    HOME: home,
    PORT: port,
    OPENAI_BASE_URL: `${model}/v1`,
    OPENAI_API_KEY: 'none',
    DO_NOT_TRACK: '1',
    ...Object.fromEntries(Object.entries(app.env ?? {}).map(([name, value]) => [name, fill(value)])),
  };
  const logFile = join(home, 'output.log');
  const log = openSync(logFile, 'w');
  const [program, ...args] = [...command.split(' '), ...(app.options ?? [])].map(fill);
  const child = spawn(program, args, { cwd: home, env, stdio: ['ignore', log, log] });

  const url = `http://127.0.0.1:${port}${app.path ?? '/'}`;
  while (!(await fetch(url).catch(() => null))?.ok) {
    if (child.exitCode !== null) throw new Error(`${app.name} did not start. Its output is in ${logFile}`);
    await sleep(250);
  }
  return { url, home, close: () => child.kill('SIGKILL') };
}
