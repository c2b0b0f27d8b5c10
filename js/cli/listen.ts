// What the commands that run a server have in common.
import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { numberIn } from './arguments.js';

export const readPort = numberIn({ min: 0, max: 65_535, whole: true });

/** Resolves with the server's URL. Port 0 is any free one. */
export async function listen(server: Server, port: number, host = '127.0.0.1'): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'EADDRNOTAVAIL' || cause.syscall === 'getaddrinfo')
      throw new Error(`${host} is not an address of this machine.`, { cause });
    const reason = cause.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${cause.code})`;
    throw new Error(`port ${port} ${reason}. Choose another with --port.`, { cause });
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export function sendText(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${message}\n`);
}
