// node tests/protocols/record.js FOLDER [SERVER…]
// Has each protocol's own server library stream the scripted model, and saves what came.
// tests/metering/protocols.rs holds the recordings to the script.
import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cache } from '../../scripts/paths.js';
import { run } from '../../scripts/shell.js';
import { freePort } from '../support/server.js';
import { a2a, adk, agUi, langGraphEvents, langGraphMode } from './clients.js';

const LANGGRAPH = [
  'langgraph-cli[inmem]==0.4.40',
  'langgraph-api==0.16.7',
  'langgraph==1.3.6',
  'langchain==1.7.1',
  'ag-ui-langgraph[fastapi]==0.0.47',
  'ag-ui-protocol==1.0.0',
];
const ADK = ['google-adk==2.17.1', 'a2a-sdk[http-server]==1.4.1'];
const ALL = ['tool', 'failure', 'stop', 'parallel'];

const SERVERS = {
  langgraph: {
    program: () => join(install('langgraph', LANGGRAPH), 'langgraph'),
    options: 'dev --no-browser --no-reload --allow-blocking --host 127.0.0.1 --port {port}',
    clients: {
      'langgraph-events': [langGraphEvents, ALL],
      'langgraph-tuples': [langGraphMode('messages-tuple'), ALL],
      'langgraph-messages': [langGraphMode('messages'), ALL],
    },
  },
  'ag-ui': {
    program: () => join(install('langgraph', LANGGRAPH), 'uvicorn'),
    options: 'with_ag_ui:app --host 127.0.0.1 --port {port}',
    clients: { 'ag-ui': [agUi, ALL] },
  },
  adk: {
    program: () => join(install('adk', ADK), 'uvicorn'),
    options: 'with_adk:app --host 127.0.0.1 --port {port}',
    clients: {
      'google-adk': [adk, ALL],
      'a2a-artifacts': [a2a('1.0', 'artifacts'), [...ALL, 'get', 'cancel']],
      'a2a-status': [a2a('0.3', 'status'), [...ALL, 'get', 'cancel']],
    },
  },
};

/** The two sets of packages need different versions of their dependencies. */
function install(name, packages) {
  const venv = join(cache, 'protocols', name);
  if (!existsSync(venv)) run('python3', ['-m', 'venv', venv]);
  run(join(venv, 'bin', 'pip'), ['install', '--quiet', '--disable-pip-version-check', ...packages]);
  return join(venv, 'bin');
}

async function withServer({ program, options }, use) {
  // The servers write their state into the folder that they run in.
  const home = mkdtempSync(join(tmpdir(), 'streamgauge-protocols-'));
  cpSync(import.meta.dirname, home, { recursive: true });
  const [port, logFile] = [await freePort(), join(home, 'output.log')];
  const log = openSync(logFile, 'w');
  const child = spawn(program(), options.replace('{port}', port).split(' '), {
    cwd: join(home, 'servers'),
    env: {
      ...process.env,
      LANGGRAPH_CLI_NO_ANALYTICS: '1',
      LANGGRAPH_NO_VERSION_CHECK: 'true',
      LANGSMITH_TRACING: 'false',
      OTEL_SDK_DISABLED: 'true',
    },
    stdio: ['ignore', log, log],
  });
  try {
    const origin = `http://127.0.0.1:${port}`;
    while (!(await fetch(origin).catch(() => null))) {
      if (child.exitCode !== null) throw new Error(`The server did not start. Its output is in ${logFile}`);
      await sleep(250);
    }
    await use(origin);
  } finally {
    child.kill('SIGKILL');
  }
  rmSync(home, { recursive: true });
}

const [folder, ...chosen] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const name of chosen.length > 0 ? chosen : Object.keys(SERVERS)) {
  await withServer(SERVERS[name], async (origin) => {
    for (const [protocol, [ask, scenarios]] of Object.entries(SERVERS[name].clients)) {
      // A server's first answer waits for its imports, which would distort the times.
      await ask(origin, 'tool');
      for (const scenario of scenarios) {
        writeFileSync(
          join(folder, `${protocol}.${scenario}.json`),
          `${JSON.stringify(await ask(origin, scenario))}\n`,
        );
      }
      console.log(`Recorded ${protocol}: ${scenarios.join(', ')}`);
    }
  });
}
