// An ordinary OpenAI chat client. It knows nothing of streamgauge, like the pages that the library is for.
import { createParser } from 'eventsource-parser';
import { quoteError } from './error-text.js';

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

interface Said {
  content?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
}

interface ChatEvent {
  type?: unknown;
  object?: unknown;
  error?: unknown;
  choices?: {
    delta?: Said | null;
    /** In place of `delta`, where the server does not stream. */
    message?: Said | null;
    finish_reason?: unknown;
  }[];
}

/** A reply that is no stream is read up to here. */
const MAX_WHOLE_LENGTH = 4_000_000;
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

function unreachable(url: string, hasAnswered: boolean): string {
  const { origin, protocol, hostname } = new URL(url, location.href);
  if (origin === location.origin) return 'The demo server did not answer. Is it still running?';
  if (hasAnswered)
    return `${origin} answered before, but now it has dropped the connection, gone down, or sent an error without CORS headers. Look in its log.`;
  const loopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  return location.protocol === 'https:' && protocol === 'http:' && !loopback
    ? 'A page on HTTPS may not call a plain HTTP address. Use the endpoint’s HTTPS address.'
    : `${origin} gave no answer that this page may read. It is down, or its CORS settings do not allow ${location.origin}.`;
}

/** A pipe through `TextDecoderStream` would drop the text that it holds when the connection breaks. */
async function readText(body: ReadableStream<Uint8Array>, onText: (text: string) => void): Promise<void> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    onText(decoder.decode(read.value, { stream: true }));
  }
}

/** Resolves with whether the answer was streamed, and rejects if it was not whole. */
export async function streamChat(
  { url, model, key, messages, fetch }: ChatRequest,
  signal: AbortSignal,
  onText: (answer: string, reasoning: string) => void,
): Promise<boolean> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: model || undefined, messages, stream: true }),
    signal,
  }).catch((cause: unknown) => {
    throw new Error(unreachable(url, messages.length > 1), { cause });
  });
  if (!response.ok || !response.body) {
    const advice = STATUS_HINTS[response.status];
    const said = quoteError(await response.text().catch(() => ''), key);
    throw new Error(`The endpoint answered ${response.status}.${advice ? ` ${advice}` : ''}${said}`);
  }

  let failure: string | undefined;
  let isUnderstood = false;
  let isFinished = false;
  function take(data: string, name?: string): void {
    const event = parseEvent(data);
    const choice = event.choices?.[0];
    if (event.error || [name, event.type, event.object, choice?.finish_reason].includes('error'))
      failure = data;
    isUnderstood ||= event.choices !== undefined;
    isFinished ||= data === '[DONE]' || Boolean(choice?.finish_reason);
    const said = choice?.delta ?? choice?.message;
    if (said) onText(asText(said.content), asText(said.reasoning_content ?? said.reasoning));
  }
  const parser = createParser({ onEvent: ({ event, data }) => take(data, event) });
  let whole = '';
  const isBroken = await readText(response.body, (text) => {
    if (!isUnderstood && whole.length < MAX_WHOLE_LENGTH) whole += text;
    parser.feed(text);
  }).then(
    () => false,
    () => true,
  );
  // The last event may lack its blank line.
  parser.feed('\n\n');
  const isStream = isUnderstood;
  if (!isStream) take(whole);

  // An answer is whole if the model finished it, however the connection ended.
  if (failure !== undefined) throw new Error(`The reply ended in an error.${quoteError(failure, key)}`);
  if (isUnderstood && (isFinished || !isStream)) return isStream;
  if (isBroken) throw new Error('The answer was cut short: the connection broke.');
  if (isUnderstood)
    throw new Error('The answer was cut short: the stream closed before the model had finished.');
  throw new Error(
    `A reply came, but not in OpenAI’s chat format, which is all that this chat can show. Check the address.${quoteError(whole, key)}`,
  );
}

/** Takes a bare host, a base URL as the OpenAI clients do, or the full address. */
export function chatUrl(address: URL): string {
  const url = new URL(address);
  const path = url.pathname.replace(/\/+$/, '');
  if (path === '') url.pathname = '/v1/chat/completions';
  else if (/\/(v\d+\w*|openai)$/.test(path)) url.pathname = `${path}/chat/completions`;
  return url.href;
}
