import { readFileSync, readdirSync, statSync } from 'node:fs';
import { extname, join, sep } from 'node:path';

const TYPES = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.wasm': 'application/wasm' };

/** Routes for `serve` that offer a folder's files under `path`. `headersOf` may change each one's headers. */
export function folderRoutes(folder, path, headersOf = () => ({ 'access-control-allow-origin': '*' })) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  const send = (name) => (request, response) => {
    const headers = { 'content-type': TYPES[extname(name)], ...headersOf(name) };
    response.writeHead(200, Object.fromEntries(Object.entries(headers).filter(([, value]) => value)));
    response.end(readFileSync(join(folder, name)));
  };
  return Object.fromEntries(files.map((name) => [path + name.replaceAll(sep, '/'), send(name)]));
}
