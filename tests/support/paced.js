import { setTimeout as sleep } from 'node:timers/promises';
import { event } from './plans.js';

export const sse = (data) => event(data);

export const chatEvent = (delta, finish = null) =>
  sse({
    object: 'chat.completion.chunk',
    model: 'test-model',
    choices: [{ index: 0, delta, finish_reason: finish }],
  });

/** Words, each with the space before it. */
export const words = (text) => text.match(/\s*\S+/g);

/** An OpenAI chat stream as `[atMs, bytes]` writes. A piece is answer text, or a whole delta. */
export function chatWrites(pieces, { firstAtMs = 100, gapMs = 20, finish = 'stop' } = {}) {
  const deltas = pieces.map((piece) => (typeof piece === 'string' ? { content: piece } : piece));
  return [
    [0, chatEvent({ role: 'assistant', content: '' })],
    ...deltas.map((delta, index) => [firstAtMs + index * gapMs, chatEvent(delta)]),
    [firstAtMs + deltas.length * gapMs, chatEvent({}, finish) + sse('[DONE]')],
  ];
}

/** A route that makes each `[atMs, bytes]` write at its time, by the clock, and then ends. */
export function paced(writes, headers = {}) {
  return async (request, response) => {
    const startedAt = performance.now();
    request.resume();
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store', ...headers });
    response.flushHeaders();
    for (const [atMs, bytes] of writes) {
      const wait = startedAt + atMs - performance.now();
      if (wait > 0) await sleep(wait);
      if (response.destroyed) return;
      response.write(bytes);
    }
    response.end();
  };
}
