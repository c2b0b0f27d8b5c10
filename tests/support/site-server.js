// The server of `streamgauge demo`, for a site that was built anywhere.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { importFromCommand } from './www-source.js';

const { serveSite } = await importFromCommand('demo/site.ts');

export const createDemoServer = (page) =>
  createServer((request, response) =>
    serveSite({ page, library: join(page, 'streamgauge') }, request, response),
  );

export async function listen(server, port) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server.address().port;
}
