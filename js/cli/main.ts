#!/usr/bin/env node
// The `streamgauge` command.
import { Command, CommanderError } from 'commander';
import { createRequire } from 'node:module';
import { addAnalyze } from './analyze.js';
import { addAudit } from './audit/command.js';
import { addBenchmark } from './benchmark.js';
import { addCollect } from './collect/command.js';
import { addCompare } from './compare.js';
import { addDemo } from './demo/command.js';
import { EXIT, messageOf } from './exit.js';
import { printError } from './output/terminal.js';
import { addServe } from './serve/command.js';
import { addSummarize } from './summarize.js';

const { version } = createRequire(import.meta.url)('streamgauge/package.json') as { version: string };

const program = new Command('streamgauge')
  .description('Measures how fast a chat page or a model endpoint streams its answers.')
  .version(version)
  .exitOverride()
  // An unknown option is quoted in its error, and its value may be a key.
  .configureOutput({
    outputError: (text, write) => write(text.replace(/(unknown option '[^=]*)=.*'/, "$1'")),
  })
  .showHelpAfterError('Add --help for the options and examples.')
  .addHelpText(
    'after',
    `
Examples:
  streamgauge audit http://localhost:3000
  streamgauge serve --port 8400 --ttft 400 --rate 50
  streamgauge audit --help`,
  );
for (const add of [
  addAudit,
  addServe,
  addBenchmark,
  addAnalyze,
  addSummarize,
  addCompare,
  addCollect,
  addDemo,
])
  add(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const wasPrinted = error instanceof CommanderError;
  if (!wasPrinted) printError(messageOf(error));
  process.exitCode = wasPrinted && error.exitCode === 0 ? EXIT.passed : EXIT.notMeasured;
}
// A user's setup script may have left a timer or a socket open.
process.stderr.write('', () => process.stdout.write('', () => process.exit()));
