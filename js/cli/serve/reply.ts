// What a chat request asks of its reply: a tool call, JSON or a length. No two APIs use one name for two things.
import { countTokens } from 'streamgauge';
import { type SimulateOptions, type TextOptions, ranges } from 'streamgauge/simulate';
import { exampleOf } from './example.js';
import { BadRequest, type Fields, fieldOf, listAt, textIn } from './fields.js';

const TITLE = 'Simulated words for a short reply, such as the title of a conversation. ';
const LONGEST_TITLE = 64;
const ANY_JSON = { properties: { answer: { type: 'string' } } };

function schemaIn(body: Fields): unknown {
  const format = fieldOf(body, 'response_format', 'text.format', 'output_config.format', 'output_format');
  const config = fieldOf(body, 'generation_config');
  const kind = fieldOf(format, 'type') ?? fieldOf(config, 'response_mime_type') ?? body.format;
  return (
    fieldOf(format, 'json_schema.schema', 'schema') ??
    fieldOf(config, 'response_json_schema', 'response_schema') ??
    (typeof kind === 'string' ? (kind.includes('json') ? ANY_JSON : undefined) : body.format)
  );
}

/** The tools that the client runs, and not those of the provider, such as its web search. */
const toolsIn = (body: Fields): unknown[] =>
  listAt(body, 'tools')
    .flatMap((tool) => fieldOf(tool, 'function_declarations', 'function') ?? tool)
    .filter((tool) => typeof fieldOf(tool, 'name') === 'string')
    .filter((tool) => fieldOf(tool, 'input_schema') ?? (fieldOf(tool, 'type') ?? 'function') === 'function');

const isResult = (item: unknown): boolean =>
  ['tool', 'function_call_output', 'tool_result'].some((kind) =>
    [fieldOf(item, 'role'), fieldOf(item, 'type')].includes(kind),
  ) || fieldOf(item, 'function_response') !== undefined;

const holdsResult = (message: unknown): boolean =>
  [message, ...listAt(message, 'content', 'parts')].some(isResult);

/** Whether a result has come since the user last spoke: of the tool `name`, where the request names its calls. */
function hasResult(body: Fields, name?: unknown): boolean {
  const messages = listAt(body, 'messages', 'input', 'contents');
  const asked = messages.findLastIndex(
    (message) => fieldOf(message, 'role') === 'user' && !holdsResult(message),
  );
  const since = messages.slice(asked + 1);
  const called = since
    .flatMap((message) => [message, ...listAt(message, 'tool_calls', 'content', 'parts')])
    .flatMap((item) => fieldOf(item, 'function.name', 'function_call.name', 'name') ?? []);
  return since.some(holdsResult) && (!name || called.length === 0 || called.includes(name));
}

function toolToCall(body: Fields, preferred?: string | true): unknown {
  const choice = fieldOf(
    body,
    'tool_choice.allowed_tools',
    'tool_choice',
    'tool_config.function_calling_config',
  );
  const mode = String(fieldOf(choice, 'mode', 'type') ?? choice).toLowerCase();
  const isRequired = ['required', 'any', 'function', 'tool'].includes(mode);
  const [allowed = choice] = listAt(choice, 'tools');
  const named = isRequired
    ? fieldOf(allowed, 'function.name', 'name', 'allowed_function_names.0')
    : undefined;
  if (mode === 'none' || hasResult(body, named)) return undefined;
  const tools = toolsIn(body);
  const tool = tools.find((each) => fieldOf(each, 'name') === (named ?? preferred));
  if (named && !tool) throw new BadRequest('The tool that the request requires is not among its tools.');
  return tool ?? (isRequired || preferred === true ? tools[0] : undefined);
}

function limitIn(body: Fields): number | undefined {
  const names = ['max_completion_tokens', 'max_tokens', 'max_output_tokens'];
  const limit = Number(fieldOf(body, ...names, 'generation_config.max_output_tokens', 'options.num_predict'));
  // Ollama and llama.cpp write no limit as -1.
  return limit >= 1 ? Math.min(Math.floor(limit), ranges.answerTokens.max) : undefined;
}

/** A title that was the start of the answer could not be told from it on the page. */
function wordsWithin(limit: number, words: TextOptions): TextOptions {
  const isTitle = limit <= LONGEST_TITLE && limit < (words.answerTokens ?? Infinity);
  return isTitle && !words.text && !words.sample ? { text: TITLE, answerTokens: limit + 1 } : words;
}

/** `preferred` is the tool to call where the request leaves that to the model, or `true` for its first. */
export async function replyTo(
  body: Fields,
  words: TextOptions,
  preferred?: string | true,
): Promise<SimulateOptions> {
  const tool = toolToCall(body, preferred);
  const schema = tool
    ? (fieldOf(tool, 'parameters', 'input_schema', 'parameters_json_schema') ?? { type: 'object' })
    : schemaIn(body);
  const isBare = fieldOf(body, 'generation_config.response_mime_type') === 'text/x.enum' && !tool;
  const maxTokens = limitIn(body);
  return {
    ...(schema
      ? { text: (isBare ? String : JSON.stringify)(exampleOf(schema)) }
      : wordsWithin(maxTokens ?? Infinity, words)),
    promptTokens: await countTokens(textIn(body)),
    maxTokens,
    tool: fieldOf(tool, 'name') as string | undefined,
  };
}
