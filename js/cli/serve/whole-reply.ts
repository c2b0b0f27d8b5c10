// Joins a simulated stream into the one JSON document that its API gives when asked not to stream.
import type { SimulatedFormat } from 'streamgauge/simulate';

const joined = (texts: (string | undefined)[]): string => texts.join('');

interface ChatChunk {
  usage?: object;
  choices?: [
    {
      finish_reason: string | null;
      delta: {
        content?: string;
        reasoning_content?: string;
        tool_calls?: [{ index: number; function: { arguments: string } }];
      };
    },
  ];
}

function openaiChat(chunks: ChatChunk[]): object | undefined {
  const last = chunks.at(-1);
  const finish_reason = last?.choices?.[0].finish_reason;
  if (!finish_reason) return undefined;
  const deltas = chunks.map(({ choices }) => choices?.[0].delta ?? {});
  const calls: { function: { arguments: string } }[] = [];
  for (const { index, ...piece } of deltas.flatMap(({ tool_calls = [] }) => tool_calls)) {
    if (calls[index]) calls[index].function.arguments += piece.function.arguments;
    else calls[index] = piece;
  }
  const message = {
    role: 'assistant',
    content: joined(deltas.map(({ content }) => content)),
    reasoning_content: joined(deltas.map(({ reasoning_content }) => reasoning_content)) || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  return { ...last, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] };
}

function openaiResponses(events: { type: string; response?: object }[]): object | undefined {
  return events.find(({ type }) => type === 'response.completed' || type === 'response.incomplete')?.response;
}

interface AnthropicEvent {
  type: string;
  message?: { usage: object };
  content_block?: Record<string, unknown>;
  delta?: Record<string, string>;
  usage?: object;
}

function anthropic(events: AnthropicEvent[]): object | undefined {
  const end = events.find(({ type }) => type === 'message_delta');
  if (!end) return undefined;
  const blocks: Record<string, unknown>[] = [];
  for (const { type, content_block, delta = {} } of events) {
    if (content_block) blocks.push(content_block);
    const block = blocks.at(-1);
    if (type !== 'content_block_delta' || !block) continue;
    for (const [field, text] of Object.entries(delta)) {
      if (field !== 'type') block[field] = `${block[field] ?? ''}${text}`;
    }
  }
  const content = blocks.map(({ partial_json, ...block }) =>
    typeof partial_json === 'string' ? { ...block, input: JSON.parse(partial_json) as unknown } : block,
  );
  const start = events[0]?.message;
  return { ...start, ...end.delta, content, usage: { ...start?.usage, ...end.usage } };
}

interface GeminiChunk {
  candidates?: [{ finishReason?: string; content: { parts: { text?: string; thought?: boolean }[] } }];
}

function gemini(chunks: GeminiChunk[]): object | undefined {
  const last = chunks.at(-1);
  if (!last?.candidates?.[0].finishReason) return undefined;
  const pieces = chunks.flatMap(({ candidates }) => candidates?.[0].content.parts ?? []);
  const texts = [true, undefined].map((thought) => ({
    text: joined(pieces.filter((piece) => piece.thought === thought).map(({ text }) => text)),
    thought,
  }));
  const parts = [...texts.filter(({ text }) => text), ...pieces.filter(({ text }) => text === undefined)];
  return { ...last, candidates: [{ ...last.candidates[0], content: { role: 'model', parts } }] };
}

interface OllamaLine {
  done?: boolean;
  response?: string;
  thinking?: string;
  message?: { content: string; thinking?: string; tool_calls?: object[] };
}

function ollama(lines: OllamaLine[]): object | undefined {
  const last = lines.at(-1);
  if (!last?.done) return undefined;
  const thinking = joined(lines.map((line) => (line.message ?? line).thinking)) || undefined;
  if (!last.message) return { ...last, response: joined(lines.map(({ response }) => response)), thinking };
  const content = joined(lines.map(({ message }) => message?.content));
  const calls = lines.flatMap(({ message }) => message?.tool_calls ?? []);
  return { ...last, message: { ...last.message, content, thinking, tool_calls: calls[0] && calls } };
}

const JOINERS: Partial<Record<SimulatedFormat, (events: never[]) => object | undefined>> = {
  'openai-chat': openaiChat,
  'openai-responses': openaiResponses,
  anthropic,
  gemini,
  ollama,
};

/** `undefined` where the stream did not reach its end. The simulator writes each event's JSON on one line. */
export function wholeReply(format: SimulatedFormat, stream: string): object | undefined {
  const documents = stream.match(/\{[^\n]*/g) ?? [];
  return JOINERS[format]?.(documents.map((json) => JSON.parse(json) as never));
}
