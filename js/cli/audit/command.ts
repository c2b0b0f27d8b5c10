import { type Command, InvalidArgumentError, Option } from 'commander';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Browser } from 'playwright-core';
import { type Budget, readBudget } from '../../gate.js';
import { numberIn, repeated } from '../arguments.js';
import { EXIT, interruption, messageOf } from '../exit.js';
import { prepareOutput } from '../files.js';
import { toHtml } from '../output/html.js';
import { toMarkdown } from '../output/markdown.js';
import { print, printProgress, toJson } from '../output/terminal.js';
import { readBaseline } from './baseline.js';
import { launchBrowser } from './browser.js';
import { DEFAULT_CONFIG, applyConfig } from './config.js';
import { describeAudit, withoutPaths } from './describe.js';
import { type AuditResult, judge } from './gate.js';
import { type Plan, type PlanFlags, pageIn, plansOf } from './plan.js';
import { measureRuns, saveProfile } from './runs.js';
import { NETWORKS } from './slowdown.js';
import { startApp } from './start.js';

/** With seven, one disturbed run on either side cannot hide a change. */
const RUNS = 7;
const FORMS = ['json', 'markdown', 'html'] as const;

type Form = (typeof FORMS)[number];

interface AuditFlags extends PlanFlags, Partial<Record<Form, string>> {
  config?: string;
  browser?: string;
  headed?: boolean;
  baseline?: string;
  showPaths?: boolean;
  devtools?: string;
}

function readText(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It is empty.');
  return text.trim().replaceAll('\r\n', '\n');
}

function readLimit(text: string): Budget {
  try {
    return readBudget(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error).replace(/\.?$/, '.'));
  }
}

async function prepareOutputs(flags: AuditFlags): Promise<void> {
  const paths = [...FORMS, 'devtools' as const].flatMap((form) => flags[form] ?? []);
  if (new Set(paths).size < paths.length || flags.devtools === '-')
    throw new Error('give --json, --markdown, --html and --devtools a file each.');
  for (const path of paths) if (path !== '-') await prepareOutput(path);
}

async function write(result: AuditResult, flags: AuditFlags, browser: Browser): Promise<void> {
  if (FORMS.every((form) => flags[form] !== '-')) {
    printProgress('');
    print(describeAudit(result, 'end'));
  }
  const blocks = describeAudit(result, 'start');
  const render = {
    json: () => toJson(result),
    markdown: () => toMarkdown(flags.showPaths ? blocks : withoutPaths(blocks)),
    html: () => toHtml(blocks, browser),
  };
  for (const form of FORMS) {
    const path = flags[form];
    if (path === '-') process.stdout.write(await render[form]());
    else if (path) await writeFile(path, await render[form]());
  }
}

