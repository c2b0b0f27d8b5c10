import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  type Api,
  type BenchmarkOptions,
  type BenchmarkResult,
  type Endpoint,
  type Progress,
  benchmark,
  readPrompts,
  toMarkdown,
} from 'streamgauge/benchmark';
import { formatCount } from 'streamgauge/views';
import { numberIn, readUrl, repeated } from './arguments.js';
import { EXIT, interruption } from './exit.js';
import { readInput } from './files.js';
import { type Block, listOf } from './output/blocks.js';
import { comparisonBlocks, summaryBlocks } from './output/statistics.js';
import { print, printJson, showStatus } from './output/terminal.js';

const KEY_VARIABLE = 'STREAMGAUGE_API_KEY';

interface EndpointFlags {
  api?: Api[];
  model?: string[];
  keyEnv?: string[];
  body?: Record<string, unknown>;
}

interface BenchmarkFlags
  extends
    EndpointFlags,
    Pick<
      BenchmarkOptions,
      'runs' | 'warmup' | 'promptTokens' | 'outputTokens' | 'concurrency' | 'requestsPerSecond' | 'cache'
    > {
  prompts?: string;
  column?: string;
  timeout?: number;
  json?: boolean;
  markdown?: boolean;
}

function readBody(text: string): unknown {
  try {
    if (text.trimStart().startsWith('{')) return JSON.parse(text);
  } catch {
    // Refused below.
  }
  throw new InvalidArgumentError('It must be a JSON object.');
}

/** Its error does not quote the name, in case the key itself was given. */
function keyIn(variable: string): string | undefined {
  if (variable === '' || process.env[variable]) return process.env[variable];
  throw new Error('--key-env takes the name of an environment variable, and the one given is not set.');
}

/** Each setting is given once for all endpoints, or once for each. */
function endpointsOf(urls: URL[], { api = [], model = [], keyEnv, body }: EndpointFlags): Endpoint[] {
  const keys = keyEnv?.map(keyIn) ?? [process.env[KEY_VARIABLE]];
  const lists = { URL: urls, '--api': api, '--model': model, '--key-env': keys };
  const count = Math.max(...Object.values(lists).map(({ length }) => length));
  for (const [name, { length }] of Object.entries(lists)) {
    if (length > 1 && length < count)
      throw new Error(`give one ${name}, or one for each of the ${count} endpoints.`);
  }
  if (keys.length === 1 && keys[0] && new Set(urls.map(({ origin }) => origin)).size > 1) {
    throw new Error("one key would go to several servers. Give --key-env for each URL, with '' for no key.");
  }
  return Array.from({ length: count }, (_, index) => {
    const own = <Value>(list: Value[]): Value | undefined => list[list.length > 1 ? index : 0];
    return { url: String(own(urls)), api: own(api), model: own(model), apiKey: own(keys), body };
  });
}

function blocksOf({ steps, problems, stopped, endpoints }: BenchmarkResult): Block[] {
  const stepBlocks = steps.flatMap(
    ({ endpoint, concurrency, requestsPerSecond, summary, comparison }): Block[] => {
      const load = concurrency ? `${concurrency} at a time` : `${requestsPerSecond} requests a second`;
      const change: Block = { kind: 'heading', text: `From ${endpoints[0]?.name} to ${endpoint}, ${load}` };
      return [
        { kind: 'heading', text: `${endpoint}, ${load}` },
        ...summaryBlocks(summary),
        ...(comparison ? [change, ...comparisonBlocks(comparison)] : []),
      ];
    },
  );
  const notes = problems.map(
    ({ endpoint, count, message }) => `${endpoint}, ${formatCount(count, 'request')}: ${message}`,
  );
  return [...stepBlocks, ...listOf(stopped ? [...notes, 'The run was stopped before its end.'] : notes)];
}

const showProgress = ({ done, total, failures, silence }: Progress): void =>
  showStatus(`${done} of ${total} requests, ${failures} failed${silence ? `. ${silence}` : ''}`);

async function run(urls: string[], flags: BenchmarkFlags): Promise<void> {
  const { api, model, keyEnv, body, prompts: name, column, timeout, json, markdown, ...workload } = flags;
  const result = await benchmark({
    ...workload,
    endpoints: endpointsOf(urls.map(readUrl), { api, model, keyEnv, body }),
    prompts: name ? await readInput(name, (bytes) => readPrompts(bytes, { name, column })) : undefined,
    timeoutMs: timeout && Math.ceil(timeout * 1000),
    signal: interruption(),
    onProgress: showProgress,
  });
  showStatus('');
  if (json) printJson(result);
  else if (markdown) process.stdout.write(toMarkdown(result));
  else print(blocksOf(result));

  if (result.stopped) process.exitCode = EXIT.interrupted;
  else if (result.reports.every(({ timing }) => timing.firstOutputMs === null)) {
    throw new Error(`no request brought any output. ${result.problems[0]?.message ?? ''}`);
  }
}

export function addBenchmark(program: Command): void {
  const whole = numberIn({ min: 0, whole: true });
  const levels = (text: string): number[] => text.split(',').map(numberIn({ min: 0 }));
  program
    .command('benchmark')
    .description('Measure model endpoints under load, with no browser.')
    .argument('<urls...>', 'the base URL of each endpoint')
    .option('--api <name>', 'openai, anthropic, gemini or ollama (default: openai)', repeated(String))
    .option('--model <name>', 'the model to ask', repeated(String))
    .option(
      '--key-env <name>',
      `the variable that holds the key (default: ${KEY_VARIABLE})`,
      repeated(String),
    )
    .option('--body <json>', 'fields to merge into each request', readBody)
    .option('--runs <n>', 'requests to each endpoint at each load (default: 20)', whole)
    .option('--warmup <n>', 'requests that come first and are not counted (default: 1)', whole)
    .option('--concurrency <list>', 'requests in flight, such as 1,4,16 (default: 1)', levels)
    .option('--requests-per-second <list>', 'start requests at these rates instead', levels)
    .option('--prompts <file>', 'your own prompts, as text, JSON or CSV, or - for standard input')
    .option('--column <name>', 'the column or field that holds the prompt')
    .option('--prompt-tokens <n>', 'the length of a generated prompt (default: 1000)', whole)
    .option('--output-tokens <n>', 'the longest answer to ask for (default: 256)', whole)
    .option('--cache <state>', 'cold starts each prompt with new words; warm repeats it (default: cold)')
    .option('--timeout <seconds>', 'for each request (default: 120)', numberIn({ min: 0.001, max: 86_400 }))
    .option('--json', 'print JSON instead of tables')
    .addOption(new Option('--markdown', 'print Markdown, with the workload and the method').conflicts('json'))
    .addHelpText(
      'after',
      `
Give the URL, --api, --model and --key-env once for all endpoints, or once for each.

Examples:
  streamgauge benchmark http://localhost:8080/v1 --concurrency 1,4,16
  streamgauge benchmark http://localhost:11434 --api ollama --model llama3.2 --model qwen3
  streamgauge benchmark https://api.example.com/v1 --model small --key-env MY_KEY --json > result.json`,
    )
    .action(run);
}
