import type { Command } from 'commander';
import { createSummarizer } from 'streamgauge/export';
import { readReportFiles } from './files.js';
import { comparisonBlocks } from './output/statistics.js';
import { print, printJson } from './output/terminal.js';

interface CompareFlags {
  includeSimulated?: boolean;
  json?: boolean;
}

async function run(before: string, after: string, { json, ...options }: CompareFlags): Promise<void> {
  const summarizer = await createSummarizer(options);
  await readReportFiles([before], (report) => summarizer.add(report, 'before'));
  await readReportFiles([after], (report) => summarizer.add(report, 'after'));
  const comparison = summarizer.compare({ where: { file: 'before' } }, { where: { file: 'after' } });
  if (json) printJson(comparison);
  else print(comparisonBlocks(comparison));
}

export function addCompare(program: Command): void {
  program
    .command('compare')
    .description('Print how the medians changed between two files of reports, and which cause grew.')
    .argument('<before>', 'the earlier reports, or - for standard input')
    .argument('<after>', 'the later reports, or - for standard input')
    .option('--include-simulated', 'count simulated reports even among real ones')
    .option('--json', 'print JSON instead of a table')
    .addHelpText(
      'after',
      `
The verdict does not change the exit status. To fail a build, use audit --baseline.

Example:
  streamgauge compare last-week.jsonl this-week.jsonl`,
    )
    .action(run);
}
