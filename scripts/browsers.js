// Finds the programs that the tests drive, and installs them where the system's packages allow it.
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { attempt, fail, findProgram } from './shell.js';
import { attemptStep } from './step.js';

const PROGRAMS = {
  chromium: {
    setting: 'CHROMIUM_PATH',
    names: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
    elsewhere: '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    packages: ['chromium', 'fonts-liberation'],
  },
  chromedriver: { setting: 'CHROMEDRIVER', names: ['chromedriver'], packages: ['chromium-driver'] },
  firefox: {
    setting: 'FIREFOX_PATH',
    names: ['firefox-esr', 'firefox'],
    elsewhere: '/Applications/Firefox.app/Contents/MacOS/firefox',
    packages: ['firefox-esr'],
  },
  webkit: {
    setting: 'WEBKIT_DRIVER_PATH',
    names: ['WebKitWebDriver'],
    packages: ['webkit2gtk-driver', 'xvfb', 'xauth'],
  },
  nginx: { setting: 'NGINX_PATH', names: ['nginx'], packages: ['nginx-light'] },
};

/** The path of one of `PROGRAMS`, or undefined. */
export function locate(program) {
  const { setting, names, elsewhere } = PROGRAMS[program];
  return (
    process.env[setting] ||
    findProgram(...names) ||
    (elsewhere && existsSync(elsewhere) ? elsewhere : undefined)
  );
}

const packagesOf = (programs) => programs.flatMap((program) => PROGRAMS[program].packages);

async function userAgrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface(process.stdin, process.stdout);
  const answer = await terminal.question(`${question} [y/N] `);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function installWithApt(programs) {
  const isRoot = process.getuid() === 0;
  const shown = `apt-get install ${packagesOf(programs).join(' ')}`;
  if (isRoot) console.log(`The tests need more programs, so this now runs: ${shown}`);
  else if (!(await userAgrees(`The tests need more programs. Run "sudo ${shown}"?`))) return;

  const aptGet = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    // sudo needs the terminal, which a step does not have.
    if (!isRoot) return attempt('sudo', command);
    return attemptStep(`apt-get ${args.join(' ')}`, command, { quiet: true });
  };
  await aptGet('update');
  // The browsers recommend printing, speech and video, which are most of the download.
  const install = (programs) => aptGet('install', '-y', '--no-install-recommends', ...packagesOf(programs));
  if (await install(programs)) return;
  // Not every system has them all.
  for (const program of programs) await install([program]);
}

/** Installs the missing programs with apt where there is one, and returns a hint for each still missing. */
export async function installTestPrograms(programs = Object.keys(PROGRAMS)) {
  const missing = () => programs.filter((program) => !locate(program));
  const hasApt = findProgram('apt-get');
  if (missing().length > 0 && hasApt) await installWithApt(missing());
  return missing().map((program) => {
    const how = hasApt ? `run "sudo apt-get install ${packagesOf([program]).join(' ')}"` : 'install it';
    return { program, hint: `${how} or set ${PROGRAMS[program].setting}` };
  });
}

/** Stops everything if one of these programs is missing and cannot be installed. */
export async function requirePrograms(...programs) {
  for (const { program, hint } of await installTestPrograms(programs))
    fail(`this needs ${program}: ${hint}.`);
}
