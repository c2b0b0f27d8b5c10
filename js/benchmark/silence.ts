// What to say while a request hangs, long before its time-out says it.
import type { Running } from './exchange.js';
import { permissionHint } from './explain-network.js';
import type { Target } from './target.js';

const NOTABLE_MS = 3000;

/** A sentence on the request that has been silent for longest, or `null` where none has for long. */
export function describeSilence(target: Target, running: Set<Running>, timeoutMs: number): string | null {
  const [longest] = [...running].map((request) => request.silence()).sort((a, b) => b.ms - a.ms);
  if (!longest || longest.ms < NOTABLE_MS) return null;
  const time = `for ${Math.floor(longest.ms / 1000)} s. The time-out is ${timeoutMs / 1000} s.`;
  return longest.hasResponse
    ? `${target.name} has begun a response, but has sent nothing ${time}`
    : `${target.name} has not responded ${time}${permissionHint(target)}`;
}
