// A chat app of the usual kind, on OpenAI's client: it moderates and classifies the question, retrieves a passage,
// runs a tool, streams the answer and writes a title. It takes PORT and OPENAI_BASE_URL from the environment.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import OpenAI from 'openai';
import { zodFunction, zodResponseFormat } from 'openai/helpers/zod';
import { z } from 'zod';
import { chatPage } from './cli.js';

const PASSAGES = ['Bread needs yeast and time.', 'The sky is blue because air scatters light.'];
const openai = new OpenAI({ apiKey: 'unused', maxRetries: 0 });
const model = 'gpt-5-mini';
const tools = [zodFunction({ name: 'weather', parameters: z.object({ city: z.string() }) })];
const Intent = zodResponseFormat(z.object({ intent: z.enum(['question', 'chatter']) }), 'intent');

async function retrieve(question) {
  const input = [question, ...PASSAGES];
  const { data } = await openai.embeddings.create({ model: 'text-embedding-3-small', input });
  const [asked, ...known] = data.map(({ embedding }) => embedding);
  const scores = known.map((vector) => vector.reduce((sum, value, index) => sum + value * asked[index], 0));
  return PASSAGES[scores.indexOf(Math.max(...scores))];
}

async function relay(options, response) {
  const stream = await openai.chat.completions.create({ model, ...options, stream: true });
  response.setHeader('content-type', 'text/event-stream');
  for await (const chunk of stream) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.end('data: [DONE]\n\n');
}

async function answer(messages, response, max_tokens) {
  const question = messages[0].content;
  const { results } = await openai.moderations.create({ input: question });
  const { choices } = await openai.chat.completions.parse({ model, messages, response_format: Intent });
  const startedAt = performance.now();
  const passage = await retrieve(question);
  response.setHeader('server-timing', `retrieval;dur=${performance.now() - startedAt}`);
  if (results[0].flagged || choices[0].message.parsed.intent !== 'question' || !passage.includes('sky'))
    throw new Error('the question was turned down');
  const [{ message }] = (await openai.chat.completions.parse({ model, messages, tools })).choices;
  const [{ id, function: call }] = message.tool_calls;
  const result = { role: 'tool', tool_call_id: id, content: `Sunny in ${call.parsed_arguments.city}` };
  const context = { role: 'system', content: passage };
  await relay({ messages: [context, ...messages, message, result], tools, max_tokens }, response);
}

const CONTROLS = `<nav></nav><form><input placeholder="Message"></form><script>
  document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const { value: content } = event.target[0];
    event.target.reset();
    ask(content);
    const body = JSON.stringify({ messages: [{ role: 'user', content }] });
    const events = await (await fetch('/title', { method: 'POST', body })).text();
    const chunks = events.match(/\\{.*/g).map((json) => JSON.parse(json).choices[0].delta.content);
    document.querySelector('nav').textContent = chunks.join('');
  };
</script>`;

// The chat at /terse stops early, as one that is broken would.
createServer(async (request, response) => {
  const [, chat] = request.url.split(/[/?]/);
  if (request.method === 'GET')
    return response.writeHead(200, { 'content-type': 'text/html' }).end(chatPage(`/${chat}`, CONTROLS));
  const { messages } = JSON.parse(await text(request));
  if (chat === 'title')
    await relay({ messages: [{ role: 'system', content: 'Name it.' }], max_tokens: 4 }, response);
  else await answer(messages, response, chat === 'terse' ? 70 : undefined);
}).listen(process.env.PORT, '127.0.0.1');
