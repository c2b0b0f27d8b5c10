// Asks a server, and notes each read of its response with its time.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export const SCRIPT = JSON.parse(readFileSync(new URL('script.json', import.meta.url), 'utf8'));

export const post = (url, body, { headers, signal } = {}) =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal,
  });

/**
 * While the endless tool runs, `stop` gets the body so far and a function that aborts the request.
 * `onOpen` runs once the headers have come. The reading ends early when `isOver` says so of the body.
 */
export async function record(url, request, { headers, stop = (_, abort) => abort(), onOpen, isOver } = {}) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const start = performance.now();
  const now = () => Math.round(performance.now() - start);
  const signal = AbortSignal.any([controller.signal, AbortSignal.timeout(120_000)]);
  const response = await post(url, request, { headers, signal });
  const head = {
    status: response.status,
    contentType: response.headers.get('content-type'),
    headersAtMs: now(),
  };
  const [chunks, opened] = [[], onOpen?.()];
  let [body, ending, stopping] = ['', 'closed'];
  try {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      chunks.push([now(), text]);
      body += text;
      if (body.includes(SCRIPT.arguments.stop.pier))
        stopping ??= sleep(SCRIPT.toolMs).then(() => stop(body, abort));
      if (isOver?.(body)) abort();
    }
  } catch (error) {
    if (error.name === 'TimeoutError') throw new Error(`${url} never ended:\n${body}`, { cause: error });
    ending = controller.signal.aborted ? 'aborted' : 'failed';
  }
  const endAtMs = now();
  await Promise.all([opened, stopping]);
  return { request: JSON.stringify(request), ...head, endAtMs, ending, chunks };
}
