// Starts the app that is to be audited, and ends it with all that it has started.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../exit.js';
import { showStatus } from '../output/terminal.js';

const LONGEST_START_S = 180;
const LONGEST_STOP_MS = 5000;
const KEPT_CHARACTERS = 2000;

export interface Start {
  command: string;
  /** It answers once the app is ready. By default it is the first page. */
  url?: URL;
  cwd: string;
  env: Record<string, string>;
}

const statusAt = (url: URL, signal: AbortSignal): Promise<number | undefined> =>
  fetch(url, { redirect: 'manual', signal }).then(
    ({ status, body }) => (body?.cancel().catch(String), status),
    () => undefined,
  );

async function stop({ pid }: ChildProcess, closed: Promise<unknown>): Promise<void> {
  if (pid === undefined) return;
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', `${pid}`, '/t', '/f']);
  try {
    process.kill(-pid, 'SIGTERM');
    await Promise.race([closed, sleep(LONGEST_STOP_MS)]);
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has ended.
  }
}

/** Resolves once `url` answers, or `interrupted` aborts. It adds the function that ends the app to `stops`. */
export async function startApp(
  { command, url, cwd, env }: Required<Start>,
  interrupted: AbortSignal,
  stops: (() => Promise<unknown>)[],
): Promise<void> {
  const signal = AbortSignal.any([interrupted, AbortSignal.timeout(LONGEST_START_S * 1000)]);
  // An old build that is still running would be measured in place of this one.
  if (await statusAt(url, signal))
    throw new Error(`${url.origin} answers before "${command}" was run. Stop what is running there.`);
  if (interrupted.aborted) return;
  showStatus(`Starting ${command}`);
  const detached = process.platform !== 'win32';
  const child = spawn(command, { shell: true, detached, cwd, env: { ...process.env, ...env } });
  let printed = '';
  let failure: string | undefined;
  for (const output of [child.stdout, child.stderr])
    output.on('data', (bytes) => (printed = `${printed}${bytes}`.slice(-KEPT_CHARACTERS)));
  // A command such as `docker compose up -d` ends well, and leaves the app running.
  const closed = once(child, 'close').then(
    ([status]) => (failure = status === 0 ? undefined : `it ended with status ${status}`),
    (error: unknown) => (failure = `it could not be run in ${cwd} (${messageOf(error)})`),
  );
  stops.push(() => stop(child, closed));

  while (((await statusAt(url, signal)) ?? 500) >= 500 && !interrupted.aborted) {
    if (signal.aborted) failure ??= `${url.origin} was not ready after ${LONGEST_START_S} s`;
    if (failure) throw new Error(`"${command}" did not start the app: ${failure}.\n${printed}`.trim());
    await sleep(200);
  }
}
