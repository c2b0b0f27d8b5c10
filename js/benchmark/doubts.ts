// Ways in which requests that succeeded may not have measured what was asked for.
import type { Report } from '../generated/report.js';
import { type Explanation, inBrowser } from './explain.js';
import type { Target } from './target.js';
import type { Workload } from './types.js';

/** What every browser opens to one host over HTTP/1.1. */
const CONNECTIONS = 6;
/** A freed connection's next response may be stamped just before the end of its last. */
const HANDOVER_MS = 5;

export type Doubt = Explanation & { count: number };

/** For each span, how many were open once it had begun. */
function openAtStart(spans: [start: number, end: number][]): number[] {
  const edges = spans
    .filter(([start, end]) => start < end)
    .flatMap(([start, end]) => [
      { at: start, step: 1 },
      { at: end, step: -1 },
    ])
    .sort((a, b) => a.at - b.at || a.step - b.step);
  let open = 0;
  return edges.flatMap(({ step }) => {
    open += step;
    return step > 0 ? [open] : [];
  });
}

function connectionLimit(target: Target, reports: Report[]): Doubt | undefined {
  const protocol = reports.find((report) => report.network.protocol)?.network.protocol;
  if (!inBrowser() || (protocol ? !protocol.startsWith('http/1') : target.endpoint.fetch)) return undefined;
  const answered = reports.filter(({ timing }) => timing.headersMs !== null || timing.endMs !== null);
  const openFrom = (from: (report: Report) => number) =>
    openAtStart(
      answered.map((report) => [
        report.startedAt + from(report),
        report.startedAt + (report.timing.endMs ?? 0),
      ]),
    );

  const count = openFrom(() => HANDOVER_MS).filter((open) => open > CONNECTIONS).length;
  const mostStreaming = openFrom(({ timing }) => (timing.headersMs ?? Infinity) + HANDOVER_MS).reduce(
    (most, open) => Math.max(most, open),
    0,
  );
  // Another origin hides its protocol, but browsers speak HTTP/2 only over TLS.
  const isCertain = Boolean(protocol) || (target.url.protocol === 'http:' && mostStreaming > 0);
  if (count === 0 || !(isCertain || mostStreaming === CONNECTIONS)) return undefined;

  const cause = isCertain
    ? 'The browser, and not the server, made a queue: it opens six connections to a host over HTTP/1.1.'
    : 'No more than six answers ever streamed at once, so the browser probably made the queue: it opens six connections to a host over HTTP/1.1.';
  const message = `${cause} That wait is in the time to first token, and the server saw six requests at a time. Serve HTTP/2, or run the benchmark in Node.`;
  return { code: 'connection-limit', message, count };
}

function shortOutput(reports: Report[], { promptTokens, outputTokens }: Workload): Doubt | undefined {
  // The answer to a prompt of one's own is as long as it should be.
  if (promptTokens === null) return undefined;
  const count = reports.filter(({ outcome, finishReason, tokens }) => {
    const length = tokens.provider?.output ?? tokens.output;
    return outcome === 'complete' && finishReason !== 'length' && length && length < outputTokens / 2;
  }).length;
  const message = `The model stopped before half of the ${outputTokens} tokens asked for. llama.cpp and vLLM go on if the body has "ignore_eos": true.`;
  return count > 0 ? { code: 'short-output', message, count } : undefined;
}

function promptCut(reports: Report[], { promptTokens, cache }: Workload): Doubt | undefined {
  // Some servers leave cached tokens out of their count.
  if (promptTokens === null || cache === 'warm') return undefined;
  const count = reports.filter(
    ({ tokens }) => (tokens.provider?.input || Infinity) < 0.75 * promptTokens,
  ).length;
  const message = `The server counted far fewer than the ${promptTokens} prompt tokens sent, so it probably cut the prompt to fit its context. Ollama's is set by "options": { "num_ctx": … } in the body.`;
  return count > 0 ? { code: 'prompt-cut', message, count } : undefined;
}

/** `reports` are those of one endpoint at one load. */
export function doubts(target: Target, reports: Report[], workload: Workload): Doubt[] {
  return [
    connectionLimit(target, reports),
    shortOutput(reports, workload),
    promptCut(reports, workload),
  ].filter((doubt) => doubt !== undefined);
}
