// The providers' real clients read simulateFetch.
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { DefaultChatTransport, TextStreamChatTransport, readUIMessageStream } from 'ai';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import OpenAI from 'openai';
import { simulateFetch, timeline } from '../../dist/simulate.js';

const text = 'She said "hi" \\ left.\r\n\tdata: [DONE]\n\n你好 𠮷 👩‍👩‍👧 \u2028 <|endoftext|> the end ';
const profile = {
  ttftMs: 5,
  tokensPerSecond: 5000,
  reasoningTokens: 12,
  stalls: [{ afterTokens: 20, durationMs: 5, tool: true }],
};
const messages = [{ role: 'user', content: 'Hello' }];
// Nothing is sent: the address only has to be well formed.
const client = (fetch) => ({ apiKey: 'unused', baseURL: 'http://127.0.0.1', maxRetries: 0, fetch });
const joined = (parts, type, field) =>
  parts
    .filter((part) => part.type === type)
    .map((part) => part[field])
    .join('');

async function readChat(Transport, fetch) {
  const stream = await new Transport({ fetch }).sendMessages({ chatId: 'chat', messages: [] });
  let parts = [];
  for await (const message of readUIMessageStream({ stream, terminateOnError: true })) parts = message.parts;
  return { answer: joined(parts, 'text', 'text'), reasoning: joined(parts, 'reasoning', 'text') };
}

const CLIENTS = {
  async 'openai-chat'(fetch) {
    const stream = new OpenAI(client(fetch)).chat.completions.stream({ model: 'any', messages });
    let reasoning = '';
    for await (const chunk of stream) reasoning += chunk.choices[0].delta.reasoning_content ?? '';
    return { answer: await stream.finalContent(), reasoning };
  },
  async 'openai-responses'(fetch) {
    const stream = new OpenAI(client(fetch)).responses.stream({ model: 'any', input: 'Hello' });
    const events = [];
    for await (const event of stream) events.push(event);
    const answer = joined(events, 'response.output_text.delta', 'delta');
    assert.equal((await stream.finalResponse()).output_text, answer);
    return { answer, reasoning: joined(events, 'response.reasoning_summary_text.delta', 'delta') };
  },
  async anthropic(fetch) {
    const stream = new Anthropic(client(fetch)).messages.stream({ model: 'any', max_tokens: 99, messages });
    const { content } = await stream.finalMessage();
    return { answer: joined(content, 'text', 'text'), reasoning: joined(content, 'thinking', 'thinking') };
  },
  async gemini(fetch) {
    const { models } = new GoogleGenAI({
      apiKey: 'unused',
      httpOptions: { baseUrl: 'http://127.0.0.1', fetch },
    });
    const read = { answer: '', reasoning: '' };
    for await (const chunk of await models.generateContentStream({ model: 'any', contents: 'Hello' })) {
      read.answer += chunk.text ?? '';
      for (const part of chunk.candidates[0].content.parts) if (part.thought) read.reasoning += part.text;
    }
    return read;
  },
  'ai-sdk-ui': (fetch) => readChat(DefaultChatTransport, fetch),
  text: (fetch) => readChat(TextStreamChatTransport, fetch),
};

for (const [format, read] of Object.entries(CLIENTS)) {
  describe(format, () => {
    const failing = (fail) => read(simulateFetch(profile, { format, fail }));

    test('gets the exact text', async () => {
      const reasoning = format === 'text' ? '' : (await timeline(profile)).reasoning;
      assert.deepEqual(await read(simulateFetch(profile, { format, text })), { answer: text, reasoning });
    });

    test('gets it through a buffering proxy, in large chunks', async () => {
      const proxied = { ...profile, bufferBytes: 1000, tokensPerChunk: 3 };
      const { answer } = await read(simulateFetch(proxied, { format, sample: 'cjk' }));
      assert.equal(answer, (await timeline(profile, { sample: 'cjk' })).answer);
    });

    test('sees a 429, an error in the stream and a cut connection', async () => {
      const isAiSdk = format === 'ai-sdk-ui' || format === 'text';
      await assert.rejects(failing({ kind: 'http' }), isAiSdk ? /simulated failure/ : { status: 429 });
      await assert.rejects(
        failing({ kind: 'in-stream' }),
        format === 'text' ? /network/ : /simulated failure/,
      );
      await assert.rejects(failing({ kind: 'network' }), /(network|connection) error/i);
    });
  });
}

test('a client that retries gets through once the failures are used up', async () => {
  const fetch = simulateFetch(profile, { text, fail: { kind: 'http', times: 1, retryAfterSeconds: 0 } });
  const statuses = [];
  const watched = (...request) =>
    fetch(...request).then((response) => (statuses.push(response.status), response));
  const stream = new OpenAI({ ...client(watched), maxRetries: 1 }).chat.completions.stream({
    model: 'any',
    messages,
  });
  assert.equal(await stream.finalContent(), text);
  assert.deepEqual(statuses, [429, 200]);
});

test("a trace's tool call reaches the clients as a call with JSON arguments", async () => {
  const trace = { schema: 1, chunks: [[1, 'tool-call', 6, 6]] };
  const fetchAs = (format) => client(simulateFetch(trace, { format }));
  const chat = new OpenAI(fetchAs('openai-chat')).chat.completions.stream({ model: 'any', messages });
  const responses = new OpenAI(fetchAs('openai-responses')).responses.stream({
    model: 'any',
    input: 'Hello',
  });
  const claude = new Anthropic(fetchAs('anthropic')).messages.stream({
    model: 'any',
    max_tokens: 9,
    messages,
  });
  const [message, response, reply] = await Promise.all([
    chat.finalMessage(),
    responses.finalResponse(),
    claude.finalMessage(),
  ]);
  const expected = { query: ' word word' };
  assert.deepEqual(JSON.parse(message.tool_calls[0].function.arguments), expected);
  assert.deepEqual(JSON.parse(response.output[0].arguments), expected);
  assert.deepEqual(reply.content[0].input, expected);
});
