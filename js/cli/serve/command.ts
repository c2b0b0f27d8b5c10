import { type Command, Option } from 'commander';
import { once } from 'node:events';
import { analyze, countTokens } from 'streamgauge';
import { identifyFile, loadReports } from 'streamgauge/export';
import {
  type PresetId,
  type Profile,
  type Sample,
  type Source,
  type Trace,
  preload,
  presets,
  ranges,
  readProfile,
  readTrace,
  samples,
} from 'streamgauge/simulate';
import { formatMs, formatRate } from 'streamgauge/views';
import { numberIn } from '../arguments.js';
import { interruption } from '../exit.js';
import { readInput, textOf } from '../files.js';
import { listen, readPort } from '../listen.js';
import { printProgress } from '../output/terminal.js';
import { createModelServer } from './server.js';

const DEFAULT: Profile = { ttftMs: 400, tokensPerSecond: 50 };

interface ServeFlags {
  port?: number;
  ttft?: number;
  rate?: number;
  preset?: PresetId;
  profile?: string;
  trace?: string;
  text?: string;
  sample?: Sample;
  tokens?: number;
  tool?: string | true;
}

/** From a trace, a recording, or the first report that has one. */
async function traceIn(bytes: Uint8Array<ArrayBuffer>): Promise<Trace> {
  const blob = new Blob([bytes]);
  const file = await identifyFile(blob);
  if (file.kind === 'trace') return readTrace(file.json);
  if (file.kind === 'recording') return (await analyze(file.recording)).trace;
  const { reports, problems } = await loadReports([blob]);
  const report = reports.find(({ trace }) => trace);
  if (!report) throw new Error(problems[0]?.message ?? 'its reports were saved without their traces.');
  return readTrace(report);
}

async function sourceOf({ trace, profile, preset, ttft, rate }: ServeFlags): Promise<Source> {
  if (trace) return readInput(trace, traceIn);
  const named = preset ? presets[preset] : DEFAULT;
  const base = profile ? await readInput(profile, (bytes) => readProfile(textOf(bytes))) : named;
  return { ...base, ttftMs: ttft ?? base.ttftMs, tokensPerSecond: rate ?? base.tokensPerSecond };
}

function answerIn(bytes: Uint8Array): string {
  const text = textOf(bytes).replaceAll('\r\n', '\n');
  if (!text.trim()) throw new Error('it is empty.');
  return text;
}

async function run(flags: ServeFlags): Promise<void> {
  const { port = 0, sample, tokens: answerTokens } = flags;
  const source = await sourceOf(flags);
  const words = { text: flags.text && (await readInput(flags.text, answerIn)), sample, answerTokens };
  // The first prompt must not wait for the tokenizer that counts it.
  await Promise.all([preload(words), countTokens('Hello')]);

  const server = createModelServer(source, words, flags.tool);
  const url = await listen(server, port);
  const stopped = once(interruption(), 'abort');
  console.log(url);
  printProgress(
    'chunks' in source
      ? 'Every answer replays the trace.'
      : `Every answer starts after ${formatMs(source.ttftMs)} and runs at ${formatRate(source.tokensPerSecond)}.`,
  );
  printProgress(`The base URL is ${url}/v1 for OpenAI's clients, and ${url} for the others. Ctrl-C stops.`);
  await stopped;
  server.close().closeAllConnections();
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('Run a simulated model server on loopback, and print its URL.')
    .option('--port <n>', 'the port (default: any free one)', readPort)
    .option('--ttft <ms>', `time to the first token (default: ${DEFAULT.ttftMs})`, numberIn(ranges.ttftMs))
    .option(
      '--rate <n>',
      `tokens a second (default: ${DEFAULT.tokensPerSecond})`,
      numberIn(ranges.tokensPerSecond),
    )
    .addOption(new Option('--preset <id>', 'a speed that a provider claims').choices(Object.keys(presets)))
    .addOption(
      new Option('--profile <file>', 'a profile in JSON, for jitter, stalls or reasoning').conflicts(
        'preset',
      ),
    )
    .addOption(
      new Option(
        '--trace <file>',
        'replay the timing of a saved trace, recording, report or audit',
      ).conflicts(['ttft', 'rate', 'preset', 'profile']),
    )
    .option('--text <file>', 'the answer, in UTF-8')
    .addOption(
      new Option('--sample <name>', 'a bundled answer (default: prose)').choices(samples).conflicts('text'),
    )
    .option('--tokens <n>', 'cut or repeat the answer to this length', numberIn(ranges.answerTokens))
    .option('--tool [name]', 'call this tool, or else the first, whenever a request offers it')
    .addHelpText(
      'after',
      `
It accepts any key and any model name, and keeps to a request's token limit, JSON schema and
choice of tool. The path chooses the format:
  OpenAI      /v1/chat/completions, /v1/responses, /v1/responses/input_tokens, /v1/embeddings,
              /v1/moderations, /v1/models
  Anthropic   /v1/messages, /v1/messages/count_tokens, /v1/models
  Gemini      /v1beta/models/NAME:streamGenerateContent, :generateContent, :countTokens,
              :embedContent, :batchEmbedContents, /v1beta/models
  Ollama      /api/chat, /api/generate, /api/embed, /api/embeddings, /api/tags
  Others      /ai-sdk-ui, /text

Examples:
  streamgauge serve --port 8400 --ttft 600 --rate 40 --sample markdown
  streamgauge serve --port 8400 --tool search_docs
  streamgauge serve --port 8400 --trace slow-report.json`,
    )
    .action(run);
}
