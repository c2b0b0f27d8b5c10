// Where code ran, as an error's stack says. Only Chromium reports long scripts, so only its form is read.
import type { Script } from '../generated/session.js';

const FRAME = /^ +at (?:([^(]*) \()?(\S+):(\d+):(\d+)\)?$/;

/** The script at this depth of the stack, where 0 is the one that made the error. */
export function scriptOf(error: Error | undefined, depth: number): Script | undefined {
  // A page may format stacks in a way of its own.
  const frame = String(error?.stack).split('\n')[depth + 1] ?? '';
  const [, name = '', url, line, column] = FRAME.exec(frame) ?? [];
  return url ? { url, function: name, line: Number(line), column: Number(column) } : undefined;
}

/** A bundler may have renamed this file, and `import.meta.url` may be its place on the developer's disk. */
export const OWN_URL = scriptOf(new Error(), 0)?.url;
