import { json } from 'node:stream/consumers';
import { chatWrites, paced, sse } from './paced.js';

const PIECES = Array(10).fill(' one two');
const spaced = (events) => events.map((event, index) => [10 + index * 5, event]);
const named = (event) => `event: ${event.type}\n${sse(event)}`;

/** The same 20 tokens in each API's format. */
export const ANSWERS = {
  openai: paced(chatWrites(PIECES, { firstAtMs: 10, gapMs: 5, finish: 'length' })),
  anthropic: paced(
    spaced(
      [
        { type: 'message_start', message: { model: 'test-model', content: [] } },
        { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
        ...PIECES.map((text) => ({
          type: 'content_block_delta',
          index: 0,
          delta: { type: 'text_delta', text },
        })),
        { type: 'message_delta', delta: { stop_reason: 'max_tokens' } },
        { type: 'message_stop' },
      ].map(named),
    ),
  ),
  gemini: paced(
    spaced([
      ...PIECES.map((text) => sse({ candidates: [{ content: { parts: [{ text }] } }] })),
      sse({ candidates: [{ finishReason: 'MAX_TOKENS' }] }),
    ]),
  ),
  ollama: paced(
    spaced(
      [
        ...PIECES.map((content) => ({ message: { role: 'assistant', content }, done: false })),
        { message: { role: 'assistant', content: '' }, done: true, done_reason: 'length' },
      ].map((event) => `${JSON.stringify({ model: 'test-model', ...event })}\n`),
    ),
    { 'content-type': 'application/x-ndjson' },
  ),
};

/** A route that notes each request in its `requests`, with how many were then open, and passes it to `answer`. */
export function fakeModel(answer = ANSWERS.openai) {
  let open = 0;
  const route = async (request, response) => {
    const seen = { url: request.url, headers: request.headers, at: performance.now(), open: ++open };
    response.once('close', () => open--);
    const index = route.requests.push(seen) - 1;
    seen.body = await json(request);
    await answer(request, response, index);
  };
  return Object.assign(route, { requests: [] });
}

export const refusing =
  (status, message, headers = {}) =>
  (_, response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } }));
