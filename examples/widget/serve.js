// Serves the chat, and answers it with recordings of a real model, each read at the time that it was recorded.
// After `npm run build`: node examples/widget/serve.js
import { readFileSync } from 'node:fs';
import { paced } from '../../tests/support/paced.js';
import { serve } from '../../tests/support/server.js';

const RECORDINGS = {
  'llamacpp-chat': 'direct',
  'nginx-ollama-ndjson': 'through nginx',
  'nginx-gzip': 'through nginx with gzip',
};

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const send = (type, body) => (request, response) =>
  response.writeHead(200, { 'content-type': type }).end(body);

export function serveChat() {
  const routes = {
    '/': read('index.html'),
    '/chat.js': send('text/javascript', read('chat.js')),
    '/chat.css': send('text/css', read('chat.css')),
  };
  const questions = Object.entries(RECORDINGS).map(([name, path]) => {
    const { note, chunks, contentType } = JSON.parse(read(`../../tests/recordings/${name}.json`));
    routes[`/${name}/api/chat`] = paced(
      chunks.map(([atMs, bytes]) => [atMs, Buffer.from(bytes, 'base64')]),
      { 'content-type': contentType },
    );
    return { name, path, prompt: note.match(/prompt "(.*)"/)[1] };
  });
  return serve({ ...routes, '/questions': send('application/json', JSON.stringify(questions)) });
}

if (process.argv[1] === import.meta.filename) console.log(`Open ${(await serveChat()).origin}`);
