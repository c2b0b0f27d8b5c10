// Which format a request asks for. Only the end of a path counts, so any base URL will do.
import type { SimulatedFormat } from 'streamgauge/simulate';
import type { Fields } from './fields.js';

export interface Route {
  format: SimulatedFormat;
  streams: boolean;
  /** The whole reply goes in a JSON array. */
  inList?: boolean;
  /** Changes whole events on their way out. */
  rewrite?: (events: string) => string;
}

/** Ollama's `/api/generate` has the fields of a chat's message at the top, with `response` for `content`. */
function asGenerated(line: string): string {
  const { message, ...event } = JSON.parse(line) as { message?: { content: string; thinking?: string } };
  return JSON.stringify({ ...event, response: message?.content, thinking: message?.thinking });
}

export function routeOf({ pathname, searchParams }: URL, { stream, trigger }: Fields): Route | undefined {
  const at = (end: string): boolean => pathname.endsWith(end);
  const streams = stream === true;
  if (at('/chat/completions')) return { format: 'openai-chat', streams };
  if (at('/responses')) return { format: 'openai-responses', streams };
  if (at('/messages')) return { format: 'anthropic', streams };
  if (at(':generateContent')) return { format: 'gemini', streams: false };
  if (at(':streamGenerateContent')) {
    return { format: 'gemini', streams: searchParams.get('alt') === 'sse', inList: true };
  }
  // Only the AI SDK's `useChat` sends a trigger.
  if (at('/ai-sdk-ui') || (at('/api/chat') && trigger)) return { format: 'ai-sdk-ui', streams: true };
  if (at('/api/chat')) return { format: 'ollama', streams: stream !== false };
  if (at('/api/generate')) {
    const rewrite = (lines: string): string => lines.replace(/[^\n]+/g, asGenerated);
    return { format: 'ollama', streams: stream !== false, rewrite };
  }
  return at('/text') ? { format: 'text', streams: true } : undefined;
}
