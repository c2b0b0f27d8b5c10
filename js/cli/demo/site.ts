// Serves the demo page's files, and replays its recordings over HTTP with their timing.
import { readFile, readdir } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, extname, join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Recording } from 'streamgauge';
import { sendText } from '../listen.js';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** The page asks for the library in `streamgauge/`. The package holds no second copy of it. */
export interface Folders {
  page: string;
  library: string;
}

export const packagedFolders = (): Folders => ({
  page: fileURLToPath(new URL('../build/site', import.meta.url)),
  library: fileURLToPath(new URL('../dist', import.meta.url)),
});

export const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0] as string;

async function replay(file: string, response: ServerResponse): Promise<void> {
  const recording = JSON.parse(await readFile(file, 'utf8')) as Recording;
  const startedAt = performance.now();
  /** Waits by the clock, so that late timers do not add up, and says whether anyone is still reading. */
  const reach = async (atMs: number): Promise<boolean> => {
    const wait = startedAt + atMs - performance.now();
    if (wait > 0) await sleep(wait);
    return !response.destroyed;
  };
  if (!(await reach(recording.headersAtMs))) return;
  response.writeHead(recording.status, { 'content-type': recording.contentType }).flushHeaders();
  for (const [atMs, bytes] of recording.chunks) {
    if (!(await reach(atMs))) return;
    response.write(Buffer.from(bytes as string, 'base64'));
  }
  if (await reach(recording.endAtMs)) response.end();
}

async function sendFile(folder: string, path: string, response: ServerResponse): Promise<void> {
  const file = join(folder, decodeURIComponent(path).replace(/\/$/, '/index.html'));
  if (!file.startsWith(folder + sep)) return sendText(response, 404, 'Not found.');
  const body = await readFile(file);
  response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(body);
}

async function route(
  { page, library }: Folders,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = pathOf(request);
  const recordings = join(page, 'demo', 'recordings');
  // Whatever follows the name is ignored, so a client may add its provider's usual path.
  const [, name] = /^\/demo\/([\w-]+)\//.exec(path) ?? [];
  if (name) return replay(join(recordings, `${name}.json`), response);
  if (request.method !== 'GET' && request.method !== 'HEAD')
    return sendText(response.setHeader('allow', 'GET, HEAD'), 405, 'This address takes only GET.');
  if (path.startsWith('/streamgauge/')) return sendFile(library, path.slice('/streamgauge'.length), response);
  if (path !== '/demo/recordings.json') return sendFile(page, path, response);
  const list = (await readdir(recordings)).map((file) => ({ name: basename(file, '.json') }));
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(list));
}

export function serveSite(
  folders: Folders,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  request.resume();
  response.setHeader('cache-control', 'no-store');
  return route(folders, request, response).catch(() => sendText(response, 404, 'Not found.'));
}
