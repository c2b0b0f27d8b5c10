// A result as a table that can be pasted where the method and the workload would otherwise be lost.
import type { Change, Distribution } from '../generated/stats.js';
import { UNKNOWN, formatCount, formatNumber } from '../views/format.js';
import { comparisonNotes, describeWorkload, stepNotes } from './describe.js';
import { levelOf } from './steps.js';
import type { BenchmarkResult, Load, Step } from './types.js';

/** A name stays text: no cell break, markup, HTML or link. */
const plain = (text: string): string =>
  String(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|~&$@#]|:(?=\/\/)/g, '\\$&');
const figure = (value?: number | null): string => formatNumber(value, value != null && value < 100 ? 1 : 0);
const percent = (value: number): string => `${value > 0 ? '+' : ''}${formatNumber(value, 1)}%`;
const level = (load: Load): string => `${levelOf(load)}`;

function table(head: string[], rows: string[][]): string {
  const rule = head.map((_, column) => (column === 0 ? '---' : '---:'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function medianAndTail(spread: Distribution | null, tail: 'p1' | 'p99'): string[] {
  return [figure(spread?.p50), figure(spread?.[tail]) + (spread?.fewSamples ? '†' : '')];
}

function figures(steps: Step[], loadName: string): string {
  if (steps.length === 0) return 'No request was measured.';
  const head = [
    ...['Endpoint', loadName, 'Requests', 'Failed', 'TTFT p50 (ms)', 'TTFT p99 (ms)'],
    ...['Per request p50 (tok/s)', 'Per request p1 (tok/s)', 'System (tok/s)', 'Total time p50 (ms)'],
    ...['Prompt p50 (tokens)', 'Output p50 (tokens)'],
  ];
  const rows = steps.map(({ summary, ...step }) => [
    plain(step.endpoint),
    level(step),
    formatNumber(summary.requests),
    formatNumber(summary.failures),
    ...medianAndTail(summary.firstOutputMs, 'p99'),
    ...medianAndTail(summary.tokensPerSecond, 'p1'),
    figure(summary.systemTokensPerSecond),
    figure(summary.endMs?.p50),
    formatNumber(summary.promptTokens?.p50),
    formatNumber(summary.outputTokens?.p50),
  ]);
  const note = rows.flat().some((cell) => cell.endsWith('†'))
    ? '\n\n† Under 100 samples, so this is only the slowest one.'
    : '';
  return table(head, rows) + note;
}

function verdict(change: Change | null): string {
  if (!change) return UNKNOWN;
  return `${percent(change.percent)} (${change.interval.map(percent).join(' to ')}), ${change.tooFew ? 'too few samples' : plain(change.verdict)}`;
}

function verdicts(steps: Step[], loadName: string): string {
  const rows = steps.flatMap(({ comparison, ...step }) => {
    if (!comparison) return [];
    const changes = [comparison.firstOutputMs, comparison.tokensPerSecond, comparison.endMs];
    return [[plain(step.endpoint), level(step), plain(step.baseline ?? ''), ...changes.map(verdict)]];
  });
  if (rows.length === 0) return '';
  const head = ['Endpoint', loadName, 'Against', 'TTFT', 'Per request (tok/s)', 'Total time'];
  return `Change of the median, with its 95% bootstrap interval:\n\n${table(head, rows)}`;
}

function notes(result: BenchmarkResult): string {
  const pairs = result.steps.flatMap(({ baseline, comparison, endpoint, ...load }) =>
    baseline && comparison ? [{ first: baseline, second: endpoint, load, comparison }] : [],
  );
  const lines = [
    ...result.problems.map(
      ({ endpoint, count, message }) => `${endpoint}, ${formatCount(count, 'request')}: ${message}`,
    ),
    ...stepNotes(result),
    ...comparisonNotes(pairs),
  ];
  return lines.map((line) => `- ${plain(line)}`).join('\n');
}

function workloadOf(result: BenchmarkResult): string {
  const targets = result.endpoints.map(
    ({ name, api, url, model }) => `${name} (${[api, model, url].filter(Boolean).join(', ')})`,
  );
  return `**Workload.** ${describeWorkload(result)} Endpoints: ${plain(targets.join('; '))}.`;
}

function methodOf({ startedAt, runtime, workload, endpoints, steps }: BenchmarkResult): string {
  const counted = steps.some(({ summary }) => summary.estimated > 0) ? 'partly estimated' : 'counted exactly';
  return (
    `**Method.** Measured by streamgauge at the client, in ${runtime === 'node' ? 'Node' : 'a browser'}, ` +
    `from ${new Date(startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC. ` +
    `Tokens are \`o200k_base\`, ${counted}. TTFT is the time to the first output of any kind, network included. ` +
    'The per-request rate leaves out TTFT and the first chunk. The system rate is all output over the time with ' +
    'a request in flight, TTFT included. Percentiles are by nearest rank. ' +
    `No request was retried, and each had ${workload.timeoutMs / 1000} s.${endpoints.length > 1 ? ' Endpoints took turns.' : ''}`
  );
}

/** GitHub-flavoured Markdown: the figures, the verdicts, the problems, the workload and the method. */
export function toMarkdown(result: BenchmarkResult): string {
  const loadName = result.steps[0]?.requestsPerSecond ? 'Requests a second' : 'Concurrency';
  const parts = [figures(result.steps, loadName), verdicts(result.steps, loadName), notes(result)];
  return `${[...parts, workloadOf(result), methodOf(result)].filter(Boolean).join('\n\n')}\n`;
}
