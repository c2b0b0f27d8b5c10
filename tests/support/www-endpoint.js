import { text } from 'node:stream/consumers';
import { serve } from './server.js';

export const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': 'authorization, content-type, x-key',
};

/** A chat endpoint on another origin than the page, with the requests that it got. */
export async function endpoint(t, respond) {
  const requests = [];
  const server = await serve({
    '/v1/chat/completions': async (request, response, url) => {
      if (request.method === 'OPTIONS') return response.writeHead(204, CORS).end();
      requests.push({ headers: request.headers, query: url.search, body: JSON.parse(await text(request)) });
      return respond(request, response);
    },
  });
  t.after(server.close);
  return { origin: server.origin, requests };
}
