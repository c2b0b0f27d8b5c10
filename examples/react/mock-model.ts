// Stands in for a provider's model. Asked about the weather, it calls a tool and then answers.
import { simulateReadableStream } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';

type Result = Awaited<ReturnType<MockLanguageModelV3['doStream']>>;
type Part = Result['stream'] extends ReadableStream<infer Each> ? Each : never;

const LOOKING = 'Let me look that up for you.';
const FORECAST =
  'It is seven degrees and raining in Oslo, so take a coat, and an umbrella if you have far to walk.';
const OTHER = 'I am only a mock model, and the one thing that I can help you with is the weather in Oslo.';

function step(text: string, call?: Part): Result {
  const id = 'text';
  const chunks: Part[] = [
    { type: 'text-start', id },
    ...text.split(/(?= )/).map((delta): Part => ({ type: 'text-delta', id, delta })),
    { type: 'text-end', id },
    ...(call ? [call] : []),
    {
      type: 'finish',
      finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined },
      usage: {
        inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: undefined, text: undefined, reasoning: undefined },
      },
    },
  ];
  return { stream: simulateReadableStream({ chunks, initialDelayInMs: 300, chunkDelayInMs: 30 }) };
}

export const mockModel = new MockLanguageModelV3({
  async doStream({ prompt }) {
    const last = prompt.at(-1);
    if (last?.role === 'tool') return step(FORECAST);
    if (!/weather/i.test(JSON.stringify(last?.content))) return step(OTHER);
    const toolCallId = `call-${prompt.length}`;
    return step(LOOKING, { type: 'tool-call', toolCallId, toolName: 'weather', input: '{"city":"Oslo"}' });
  },
});
