// The collector's addresses. The Field view reads the files and works its figures out in the browser, so no question
// that is asked of it holds up a beacon.
import { readFile } from 'node:fs/promises';
import { type IncomingMessage, type Server, type ServerResponse, createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';
import { packagedFolders, pathOf, serveSite } from '../demo/site.js';
import { sendText } from '../listen.js';
import { readingRefusal } from './access.js';
import { DAY_FILE, type DayFiles } from './day-files.js';
import { Intake } from './intake.js';
import type { Metrics } from './metrics.js';
import type { Store } from './store.js';

/** `toBeacon` gives up after this long. */
const REQUEST_MS = 30_000;
/** Longer than load balancers keep an idle connection, so that none is closed under a request. */
const IDLE_CONNECTION_MS = 75_000;

const send = (response: ServerResponse, type: string, body: string | Buffer): void =>
  void response.writeHead(200, { 'content-type': type }).end(body);

async function sendPiece(
  files: DayFiles,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const from = Number(/[?&]from=(\d{1,15})/.exec(request.url ?? '')?.[1] ?? 0);
  const piece = DAY_FILE.test(name) && (await files.piece(name, from).catch(() => undefined));
  if (!piece) return sendText(response, 404, 'There is no such file.');
  const isPacked = /\bgzip\b/.test(request.headers['accept-encoding']?.toString() ?? '');
  if (isPacked) response.setHeader('content-encoding', 'gzip');
  const body = isPacked ? await promisify(gzip)(piece.lines, { level: constants.Z_BEST_SPEED }) : piece.lines;
  send(response.setHeader('streamgauge-next', piece.next), 'text/plain; charset=utf-8', body);
}

export function createCollector(store: Store, metrics: Metrics, token?: string): Server {
  const intake = new Intake(store, metrics);
  const folders = packagedFolders();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = pathOf(request);
    response.setHeader('x-content-type-options', 'nosniff').setHeader('cache-control', 'no-store');
    if (path === '/collect') return intake.answer(request, response);

    response.setHeader('cross-origin-resource-policy', 'same-origin').setHeader('x-frame-options', 'DENY');
    const refusal = readingRefusal(request, token);
    if (refusal?.[0] === 401)
      response.setHeader('www-authenticate', 'Basic realm="streamgauge", charset="UTF-8"');
    if (refusal) return sendText(response, ...refusal);
    if (request.method === 'GET') {
      if (path === '/metrics')
        return send(response, metrics.registry.contentType, await metrics.registry.metrics());
      if (path === '/reports')
        return send(response, 'application/json', JSON.stringify(await store.files.list()));
      if (path.startsWith('/reports/'))
        return sendPiece(store.files, path.slice('/reports/'.length), request, response);
      if (path === '/') {
        const page = await readFile(join(folders.page, 'index.html'), 'utf8');
        return send(response, 'text/html; charset=utf-8', page.replace('<html', '<html data-collector'));
      }
    }
    return serveSite(folders, request, response);
  }

  // It rejects where the client hangs up.
  return createServer(
    { requestTimeout: REQUEST_MS, keepAliveTimeout: IDLE_CONNECTION_MS },
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
}
