// The simulator over HTTP.
import { type IncomingMessage, type Server, type ServerResponse, createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Source, type TextOptions, simulateFetch } from 'streamgauge/simulate';
import { catalogueAt } from './catalogue.js';
import { BadRequest, type Fields } from './fields.js';
import { replyTo } from './reply.js';
import { type Route, routeOf } from './routes.js';
import { answerService } from './services.js';
import { wholeReply } from './whole-reply.js';

const LARGEST_REQUEST = 64 * 2 ** 20;

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

const sendError = (response: ServerResponse, code: number, message: string): void =>
  sendJson(response, code, { error: { code, message } });

function allowAnyOrigin({ headers }: IncomingMessage, response: ServerResponse): void {
  // A request with credentials is refused a wildcard.
  response.setHeader('access-control-allow-origin', headers.origin ?? '*');
  response.setHeader('access-control-allow-credentials', 'true');
  response.setHeader('access-control-allow-methods', 'GET, POST');
  response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*');
  response.setHeader('access-control-expose-headers', 'streamgauge-simulated, x-vercel-ai-ui-message-stream');
  response.setHeader('access-control-max-age', '600');
  response.setHeader('timing-allow-origin', '*');
  response.setHeader('vary', 'origin');
}

async function readBody(request: IncomingMessage): Promise<Fields> {
  let bytes = 0;
  request.on('data', ({ length }: Buffer) => (bytes += length) > LARGEST_REQUEST && request.destroy());
  const text = await readText(request);
  try {
    return Object(JSON.parse(text || '{}')) as Fields;
  } catch {
    throw new BadRequest('The request is not valid JSON.');
  }
}

/** Each read of the simulator's body holds whole events. */
async function* eventsOf(body: AsyncIterable<Uint8Array>, { rewrite }: Route): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body) {
    const events = decoder.decode(bytes);
    yield rewrite?.(events) ?? events;
  }
}

async function play(simulated: typeof fetch, route: Route, response: ServerResponse): Promise<void> {
  const hungUp = new AbortController();
  response.on('close', () => hungUp.abort());
  const { headers, body } = await simulated('/', { signal: hungUp.signal });
  headers.forEach((value, name) => response.setHeader(name, value));
  const events = eventsOf(body as AsyncIterable<Uint8Array>, route);
  if (route.streams) {
    response.flushHeaders();
    return pipeline(events, response);
  }
  const whole = wholeReply(route.format, await readText(events));
  if (whole) sendJson(response, 200, route.inList ? [whole] : whole);
  else sendError(response, 500, 'The replayed stream failed before its end.');
}

export function createModelServer(source: Source, words: TextOptions, tool?: string | true): Server {
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    allowAnyOrigin(request, response);
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();
    if (Number(request.headers['content-length']) > LARGEST_REQUEST) {
      return sendError(response, 413, 'The request is over 64 MiB.');
    }
    const url = new URL(`http://localhost${request.url}`);
    const body = await readBody(request);
    const route = routeOf(url, body);
    if (route) {
      const options = { ...(await replyTo(body, words, tool)), format: route.format };
      return play(simulateFetch(source, options), route, response);
    }
    const json = (await answerService(url.pathname, body)) ?? catalogueAt(url.pathname);
    if (json) sendJson(response, 200, json);
    else
      sendError(response, 404, `Nothing is at ${url.pathname}. "streamgauge serve --help" lists the paths.`);
  }

  return createServer((request, response) => {
    // It also rejects where the client hangs up, or where a trace replays a broken connection.
    answer(request, response).catch((error: unknown) =>
      error instanceof BadRequest ? sendError(response, 400, error.message) : response.destroy(),
    );
  });
}
