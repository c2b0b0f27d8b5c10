// Benchmarks llama.cpp at concurrency 1, 2 and 4, and prints our rates beside the server's own `timings`.
import { benchmark } from '../../dist/benchmark.js';
import { startRealServer } from './server.js';

const median = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length / 2) - 1];

/** Our rate in the model's own tokens, which are what the server counts. */
const inModelTokens = ({ speed, tokens }) => (speed.tokensPerSecond * tokens.provider.output) / tokens.output;

// One thread leaves a core for the client, whose clock would otherwise wait for the model.
const server = await startRealServer(['--parallel', '4', '--threads', '1']);
try {
  const { steps, reports, problems } = await benchmark({
    endpoints: [{ url: server.origin, body: { ignore_eos: true } }],
    promptTokens: 64,
    outputTokens: 128,
    runs: 8,
    concurrency: [1, 2, 4],
  });

  const head = [
    'concurrency',
    'failed',
    'per request',
    "in the model's tokens",
    "server's timings",
    'largest difference',
    'system',
  ];
  const rows = steps.map(({ concurrency, summary }) => {
    const own = reports.filter(({ labels, server }) => labels.concurrency === `${concurrency}` && server);
    const differences = own.map((report) =>
      Math.abs(inModelTokens(report) / report.server.tokensPerSecond - 1),
    );
    const rates = [
      summary.tokensPerSecond.p50,
      median(own.map(inModelTokens)),
      median(own.map(({ server }) => server.tokensPerSecond)),
    ];
    const largest = `${(100 * Math.max(...differences)).toFixed(1)}%`;
    return [
      concurrency,
      summary.failures,
      ...rates.map((rate) => rate.toFixed(1)),
      largest,
      summary.systemTokensPerSecond.toFixed(1),
    ];
  });
  console.log(
    'Tokens a second, 64 tokens in and 128 out. Per-request rates are medians of 8, without TTFT.\n',
  );
  for (const row of [head, head.map(() => '---:'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  for (const { message } of problems) console.log(message);
} finally {
  await server.close();
}
