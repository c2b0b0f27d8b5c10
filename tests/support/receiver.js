import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** A route that keeps the body of each request in its `bodies`. */
export function receiver() {
  const route = async (request, response) => {
    route.bodies.push(await text(request));
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  };
  const lines = () =>
    route.bodies
      .join('')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return Object.assign(route, { bodies: [], lines });
}

/** Waits for `condition` to give something, and returns that. */
export async function eventually(condition, timeoutMs = 20_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Still waiting for ${condition}`);
    await sleep(20);
  }
}
