// Finds the programs that the tests drive, and installs them where the system's packages allow it.
import { existsSync } from 'node:fs';
import { attempt, fail, findProgram } from './shell.js';

const PROGRAMS = {
  chromium: {
    setting: 'CHROMIUM_PATH',
    names: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
    elsewhere: '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    packages: ['chromium'],
  },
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

/** The path of `chromium`, `firefox`, `webkit` or `nginx`, or undefined. */
export function locate(program) {
  const { setting, names, elsewhere } = PROGRAMS[program];
  return (
    process.env[setting] ||
    findProgram(...names) ||
    (elsewhere && existsSync(elsewhere) ? elsewhere : undefined)
  );
}

function aptGet(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  if (process.getuid?.() !== 0) command.unshift('sudo', ...(process.stdin.isTTY ? [] : ['-n']));
  return attempt(command[0], command.slice(1), { stdio: ['inherit', 'ignore', 'inherit'] });
}

/** Installs the missing programs with apt where there is one, and returns a hint for each still missing. */
export function installTestPrograms(programs = Object.keys(PROGRAMS)) {
  const missing = () => programs.filter((program) => !locate(program));
  if (missing().length > 0 && findProgram('apt-get')) {
    console.log(`Installing for the tests: ${missing().join(', ')}`);
    aptGet('update');
    for (const program of missing()) aptGet('install', '-y', ...PROGRAMS[program].packages);
  }
  return missing().map((program) => ({ program, hint: `install it or set ${PROGRAMS[program].setting}` }));
}

/** Stops everything if Chromium is missing and cannot be installed. `users` are named in the message. */
export function requireChromium(users = 'the tests') {
  for (const { program, hint } of installTestPrograms(['chromium']))
    fail(`${users} need ${program}: ${hint}.`);
}
