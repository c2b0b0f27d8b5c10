// Calls the user's `extract`, and checks what it returns before wasm sees it.
import type { Extracted, MessageSource, Options } from '../common/options.js';
import { callUser } from './warnings.js';

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const count = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 ? value : undefined;

function parse(data: unknown): unknown {
  try {
    return typeof data === 'string' ? JSON.parse(data) : data;
  } catch {
    return data;
  }
}

export function callExtract(
  extract: Options['extract'],
  data: unknown,
  from: MessageSource,
): Extracted | undefined {
  return callUser('extract', () => {
    const message = extract?.(parse(data), from);
    return message && typeof message === 'object' ? { ...message, usage: { ...message.usage } } : undefined;
  });
}

/** The shape that src/web/engine/extracted.rs reads. */
export function checked(message: Extracted): object {
  return {
    answer: text(message.answer),
    reasoning: text(message.reasoning),
    toolCall: text(message.toolCall),
    cumulative: Boolean(message.cumulative),
    inputTokens: count(message.usage?.input),
    outputTokens: count(message.usage?.output),
    error: Boolean(message.error),
    done: Boolean(message.done),
  };
}

export function extractorFor(
  url: string,
  extract: Options['extract'],
  onAborted: () => void,
): { read(data: string, event?: string): object | undefined } | undefined {
  if (!extract) return;
  return {
    read(data, event) {
      const message = callExtract(extract, data, { url, event: event ?? null, direction: 'in' });
      if (message?.aborted) onAborted();
      return message && checked(message);
    },
  };
}
