// A model in OpenAI's format, which answers every question with its current `talk`.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chatEvent, sse } from '../support/paced.js';
import { serve } from '../support/server.js';

/** Lets the last token through before the connection is cut. */
const BREAK_AFTER_MS = 50;

const sendJson = (response, body) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));

async function say({ deltas, breaks }, response) {
  const startedAt = performance.now();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(chatEvent({ role: 'assistant', content: '' }));
  for (const [atMs, delta] of deltas) {
    await sleep(Math.max(0, startedAt + atMs - performance.now()));
    response.write(chatEvent(delta));
  }
  if (!breaks) return response.end(chatEvent({}, 'stop') + sse('[DONE]'));
  await sleep(BREAK_AFTER_MS);
  response.destroy();
}

export async function startModel() {
  const model = await serve({
    '/v1/models': (_, response) => sendJson(response, { data: [{ id: 'test-model', object: 'model' }] }),
    async '/v1/chat/completions'(request, response) {
      if ((await json(request)).stream) return say(model.talk, response);
      // Open WebUI also asks for tags and follow-up questions.
      sendJson(response, { choices: [{ index: 0, message: { role: 'assistant', content: '{}' } }] });
    },
  });
  return model;
}
