// Serves the built site, and replays the recordings in `tests/recordings/` over HTTP with their timing.
import { readFileSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from './paths.js';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

function loadRecordings() {
  const folder = join(root, 'tests', 'recordings');
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return new Map(
    files.map((file) => [basename(file, '.json'), JSON.parse(readFileSync(join(folder, file), 'utf8'))]),
  );
}

function refuse(response, status, message, headers) {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', ...headers }).end(`${message}\n`);
}

async function replay({ status, contentType, headersAtMs, chunks, endAtMs }, response) {
  const startedAt = performance.now();
  /** Waits by the clock, so that late timers do not add up, and says whether anyone is still reading. */
  const reach = async (atMs) => {
    const wait = startedAt + atMs - performance.now();
    if (wait > 0) await sleep(wait);
    return !response.destroyed;
  };
  if (!(await reach(headersAtMs))) return;
  response.writeHead(status, { 'content-type': contentType, 'cache-control': 'no-store' }).flushHeaders();
  for (const [atMs, bytes] of chunks) {
    if (!(await reach(atMs))) return;
    response.write(Buffer.from(bytes, 'base64'));
  }
  if (await reach(endAtMs)) response.end();
}

async function sendFile(folder, pathname, response) {
  try {
    const path = join(folder, decodeURIComponent(pathname).replace(/\/$/, '/index.html'));
    if (!path.startsWith(folder + sep)) return refuse(response, 404, 'Not found.');
    const body = await readFile(path);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache' }).end(body);
  } catch {
    refuse(response, 404, 'Not found.');
  }
}

/** A server, not yet listening, for the site in `folder`. */
export function createDemoServer(folder) {
  const recordings = loadRecordings();
  return createServer((request, response) => {
    request.resume();
    const [pathname] = request.url.split('?');
    // Whatever follows the name is ignored, so a client may add its provider's usual path.
    const [, name] = pathname.match(/^\/demo\/([\w-]+)\//) ?? [];
    if (name) {
      if (!recordings.has(name)) return refuse(response, 404, `There is no recording named ${name}.`);
      return replay(recordings.get(name), response);
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return refuse(response, 405, 'Only recordings take a POST.', { allow: 'GET, HEAD' });
    }
    if (pathname !== '/demo/recordings.json') return sendFile(folder, pathname, response);
    response.writeHead(200, { 'content-type': TYPES['.json'], 'cache-control': 'no-store' });
    response.end(JSON.stringify([...recordings].map(([name, { note }]) => ({ name, note }))));
  });
}

/** Listens on loopback, and gives the port. */
export function listen(server, port) {
  return new Promise((resolve, reject) => {
    server.once('error', reject);
    server.listen(port, '127.0.0.1', () => {
      server.off('error', reject);
      resolve(server.address().port);
    });
  });
}
