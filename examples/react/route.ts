// The server's side of `useChat`: a route handler as Next.js or Hono would take it.
import { type UIMessage, convertToModelMessages, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';
import { mockModel } from './mock-model.js';

const weather = tool({
  description: 'The weather in a city',
  inputSchema: z.object({ city: z.string() }),
  async execute({ city }) {
    await new Promise((done) => setTimeout(done, 2000));
    return { city, celsius: 7, sky: 'rain' };
  },
});

export async function POST(request: Request): Promise<Response> {
  const { messages } = (await request.json()) as { messages: UIMessage[] };
  return streamText({
    model: mockModel,
    messages: await convertToModelMessages(messages),
    tools: { weather },
    stopWhen: stepCountIs(3),
  }).toUIMessageStreamResponse();
}
