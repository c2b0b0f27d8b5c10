// `streamgauge serve`, read over HTTP by the providers' own clients.
import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { GoogleGenAI } from '@google/genai';
import { encode } from 'gpt-tokenizer';
import { DefaultChatTransport, readUIMessageStream } from 'ai';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Ollama } from 'ollama';
import OpenAI from 'openai';
import { zodFunction, zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { z } from 'zod';
import { startServe, streamgauge } from '../support/cli.js';
import { temporaryFolder } from '../support/programs.js';

const folder = temporaryFolder();
const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));

const TEXT = 'She said "id":"msg_simulated" \\ left.\n\ndata: {"a": 1}\n你好 👩‍👩‍👧 \u2028 the end';
const profile = { ttftMs: 5, tokensPerSecond: 5000, reasoningTokens: 8 };
const SERVED = [
  ...['--text', file('answer.txt', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ...['--profile', file('profile.json', JSON.stringify(profile))],
];
const { url, close } = await startServe(...SERVED);
after(close);

const clientsOf = (origin) => ({
  openai: new OpenAI({ apiKey: 'any', baseURL: `${origin}/v1`, maxRetries: 0 }),
  anthropic: new Anthropic({ apiKey: 'any', baseURL: origin, maxRetries: 0 }),
  gemini: new GoogleGenAI({ apiKey: 'any', httpOptions: { baseUrl: origin } }),
  ollama: new Ollama({ host: origin }),
});
const { openai, anthropic, gemini, ollama } = clientsOf(url);
const ask = { model: 'any', messages: [{ role: 'user', content: 'Hello' }] };

async function joined(items, textOf) {
  let text = '';
  for await (const item of await items) text += textOf(item) ?? '';
  return text;
}

test("OpenAI's client", async () => {
  const { choices, usage, id } = await openai.chat.completions.create(ask);
  assert.deepEqual([choices[0].message.content, choices[0].finish_reason], [TEXT, 'stop']);
  assert.ok(choices[0].message.reasoning_content && usage.completion_tokens > 8);
  const streamed = await openai.chat.completions.stream(ask).finalChatCompletion();
  assert.equal(streamed.choices[0].message.content, TEXT);
  assert.notEqual(streamed.id, id);
  const input = { model: 'any', input: 'Hello' };
  assert.equal((await openai.responses.create(input)).output_text, TEXT);
  assert.equal((await openai.responses.stream(input).finalResponse()).output_text, TEXT);
  assert.equal(await joined(openai.models.list(), ({ id }) => id), 'simulated');
});

test("Anthropic's client", async () => {
  const whole = await anthropic.messages.create({ ...ask, max_tokens: 99 });
  const streamed = await anthropic.messages.stream({ ...ask, max_tokens: 99 }).finalMessage();
  assert.equal(whole.content[1].text, TEXT);
  for (const key of ['content', 'stop_reason', 'usage']) assert.deepEqual(whole[key], streamed[key]);
  assert.equal(await joined(anthropic.models.list(), ({ id }) => id), 'simulated');
});

test("Gemini's client", async () => {
  const input = { model: 'any', contents: 'Hello' };
  assert.equal((await gemini.models.generateContent(input)).text, TEXT);
  assert.equal(await joined(gemini.models.generateContentStream(input), ({ text }) => text), TEXT);
  assert.equal(await joined(gemini.models.list(), ({ name }) => name), 'models/simulated');
});

test("Ollama's client", async () => {
  assert.equal((await ollama.chat(ask)).message.content, TEXT);
  assert.equal(await joined(ollama.chat({ ...ask, stream: true }), ({ message }) => message.content), TEXT);
  const input = { model: 'any', prompt: 'Hello' };
  assert.equal((await ollama.generate(input)).response, TEXT);
  assert.equal(await joined(ollama.generate({ ...input, stream: true }), ({ response }) => response), TEXT);
  assert.equal((await ollama.list()).models[0].name, 'simulated');
});

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

test('embeddings have unit length, and put the text that shares words nearest', async () => {
  const input = ['Why is the sky blue?', 'The sky is blue from scattering.', 'Bread needs yeast.'];
  const byOpenai = async (options) =>
    (await openai.embeddings.create({ input, ...options })).data.map(({ embedding }) => embedding);
  const config = { outputDimensionality: 64 };
  const byGemini = await gemini.models.embedContent({ model: 'any', contents: input, config });
  for (const [[question, near, far], length] of [
    [await byOpenai({ model: 'text-embedding-3-small' }), 1536],
    [await byOpenai({ model: 'text-embedding-3-large', encoding_format: 'float' }), 3072],
    [await byOpenai({ model: 'any', dimensions: 256 }), 256],
    [byGemini.embeddings.map(({ values }) => values), 64],
    [(await ollama.embed({ model: 'nomic-embed-text', input })).embeddings, 768],
  ]) {
    assert.equal(question.length, length);
    assert.ok(Math.abs(dot(question, question) - 1) < 1e-6);
    assert.ok(dot(question, near) > dot(question, far) && dot(question, far) >= 0.8);
  }
  assert.equal((await openai.embeddings.create({ model: 'any', input: [11, 22] })).data.length, 1);
  assert.equal((await ollama.embeddings({ model: 'all-minilm', prompt: 'Hi' })).embedding.length, 384);
  await assert.rejects(byOpenai({ model: 'any', dimensions: 1e9 }), /400.*dimensions/);
});

test('moderation flags nothing, and each count of a prompt is that of its text', async () => {
  const { results } = await openai.moderations.create({ input: ['One', 'Two'] });
  assert.deepEqual(
    results.map(({ flagged, categories }) => flagged || categories['self-harm']),
    [false, false],
  );
  const content = 'Why is the sky blue, and the sunset red?';
  const asked = { model: 'any', messages: [{ role: 'user', content }] };
  const counts = [
    (await anthropic.messages.countTokens(asked)).input_tokens,
    (await anthropic.messages.create({ ...asked, max_tokens: 1 })).usage.input_tokens,
    (await openai.responses.inputTokens.count({ model: 'any', input: content })).input_tokens,
    (await openai.chat.completions.create(asked)).usage.prompt_tokens,
    (await gemini.models.countTokens({ model: 'any', contents: content })).totalTokens,
    (await ollama.chat(asked)).prompt_eval_count,
  ];
  assert.deepEqual(counts, Array(6).fill(encode(content).length));
});

test('each API gives JSON for a schema', async () => {
  const Topic = z.object({ topic: z.enum(['sales', 'help']), queries: z.array(z.string()).min(2) });
  const schema = z.toJSONSchema(Topic);
  const response_format = zodResponseFormat(Topic, 'topic');
  const text = { format: zodTextFormat(Topic, 'topic') };
  const output_config = { format: zodOutputFormat(Topic) };
  const inCapitals = {
    type: 'OBJECT',
    properties: {
      topic: { type: 'STRING', enum: ['sales'] },
      queries: { type: 'ARRAY', minItems: '2', items: { type: 'STRING' } },
    },
  };
  const byGemini = async (config) =>
    (await gemini.models.generateContent({ model: 'any', contents: 'Hi', config })).text;
  for (const json of [
    (await openai.chat.completions.parse({ ...ask, response_format })).choices[0].message.content,
    (await openai.responses.stream({ model: 'any', input: 'Hi', text }).finalResponse()).output_text,
    (await anthropic.messages.create({ ...ask, max_tokens: 99, output_config })).content.at(-1).text,
    await byGemini({ responseMimeType: 'application/json', responseJsonSchema: schema }),
    await byGemini({ responseMimeType: 'application/json', responseSchema: inCapitals }),
    (await ollama.chat({ ...ask, format: schema })).message.content,
  ])
    Topic.parse(JSON.parse(json));
  const anyJson = await openai.chat.completions.create({ ...ask, response_format: { type: 'json_object' } });
  assert.equal(typeof JSON.parse(anyJson.choices[0].message.content), 'object');
  assert.equal(typeof JSON.parse((await ollama.chat({ ...ask, format: 'json' })).message.content), 'object');
});

test('seeded schemas each get a value that they allow, and an impossible one gets a reason', async () => {
  let seed = 7;
  const pick = (...choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const Tree = z.lazy(() => z.object({ children: z.array(Tree), next: Tree.nullable() }));
  const leaves = [
    ...[z.string().min(20), z.string().max(3), z.string().regex(/^[A-Z]{3}-\d+$/), z.email(), z.uuid()],
    ...[z.iso.datetime(), z.url(), z.int(), z.int().gt(5).multipleOf(3), z.number().gt(0).lt(1)],
    ...[z.number().max(-2), z.boolean(), z.null(), z.literal(0), z.enum(['a', 'b']), z.any(), Tree],
  ];
  const draw = (depth) =>
    depth === 0
      ? pick(...leaves)
      : pick(
          (inner) => z.object({ a: inner(), b: inner().optional(), c: inner() }),
          (inner) => z.array(inner()).min(pick(0, 1, 3)),
          (inner) => z.tuple([inner(), inner()]),
          (inner) => z.union([inner(), inner()]).nullable(),
          (inner) => z.record(z.string(), inner()),
          (inner) => z.intersection(z.looseObject({ a: inner() }), z.looseObject({ b: inner() })),
        )(() => draw(depth - 1));
  const valueFor = async (format) => JSON.parse((await ollama.chat({ ...ask, format })).message.content);
  const schemas = Array.from({ length: 60 }, (_, index) => z.object({ value: draw(index % 4) }));
  const Bounded = z.object(Object.fromEntries(leaves.slice(0, 11).entries()));
  const output_config = { format: zodOutputFormat(Bounded) };
  Bounded.parse((await anthropic.messages.parse({ ...ask, max_tokens: 999, output_config })).parsed_output);
  for (const schema of schemas)
    schema.parse(await valueFor(z.toJSONSchema(schema, { target: pick('draft-7', 'draft-2020-12') })));

  for (const [schema, reason] of [
    [{ type: 'object', properties: { self: { $ref: '#' } }, required: ['self'] }, /holds itself/],
    [{ type: 'array', minItems: 1e9 }, /too large/],
    [{ $ref: '#/$defs/gone' }, /has no #\/\$defs\/gone/],
  ]) {
    const response_format = { type: 'json_schema', json_schema: { name: 'x', schema } };
    await assert.rejects(openai.chat.completions.create({ ...ask, response_format }), reason);
  }
});

const Search = z.object({ query: z.string(), limit: z.int().min(1) });
const parameters = z.toJSONSchema(Search);
const names = ['weather', 'search'];

/** Each asks, runs the tool that is called, and asks again. It gives the call's name, its arguments and the answer. */
const TOOL_ROUNDS = {
  async 'OpenAI Chat'({ openai }, isRequired) {
    const tools = names.map((name) => zodFunction({ name, parameters: Search }));
    const tool_choice = isRequired ? { type: 'function', function: { name: 'search' } } : undefined;
    const call = (messages) => openai.chat.completions.stream({ ...ask, messages, tools, tool_choice });
    const { message, finish_reason } = (await call(ask.messages).finalChatCompletion()).choices[0];
    assert.equal(finish_reason, 'tool_calls');
    const [{ id, function: used }] = message.tool_calls;
    const result = { role: 'tool', tool_call_id: id, content: 'Found' };
    return [used.name, used.parsed_arguments, await call([...ask.messages, message, result]).finalContent()];
  },
  async 'OpenAI Responses'({ openai }, isRequired) {
    const tools = [{ type: 'web_search' }, ...names.map((name) => ({ type: 'function', name, parameters }))];
    const options = {
      model: 'any',
      tools,
      tool_choice: isRequired ? { type: 'function', name: 'search' } : 'auto',
    };
    const { id, output } = await openai.responses.create({ ...options, input: 'Hi' });
    const { name, call_id, arguments: json } = output.at(-1);
    const input = [{ type: 'function_call_output', call_id, output: 'Found' }];
    const { output_text } = await openai.responses.create({ ...options, previous_response_id: id, input });
    return [name, JSON.parse(json), output_text];
  },
  async Anthropic({ anthropic }, isRequired) {
    const tools = names.map((name) => ({ name, input_schema: parameters }));
    const tool_choice = isRequired ? { type: 'tool', name: 'search' } : undefined;
    const call = (messages) =>
      anthropic.messages.stream({ ...ask, max_tokens: 99, messages, tools, tool_choice }).finalMessage();
    const { content, stop_reason } = await call(ask.messages);
    assert.equal(stop_reason, 'tool_use');
    const { id, name, input } = content.at(-1);
    const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'Found' }] };
    return [
      name,
      input,
      (await call([...ask.messages, { role: 'assistant', content }, result])).content.at(-1).text,
    ];
  },
  async Gemini({ gemini }, isRequired) {
    const functionDeclarations = names.map((name) => ({ name, parametersJsonSchema: parameters }));
    const functionCallingConfig = isRequired ? { mode: 'ANY', allowedFunctionNames: ['search'] } : {};
    const config = { tools: [{ functionDeclarations }], toolConfig: { functionCallingConfig } };
    const chat = gemini.chats.create({ model: 'any', config });
    const [{ name, args }] = (await chat.sendMessage({ message: 'Hi' })).functionCalls;
    const { text } = await chat.sendMessage({ message: { functionResponse: { name, response: {} } } });
    return [name, args, text];
  },
  async Ollama({ ollama }) {
    const tools = names.map((name) => ({ type: 'function', function: { name, parameters } }));
    const { message } = await ollama.chat({ ...ask, tools });
    const messages = [...ask.messages, message, { role: 'tool', content: 'Found' }];
    const { name, arguments: input } = message.tool_calls[0].function;
    return [name, input, (await ollama.chat({ ...ask, messages, tools })).message.content];
  },
};

test('it calls the tool that a request requires or --tool names, and answers once it has the result', async (t) => {
  const calling = await startServe(...SERVED, '--tool', 'search');
  t.after(calling.close);
  for (const [api, round] of Object.entries(TOOL_ROUNDS)) {
    // Ollama's API cannot require a tool.
    for (const isRequired of api === 'Ollama' ? [false] : [false, true]) {
      const [name, input, answer] = await round(clientsOf(isRequired ? url : calling.url), isRequired);
      assert.deepEqual([name, Search.safeParse(input).success, answer], ['search', true, TEXT], api);
    }
  }

  const tools = names.map((name) => zodFunction({ name, parameters: Search }));
  const calledBy = async (origin, options) => {
    const { choices } = await clientsOf(origin).openai.chat.completions.create({ ...ask, tools, ...options });
    return choices[0].message.tool_calls?.[0].function.name;
  };
  const round = [
    ...ask.messages,
    { role: 'assistant', tool_calls: [{ id: '1', function: { name: 'search' } }] },
    { role: 'tool', tool_call_id: '1', content: 'Found' },
  ];
  const weather = { type: 'function', function: { name: 'weather' } };
  assert.equal(await calledBy(url, {}), undefined);
  assert.equal(await calledBy(url, { tool_choice: 'required' }), 'weather');
  assert.equal(await calledBy(url, { tool_choice: weather, messages: round }), 'weather');
  assert.equal(await calledBy(calling.url, { tool_choice: 'none' }), undefined);
  assert.equal(await calledBy(calling.url, { messages: [...round, ...ask.messages] }), 'search');
});

test('each API keeps to a token limit, and says that it did', async () => {
  const chat = (await openai.chat.completions.create({ ...ask, max_completion_tokens: 2 })).choices[0];
  const response = await openai.responses.create({ model: 'any', input: 'Hi', max_output_tokens: 2 });
  const message = await anthropic.messages.create({ ...ask, max_tokens: 2 });
  const config = { maxOutputTokens: 2 };
  const generated = await gemini.models.generateContent({ model: 'any', contents: 'Hi', config });
  const line = await ollama.chat({ ...ask, options: { num_predict: 2 } });
  assert.deepEqual(
    [
      [chat.message.content, chat.finish_reason],
      [response.output_text, response.incomplete_details.reason],
      [message.content[0].text, message.stop_reason],
      [generated.text, generated.candidates[0].finishReason],
      [line.message.content, line.done_reason],
    ],
    ['length', 'max_output_tokens', 'max_tokens', 'MAX_TOKENS', 'length'].map((reason) => [
      'She said',
      reason,
    ]),
  );
  assert.equal((await ollama.chat({ ...ask, options: { num_predict: -1 } })).message.content, TEXT);
});

test('no id of a response, an item or a call repeats', async () => {
  const ids = [];
  for (const tool_choice of ['none', 'none', 'required', 'required']) {
    const tool = { name: 'search', parameters };
    const response = await openai.responses.create({ model: 'any', input: 'Hi', tools: [tool], tool_choice });
    const chat = await openai.chat.completions.create({ ...ask, tools: [{ function: tool }], tool_choice });
    const message = await anthropic.messages.create({
      ...{ ...ask, max_tokens: 99, tools: [{ name: 'search', input_schema: parameters }] },
      tool_choice: { type: tool_choice === 'none' ? 'none' : 'any' },
    });
    const parts = [response, ...response.output, chat, message, ...message.content];
    for (const { id, call_id } of [...parts, ...(chat.choices[0].message.tool_calls ?? [])])
      ids.push(id, call_id);
  }
  const given = ids.filter(Boolean);
  assert.deepEqual([given.length, new Set(given).size], [26, 26]);
});

test("the AI SDK's chat, at the path that it shares with Ollama, and plain text", async () => {
  const transport = new DefaultChatTransport({ api: `${url}/api/chat` });
  const stream = await transport.sendMessages({ chatId: 'chat', messages: [], trigger: 'submit-message' });
  let parts;
  for await (const message of readUIMessageStream({ stream })) parts = message.parts;
  assert.equal(parts.at(-1).text, TEXT);
  assert.equal(await (await fetch(`${url}/text`)).text(), TEXT);
});

test('it binds to loopback, allows any page, and outlives bad requests and hang-ups', async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
  const chat = `${url}/v1/chat/completions`;
  const headers = { origin: 'http://localhost:3000', 'access-control-request-headers': 'authorization' };
  const preflight = await fetch(chat, { method: 'OPTIONS', headers });
  assert.equal(preflight.headers.get('access-control-allow-origin'), headers.origin);
  assert.equal(preflight.headers.get('access-control-allow-headers'), 'authorization');
  assert.equal((await fetch(chat, { method: 'POST', body: '{"stream":' })).status, 400);
  assert.equal((await fetch(`${url}/v1/embeddings`, { method: 'POST', body: '{}' })).status, 400);
  assert.equal((await fetch(`${url}/v1/images/edits`, { method: 'POST', body: '{}' })).status, 404);
  await (await fetch(chat, { method: 'POST', body: '{"stream":true}' })).body.cancel();
  assert.equal((await fetch(chat, { method: 'POST', body: 'null' })).status, 200);

  const second = await streamgauge(['serve', '--port', new URL(url).port]);
  assert.equal(second.status, 2);
  assert.match(second.stderr, /is in use\. Choose another with --port/);
});

test("a trace's tool call is whole in each unstreamed reply", async (t) => {
  const chunks = [5, 10, 15].map((atMs) => [atMs, 'tool-call', 4, 1]);
  const replay = await startServe('--trace', file('trace.json', JSON.stringify({ schema: 1, chunks })));
  t.after(replay.close);
  const { openai, anthropic, gemini, ollama } = clientsOf(replay.url);
  const input = JSON.parse(
    (await openai.chat.completions.create(ask)).choices[0].message.tool_calls[0].function.arguments,
  );
  assert.deepEqual((await anthropic.messages.create({ ...ask, max_tokens: 99 })).content[0].input, input);
  assert.deepEqual(
    (await gemini.models.generateContent({ model: 'any', contents: 'Hi' })).functionCalls[0].args,
    input,
  );
  assert.deepEqual((await ollama.chat(ask)).message.tool_calls[0].function.arguments, input);
});
