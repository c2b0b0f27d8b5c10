import type { Command } from 'commander';
import { type Report, type SavedReport, analyze } from 'streamgauge';
import { identifyFile } from 'streamgauge/export';
import { DELIVERIES, describeOutcome } from 'streamgauge/views';
import { FIGURES, valueAt } from '../gate.js';
import { readInput } from './files.js';
import { findingBlocks, missingRateBlocks, phaseBlocks } from './output/diagnosis.js';
import { print, printJson, printProgress } from './output/terminal.js';
import { replay } from './replay.js';

async function reportsIn(bytes: Uint8Array<ArrayBuffer>): Promise<SavedReport[]> {
  const file = await identifyFile(new Blob([bytes]));
  if (file.kind === 'recording') return [await analyze(file.recording)];
  if (file.kind === 'report') return [file.report];
  if (file.kind === 'observations') return replay(file.calls);
  throw new Error('it is not a recording, observations or one report. For many reports, use summarize.');
}

async function run(path: string, { json }: { json?: boolean }): Promise<void> {
  const reports = await readInput(path, reportsIn);
  if (reports.length === 0) printProgress('These observations give no report.');
  for (const report of reports) (json ? printJson : printReport)(report);
}

function printReport(report: SavedReport): void {
  const rows = FIGURES.flatMap(({ path, label, format }) => {
    const value = valueAt(report, path);
    return value == null ? [] : [[label, format(value)]];
  });
  const facts = [
    ['Format', report.request.format],
    ['Outcome', describeOutcome(report as Report) ?? 'complete'],
    ['Delivery', DELIVERIES[report.diagnosis.delivery].label],
  ];
  print([
    { kind: 'table', head: ['Figure', 'Value'], rows: [...facts, ...rows] },
    ...missingRateBlocks([report as Report]),
    ...phaseBlocks('Where the time went', report),
    ...findingBlocks([report]),
  ]);
}

export function addAnalyze(program: Command): void {
  program
    .command('analyze')
    .description('Make the report of a recorded response, or replay a turn that data-debug saved.')
    .argument('[file]', 'a recording, saved observations, a saved report, or - for standard input', '-')
    .option('--json', 'print the report as JSON instead of a table')
    .addHelpText(
      'after',
      `
A recording is JSON, with times in milliseconds from the request:
  { "status": 200, "contentType": "text/event-stream", "headersAtMs": 40, "endAtMs": 900,
    "chunks": [[400, "<the bytes of one read, in base64>"]] }

Examples:
  streamgauge analyze recording.json
  streamgauge analyze --json < recording.json > report.json`,
    )
    .action(run);
}
