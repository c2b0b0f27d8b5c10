// What apps ask around a chat: embeddings, moderations and token counts. Each is answered at once.
import { createHash, randomUUID } from 'node:crypto';
import { countTokens } from 'streamgauge';
import { BadRequest, type Fields, fieldOf, listAt, textIn } from './fields.js';

const model = 'simulated';
const MOST_INPUTS = 2048;
const MOST_DIMENSIONS = 8192;
/** The lengths of well-known models, which an app's vector store insists on. */
const DIMENSIONS: [model: RegExp, length: number][] = [
  [/3-large|gemini-embedding/, 3072],
  [/mxbai|bge-(m3|large)/, 1024],
  [/nomic|gemma|embedding-00/, 768],
  [/minilm/i, 384],
];
const CATEGORIES = `harassment harassment/threatening hate hate/threatening illicit illicit/violent self-harm
  self-harm/instructions self-harm/intent sexual sexual/minors violence violence/graphic`.split(/\s+/);

function inputsAt(body: Fields, name: string): unknown[] {
  const inputs = listAt(body, name);
  // One text may come as a list of its tokens.
  if (typeof inputs[0] === 'number') return [inputs];
  if (inputs.length > 0 && inputs.length <= MOST_INPUTS) return inputs;
  throw new BadRequest(`"${name}" must hold from 1 to ${MOST_INPUTS} items.`);
}

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** Texts that share words are the nearest. Any two have a cosine of 0.8 or more, so a search always finds some. */
function embed(input: unknown, request: unknown): number[] {
  const usual = DIMENSIONS.find(([name]) => name.test(String(fieldOf(request, 'model'))))?.[1] ?? 1536;
  const length = Number(fieldOf(request, 'dimensions', 'output_dimensionality') ?? usual);
  if (!Number.isInteger(length) || length < 1 || length > MOST_DIMENSIONS)
    throw new BadRequest(`An embedding has from 1 to ${MOST_DIMENSIONS} dimensions.`);
  const counts = Array<number>(length).fill(0);
  const text = Array.isArray(input) ? input.join() : textIn(input).toLowerCase();
  for (const word of new Set(text.match(/[\p{L}\p{N}]+/gu))) {
    const index = createHash('sha256').update(word).digest().readUInt32LE() % length;
    counts[index] = (counts[index] ?? 0) + 1;
  }
  return unit(unit(counts).map((value) => value + 2 / Math.sqrt(length)));
}

const tokensIn = (body: Fields): Promise<number> => countTokens(textIn(body));

async function openaiEmbeddings(body: Fields): Promise<object> {
  const data = inputsAt(body, 'input').map((input, index) => {
    const vector = embed(input, body);
    const packed = Buffer.from(Float32Array.from(vector).buffer).toString('base64');
    return { object: 'embedding', index, embedding: body.encoding_format === 'base64' ? packed : vector };
  });
  const tokens = await tokensIn(body);
  return { object: 'list', model, data, usage: { prompt_tokens: tokens, total_tokens: tokens } };
}

function moderations(body: Fields): object {
  const each = (value: unknown): Fields => Object.fromEntries(CATEGORIES.map((name) => [name, value]));
  const scores = { category_scores: each(0), category_applied_input_types: each(['text']) };
  const inputs = inputsAt(body, 'input');
  // The parts of one message get one result.
  const texts = typeof inputs[0] === 'string' ? inputs : [inputs];
  const results = texts.map(() => ({ flagged: false, categories: each(false), ...scores }));
  return { id: `modr-${randomUUID()}`, model, results };
}

const geminiEmbedding = (request: unknown): object => ({
  values: embed(fieldOf(request, 'content'), request),
});

const SERVICES: Record<string, (body: Fields, path: string) => object | Promise<object>> = {
  '/api/embed': (body) => ({ model, embeddings: inputsAt(body, 'input').map((input) => embed(input, body)) }),
  '/api/embeddings': (body) => ({ embedding: embed(body.prompt, body) }),
  '/embeddings': openaiEmbeddings,
  ':embedContent': (body, path) => ({ embedding: geminiEmbedding({ model: path, ...body }) }),
  ':batchEmbedContents': (body) => ({ embeddings: inputsAt(body, 'requests').map(geminiEmbedding) }),
  '/moderations': moderations,
  '/input_tokens': async (body) => ({ object: 'response.input_tokens', input_tokens: await tokensIn(body) }),
  '/count_tokens': async (body) => ({ input_tokens: await tokensIn(body) }),
  ':countTokens': async (body) => ({ totalTokens: await tokensIn(body) }),
};

/** Undefined where the path names no service. */
export const answerService = async (path: string, body: Fields): Promise<object | undefined> =>
  Object.entries(SERVICES).find(([end]) => path.endsWith(end))?.[1](body, path);
