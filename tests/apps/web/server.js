// Serves the apps that are npm packages, each at its own path.
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { text } from 'node:stream/consumers';
import { buildSync } from 'esbuild';
import OpenAI from 'openai';

const FILE_TYPES = { '.js': 'text/javascript; charset=utf-8', '.wasm': 'application/wasm' };
const TAG = '<script src="/streamgauge/streamgauge.js"></script>';
const PAGES = {
  '/assistant-ui': `<main></main><script src="/assistant-ui.js"></script>`,
  '/deep-chat': `<script type="module" src="/node_modules/deep-chat/dist/deepChat.bundle.js"></script>
    <deep-chat connect='{"url":"/deep-chat/answer","stream":true}' style="width:90vw;height:90vh"></deep-chat>`,
  '/htmx': `<script src="/node_modules/htmx.org/dist/htmx.js"></script>
    <script src="/node_modules/htmx-ext-sse/dist/sse.js"></script>
    <form hx-post="/htmx/ask" hx-swap="beforebegin" hx-on::after-request="reset()"><input name="question"></form>`,
};

buildSync({ entryPoints: ['assistant-ui.jsx'], outdir: '.', bundle: true, minify: true, jsx: 'automatic' });

const asHtml = (words) => words.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/\n/g, '<br>');

const event = (data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

/** Sends the events that `eventsOf` makes of each of the model's deltas, and breaks off if the model does. */
async function relay(response, eventsOf, ending = '') {
  const messages = [{ role: 'user', content: 'Why?' }];
  const stream = await new OpenAI().chat.completions.create({ model: 'test-model', messages, stream: true });
  response.setHeader('content-type', 'text/event-stream');
  try {
    for await (const { choices } of stream) response.write(eventsOf(choices[0].delta).map(event).join(''));
    response.end(ending);
  } catch {
    response.destroy();
  }
}

/** The AI SDK's stream, in which each part of a message is opened and closed. */
function relayParts(response) {
  let open;
  function eventsOf({ role, content, reasoning_content: thought }) {
    if (role) return [{ type: 'start' }];
    const kind = thought ? 'reasoning' : content && 'text';
    const events = [];
    if (open && open !== kind) events.push({ type: `${open}-end`, id: open });
    if (kind && open !== kind) events.push({ type: `${kind}-start`, id: kind });
    open = kind;
    return [
      ...events,
      kind ? { type: `${kind}-delta`, id: kind, delta: thought ?? content } : { type: 'finish' },
    ];
  }
  response.setHeader('x-vercel-ai-ui-message-stream', 'v1');
  return relay(response, eventsOf, event('[DONE]'));
}

let isAsked = false;

const ROUTES = {
  '/assistant-ui/answer': (_, response) => relayParts(response),
  '/deep-chat/answer': (_, response) =>
    relay(response, ({ content }) => (content ? [{ text: content }] : [])),
  '/htmx/answer'(_, response) {
    // An EventSource comes back after a break, and this status tells it to stop.
    if (!isAsked) return response.writeHead(204).end();
    isAsked = false;
    const eventsOf = ({ content }) => (content ? [`<span>${asHtml(content)}</span>`] : []);
    return relay(response, eventsOf, 'event: end\ndata:\n\n');
  },
  async '/htmx/ask'(request, response) {
    isAsked = true;
    const question = new URLSearchParams(await text(request)).get('question');
    const listening = 'hx-ext="sse" sse-connect="/htmx/answer" sse-swap="message" sse-close="end"';
    response.end(`<h4>${asHtml(question)}</h4><div ${listening} hx-swap="beforeend"></div>`);
  },
};

createServer((request, response) => {
  const { pathname } = new URL(request.url, 'http://app');
  if (ROUTES[pathname]) return ROUTES[pathname](request, response);
  const type = FILE_TYPES[extname(pathname)];
  response.setHeader('content-type', type ?? 'text/html; charset=utf-8');
  if (type) createReadStream(`.${pathname}`).pipe(response);
  else response.end(`<!doctype html>${TAG}${PAGES[pathname] ?? ''}`);
}).listen(process.env.PORT, '127.0.0.1');
