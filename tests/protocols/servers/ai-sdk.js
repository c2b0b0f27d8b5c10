// The scripted model behind the AI SDK's `streamText`.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { SCRIPT } from '../recording.js';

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
  execute: ({ pier }) => sleep(pier === SCRIPT.arguments.stop.pier ? 3_600_000 : SCRIPT.toolMs, '07:00'),
});

createServer(async (request, response) => {
  if (request.method !== 'POST') return response.end();
  const prompt = (await json(request)).messages[0].parts[0].text;
  const result = streamText({ model, prompt, tools: { timetable }, stopWhen: stepCountIs(2), onError() {} });
  result.pipeUIMessageStreamToResponse(response, {
    messageMetadata: ({ part }) => (part.type === 'finish' ? { totalUsage: part.totalUsage } : undefined),
  });
}).listen(process.env.PORT, '127.0.0.1');
