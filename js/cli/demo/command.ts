import type { Command } from 'commander';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { interruption } from '../exit.js';
import { listen, readPort } from '../listen.js';
import { printProgress } from '../output/terminal.js';
import { packagedFolders, serveSite } from './site.js';

const USUAL_PORT = 4173;

async function run({ port }: { port?: number }): Promise<void> {
  const folders = packagedFolders();
  const server = createServer((request, response) => void serveSite(folders, request, response));
  const url = await listen(server, port ?? USUAL_PORT).catch((error: unknown) => {
    if (port !== undefined) throw error;
    return listen(server, 0);
  });
  const stopped = once(interruption(), 'abort');
  console.log(url);
  printProgress('Open that address to see the demo. Ctrl-C stops.');
  await stopped;
  server.close().closeAllConnections();
}

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('Serve the demo page on loopback, and print its URL.')
    .option('--port <n>', `the port (default: ${USUAL_PORT}, or any free one if that is in use)`, readPort)
    .addHelpText('after', '\nExamples:\n  streamgauge demo\n  streamgauge demo --port 8080')
    .action(run);
}
