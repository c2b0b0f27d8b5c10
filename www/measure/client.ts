// An ordinary OpenAI chat client. It knows nothing of streamgauge, like the pages that the library is for.
import { createParser } from 'eventsource-parser';
import { clauseOf } from '../input/error.js';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export interface ChatRequest {
  url: string;
  model?: string;
  key?: string;
  messages: Message[];
  fetch: typeof fetch;
}

interface ChatEvent {
  error?: { message?: string } | string;
  choices?: { delta?: { content?: unknown; reasoning?: unknown; reasoning_content?: unknown } | null }[];
}

const MAX_QUOTED_ERROR = 300;
const STATUS_HINTS: Record<number, string> = {
  401: 'Check the key.',
  403: 'Check the key, and that it may use this model.',
  404: 'Check the address and the model’s name.',
  429: 'This is a rate limit or an empty balance.',
};

const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

function parseEvent(data: string): ChatEvent {
  try {
    return (JSON.parse(data) as ChatEvent | null) ?? {};
  } catch {
    return {};
  }
}

function errorText({ error }: ChatEvent): string {
  return asText(typeof error === 'string' ? error : error?.message).slice(0, MAX_QUOTED_ERROR);
}

function unreachable(url: string): string {
  const { origin, protocol, hostname } = new URL(url, location.href);
  if (origin === location.origin) return 'The demo server did not answer. Is it still running?';
  const loopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  return location.protocol === 'https:' && protocol === 'http:' && !loopback
    ? 'A page on HTTPS may not call a plain HTTP address. Use the endpoint’s HTTPS address.'
    : `${origin} gave no answer that this page may read. It is down, or its CORS settings do not allow ${location.origin}.`;
}

export async function streamChat(
  { url, model, key, messages, fetch }: ChatRequest,
  signal: AbortSignal,
  onText: (answer: string, reasoning: string) => void,
): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: model || undefined, messages, stream: true }),
    signal,
  }).catch((cause: unknown) => {
    throw new Error(unreachable(url), { cause });
  });
  if (!response.ok || !response.body) {
    const said = errorText(parseEvent(await response.text()));
    const parts = [
      `The endpoint answered ${response.status}.`,
      STATUS_HINTS[response.status],
      said && `It said: ${said}`,
    ];
    throw new Error(parts.filter(Boolean).join(' '));
  }

  let failure: string | undefined;
  let understood = false;
  const parser = createParser({
    onEvent({ data }) {
      const event = parseEvent(data);
      if (event.error) failure = `The stream ended in an error. ${errorText(event)}`;
      understood ||= event.choices !== undefined;
      const delta = event.choices?.[0]?.delta;
      if (delta) onText(asText(delta.content), asText(delta.reasoning_content ?? delta.reasoning));
    },
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) parser.feed(read.value);
  } catch (cause) {
    throw new Error(`The connection was cut: ${clauseOf(cause)}.`, { cause });
  }
  // The last event may lack its blank line.
  parser.feed('\n\n');
  if (failure) throw new Error(failure);
  if (!understood) throw new Error('The reply was not an OpenAI chat stream. Check the address.');
}

/** Takes a bare host, a base URL as the OpenAI clients do, or the full address. */
export function chatUrl(address: URL): string {
  const url = new URL(address);
  const path = url.pathname.replace(/\/+$/, '');
  if (path === '') url.pathname = '/v1/chat/completions';
  else if (/\/(v\d+\w*|openai)$/.test(path)) url.pathname = `${path}/chat/completions`;
  return url.href;
}
