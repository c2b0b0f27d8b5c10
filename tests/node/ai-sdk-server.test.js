// The scripted model of tests/protocols, behind the AI SDK's own `streamText`.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { countTokens, wrapFetch } from '../../dist/index.js';
import { SCRIPT } from '../protocols/recording.js';
import { serve } from '../support/server.js';

async function* say(kind, text, fails) {
  yield { type: `${kind}-start`, id: kind };
  for (const [index, delta] of text.split(/(?= )/).entries()) {
    if (fails && index === SCRIPT.wordsBeforeFailure) return yield { type: 'error', error: 'overloaded' };
    await sleep(SCRIPT.gapMs);
    yield { type: `${kind}-delta`, id: kind, delta };
  }
  yield { type: `${kind}-end`, id: kind };
}

function finish(step, unified) {
  const [read, written] = SCRIPT.usage[step];
  return {
    type: 'finish',
    finishReason: { unified },
    usage: { inputTokens: { total: read }, outputTokens: { total: written } },
  };
}

async function* parts(question) {
  if (question === 'tool' || question === 'stop') {
    yield* say('reasoning', SCRIPT.thought);
    const input = JSON.stringify(SCRIPT.arguments[question]);
    yield { type: 'tool-call', toolCallId: 'call_1', toolName: 'timetable', input };
    yield finish('call', 'tool-calls');
  } else {
    yield* say('text', SCRIPT.answer, question === 'failure');
    if (question !== 'failure') yield finish('answer', 'stop');
  }
}

const model = new MockLanguageModelV3({
  doStream: async ({ prompt }) => ({ stream: ReadableStream.from(parts(prompt.at(-1).content[0].text)) }),
});

const timetable = tool({
  inputSchema: z.object({ pier: z.string() }),
  execute: ({ pier }) =>
    pier === SCRIPT.arguments.stop.pier ? new Promise(() => {}) : sleep(SCRIPT.toolMs, '07:00'),
});

const server = await serve({
  async '/api/chat'(request, response) {
    const { prompt } = JSON.parse(await text(request));
    const result = streamText({
      model,
      prompt,
      tools: { timetable },
      stopWhen: stepCountIs(2),
      onError() {},
    });
    result.pipeUIMessageStreamToResponse(response, {
      messageMetadata: ({ part }) => (part.type === 'finish' ? { totalUsage: part.totalUsage } : undefined),
    });
  },
});
after(server.close);

/** Reads the answer to its end, or cancels it once the endless tool has been called. */
async function ask(prompt) {
  let onReport;
  const report = new Promise((resolve) => (onReport = resolve));
  const body = JSON.stringify({ prompt });
  const response = await wrapFetch(fetch, onReport)(`${server.origin}/api/chat`, { method: 'POST', body });
  for await (const read of response.body.pipeThrough(new TextDecoderStream())) {
    if (read.includes(SCRIPT.arguments.stop.pier)) break;
  }
  return report;
}

test('a run with a tool says each thing once', async () => {
  const { outcome, request, tokens, toolCalls, timing } = await ask('tool');
  assert.deepEqual(
    [outcome, request.format, toolCalls, timing.toolWaits.length],
    ['complete', 'ai-sdk-ui', 1, 1],
  );
  assert.deepEqual(
    [tokens.answer, tokens.reasoning, tokens.provider.totalInput],
    [
      await countTokens(SCRIPT.answer),
      await countTokens(SCRIPT.thought),
      SCRIPT.usage.call[0] + SCRIPT.usage.answer[0],
    ],
  );
});

test('a failure is an error, and a Stop during a tool is given up', async () => {
  const [failure, stop] = await Promise.all([ask('failure'), ask('stop')]);
  assert.deepEqual([failure.outcome, failure.errorKind], ['error', 'in-stream']);
  assert.deepEqual([stop.outcome, stop.gaveUp], ['aborted', true]);
});
