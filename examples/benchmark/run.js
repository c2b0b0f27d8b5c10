// Benchmarks an endpoint from Node and prints the Markdown table. Ctrl-C stops it and prints what it has.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { benchmark, readPrompts, toMarkdown } from 'streamgauge/benchmark';

const USAGE = `usage: [API_KEY=…] node examples/benchmark/run.js URL [--api openai|anthropic|gemini|ollama]
  [--model NAME]… [--prompts FILE | --prompt-tokens N] [--output-tokens N] [--runs N]
  [--concurrency 1,2,4] [--json FILE]`;

async function main() {
  const names = ['api', 'prompts', 'prompt-tokens', 'output-tokens', 'runs', 'concurrency', 'json'];
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      model: { type: 'string', multiple: true },
      ...Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
    },
  });
  if (positionals.length !== 1) throw new Error(USAGE);
  const number = (name) => values[name] && Number(values[name]);
  const endpoint = { url: positionals[0], api: values.api, apiKey: process.env.API_KEY };

  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const result = await benchmark({
    endpoints: values.model?.map((model) => ({ ...endpoint, model })) ?? [endpoint],
    prompts: values.prompts && readPrompts(readFileSync(values.prompts), { name: values.prompts }),
    promptTokens: number('prompt-tokens'),
    outputTokens: number('output-tokens'),
    runs: number('runs'),
    concurrency: values.concurrency?.split(',').map(Number),
    signal: stop.signal,
    onProgress: ({ done, total }) => process.stderr.write(`\r${done} of ${total}`),
  });

  process.stderr.write('\n');
  console.log(toMarkdown(result));
  if (values.json) writeFileSync(values.json, JSON.stringify(result));
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