async function run(urls: string[], flags: AuditFlags, command: Command): Promise<void> {
  const configPath =
    flags.config ?? (urls.length === 0 && existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  const config = configPath === undefined ? undefined : await applyConfig(configPath, command);
  flags = command.opts<AuditFlags>();
  const plans = await plansOf(urls.length > 0 ? urls.map(pageIn) : (config?.pages ?? []), flags);
  const names = plans.map(({ name }) => name);
  const isFile = flags.baseline !== undefined && !(names.length > 1 && names.includes(flags.baseline));
  const baseline = isFile ? await readBaseline(flags.baseline as string, names) : flags.baseline;
  await prepareOutputs(flags);

  const signal = interruption();
  const stops: (() => Promise<unknown>)[] = [];
  try {
    for (const start of config?.start ?? [])
      await startApp({ ...start, url: start.url ?? (plans[0] as Plan).url }, signal, stops);
    const browser = await launchBrowser(flags.browser, flags.headed);
    stops.push(() => browser.close());
    const measured = await measureRuns(browser, plans, signal);
    if (measured.stopped) process.exitCode = EXIT.interrupted;
    if (measured.reports.length === 0) return printProgress('Stopped before the first answer.');
    const result = judge(plans, measured, baseline);
    await write(result, flags, browser);
    if (flags.devtools && !signal.aborted) {
      const profiled = saveProfile(
        browser,
        plans.findLast(({ name }) => name !== baseline) as Plan,
        flags.devtools,
      );
      await Promise.race([profiled, once(signal, 'abort')]).catch((cause: unknown) =>
        printProgress(`warning: the profiled run failed: ${messageOf(cause)}`),
      );
    }
    process.exitCode = signal.aborted ? EXIT.interrupted : result.passed ? EXIT.passed : EXIT.failed;
  } finally {
    await Promise.allSettled(stops.map((stop) => stop()));
  }
}

export function addAudit(program: Command): void {
  const count = numberIn({ min: 1, max: 1000, whole: true });
  const output = (flags: string, description: string): Option => new Option(flags, description).preset('-');
  program
    .command('audit')
    .description('Chat with a page in Chrome, and measure what its user would see.')
    .argument('[url...]', 'the chat page, or several to set side by side, each as URL or NAME=URL')
    .option(
      '--config <file>',
      `pages, options and how to start the app, in JSON (with no URL: ${DEFAULT_CONFIG})`,
    )
    .optionsGroup('The conversation:')
    .option('--prompt <text>', 'what to ask; repeat it for several turns', repeated(readText))
    .option('--turns <n>', 'turns in each conversation, using the prompts again in order', count)
    .option('--runs <n>', 'conversations, each in a fresh page', count, RUNS)
    .optionsGroup('The page:')
    .option('--input <selector>', 'the text box')
    .option('--send <selector>', 'the button to click in place of Enter')
    .option('--root <selector>', 'the element in which answers appear')
    .option('--ignore <text>', 'never measure a URL that contains this; may be repeated', repeated(readText))
    .option('--storage-state <file>', 'a login that Playwright saved')
    .option('--setup <file>', 'a module whose default export gets each Playwright page once it has opened')
    .option(
      '--timeout <seconds>',
      'how long to wait while nothing happens',
      numberIn({ min: 1, max: 3600 }),
      30,
    )
    .optionsGroup('The browser:')
    .option('--phone', 'use the viewport, touch screen and user agent of a phone')
    .option('--cpu <n>', 'run the page this many times slower', numberIn({ min: 1, max: 100 }), 1)
    .addOption(
      new Option('--network <name>', 'slow the network as DevTools does').choices(Object.keys(NETWORKS)),
    )
    .addOption(new Option('--browser <path>', 'the Chrome or Chromium to use').env('CHROME_PATH'))
    .option('--headed', 'show the browser')
    .optionsGroup('The gate:')
    .option('--budget <limit>', 'a limit, as under Budgets below; may be repeated', repeated(readLimit))
    .option('--warn <limit>', 'a budget that only warns; may be repeated', repeated(readLimit))
    .option(
      '--baseline <name|file>',
      'fail where a figure is worse than in this page, or this earlier --json',
    )
    .optionsGroup('Output (to standard output where no file is named):')
    .addOption(output('--json [file]', 'the figures and the reports'))
    .addOption(output('--markdown [file]', 'a comment for a pull request'))
    .option('--show-paths', 'keep the paths of addresses in the Markdown')
    .addOption(output('--html [file]', 'one page with charts'))
    .option('--devtools <file>', 'a profile of one more run, for Chrome’s Performance panel')
    .option('--screenshot <file>', 'a picture of the page, if a run fails', 'streamgauge-failure.png')
    .addHelpText(
      'after',
      `
Budgets:
  'screen.longestFreezeMs<=250'           the median of a field of the report
  'p95(timing.visibleLatencyMs)<=1.5s'    a percentile, or min() or max()
  'backendSteps.retrieval<=200'           a step that the backend names in Server-Timing
  'findings.proxy-buffering<=0'           how many replies have this finding
  'outcomes.error<=10%'                   the share of replies that end this way

Exit status:
  0    all is well
  1    a budget was missed, a figure is worse than the baseline, or some runs failed
  2    nothing could be measured, or an argument is wrong
  130  interrupted; what had been measured is still printed and saved

Examples:
  streamgauge audit http://localhost:3000
  streamgauge audit http://localhost:3000 --phone --cpu 4 --network slow-4g --turns 3
  streamgauge audit http://localhost:3000 --budget 'screen.longestFreezeMs<=250' --json main.json
  streamgauge audit http://localhost:3000 --baseline main.json --html audit.html
  streamgauge audit main=http://localhost:3000 pr=http://localhost:3001 --baseline main`,
    )
    .action(run);
}
