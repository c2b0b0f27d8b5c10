import type { Command } from 'commander';
import { createSummarizer } from 'streamgauge/export';
import { readReportFiles } from './files.js';
import { groupBlocks, summaryBlocks } from './output/statistics.js';
import { print, printJson } from './output/terminal.js';

interface SummarizeFlags {
  by?: string;
  includeSimulated?: boolean;
  json?: boolean;
}

async function run(paths: string[], { by, includeSimulated, json }: SummarizeFlags): Promise<void> {
  const summarizer = await createSummarizer({ includeSimulated });
  // A wrong grouping is refused before a long read.
  summarizer.summarize({ by });
  await readReportFiles(paths.length > 0 ? paths : ['-'], summarizer.add);
  const summary = summarizer.summarize({ by });
  if (json) printJson(summary);
  else print([...summaryBlocks(summary), ...groupBlocks(summary, by)]);
}

export function addSummarize(program: Command): void {
  program
    .command('summarize')
    .description('Print the medians and tails of saved reports, and where their time went.')
    .argument(
      '[files...]',
      'reports as JSON or JSON Lines, gzipped or not, or a saved audit or benchmark (default: standard input)',
    )
    .option('--by <grouping>', 'also summarize each group, such as model, device, day or labels.plan')
    .option('--include-simulated', 'count simulated reports even among real ones')
    .option('--json', 'print JSON instead of tables')
    .addHelpText(
      'after',
      `
Examples:
  streamgauge summarize beacons.jsonl --by model
  cat monday.jsonl tuesday.jsonl | streamgauge summarize --json`,
    )
    .action(run);
}
