// What the AI SDK's server sends to `useObject`: a model's JSON as bare text.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Output, simulateReadableStream, streamText } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { countTokens, wrapFetch } from '../../dist/index.js';
import { serve } from '../support/server.js';

const PIECES = ['{"', 'name":', ' "Pan', 'cakes",', ' "serves":', ' 4', '}'];
const chunks = [
  { type: 'text-start', id: '0' },
  ...PIECES.map((delta) => ({ type: 'text-delta', id: '0', delta })),
  { type: 'text-end', id: '0' },
];

const server = await serve({
  '/api/recipe': (_, response) =>
    streamText({
      model: new MockLanguageModelV3({
        doStream: async () => ({ stream: simulateReadableStream({ chunks, chunkDelayInMs: 50 }) }),
      }),
      output: Output.object({ schema: z.object({ name: z.string(), serves: z.number() }) }),
      prompt: 'A recipe, please.',
    }).pipeTextStreamToResponse(response),
});
after(server.close);

test('a streamed object is measured as text, from its first read', async () => {
  let onReport;
  const reported = new Promise((resolve) => (onReport = resolve));
  const response = await wrapFetch(fetch, onReport, { match: '/api/recipe' })(`${server.origin}/api/recipe`);
  assert.equal(await response.text(), PIECES.join(''));
  const { request, outcome, tokens, timing } = await reported;
  assert.deepEqual([request.format, outcome], ['text', 'complete']);
  assert.equal(tokens.answer, await countTokens(PIECES.join('')));
  assert.equal(timing.firstOutputMs, timing.firstByteMs);
  assert.ok(timing.lastOutputMs > timing.firstOutputMs);
});
