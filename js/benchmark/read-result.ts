import { type FileContent, fileError, fileText } from '../common/file-text.js';
import { checkSchema, invalidJson, isObject, parseJson, withoutComments } from '../common/json-records.js';
import { summarize } from '../stats.js';
import type { BenchmarkResult } from './types.js';

type Test = (value: unknown) => boolean;
/** A test, an object of shapes, or a list with the shape of its items. A key that ends in `?` may be null. */
type Shape = Test | { [key: string]: Shape } | [Shape];

const text: Test = (value) => typeof value === 'string';
const number: Test = (value) => typeof value === 'number';
const all = (keys: string, shape: Shape) => Object.fromEntries(keys.split(' ').map((key) => [key, shape]));

const METRICS = 'firstOutputMs? tokensPerSecond? interTokenMs? endMs?';
const NOTICES: Shape = [all('code message', text)];
const RESULT: Shape = {
  startedAt: (value) => number(value) && Number.isFinite(new Date(value as number).getTime()),
  durationMs: number,
  stopped: (value) => typeof value === 'boolean',
  runtime: text,
  workload: { ...all('promptTokens? ownPrompts? outputTokens runs warmup timeoutMs', number), cache: text },
  endpoints: [all('name api url model?', text)],
  problems: [{ ...all('code endpoint message', text), count: number }],
  reports: Array.isArray,
  steps: [
    {
      endpoint: text,
      ...all('concurrency? requestsPerSecond?', number),
      summary: {
        ...all('requests failures aborted systemTokensPerSecond?', number),
        ...all(
          `${METRICS} promptTokens? outputTokens?`,
          all('count min p1 p10 p50 p90 p99 max mean', number),
        ),
        findings: NOTICES,
      },
      'comparison?': {
        ...all(METRICS, { ...all('before after percent', number), interval: [number], verdict: text }),
        warnings: NOTICES,
      },
    },
  ],
};

function check(value: unknown, shape: Shape, path: string): void {
  const fits = typeof shape === 'function' ? shape : Array.isArray(shape) ? Array.isArray : isObject;
  if (!fits(value))
    throw fileError(
      `the file is not a whole benchmark result: ${path.slice(1)} is missing or of the wrong type.`,
    );
  if (typeof shape === 'function') return;
  if (Array.isArray(shape))
    return (value as unknown[]).forEach((item, index) => check(item, shape[0], `${path}[${index}]`));
  const fields = value as Record<string, unknown>;
  for (const [key, inner] of Object.entries(shape)) {
    const name = key.replace('?', '');
    if (name !== key && fields[name] == null) fields[name] = null;
    else check(fields[name], inner, `${path}.${name}`);
  }
}

/** A result that was saved as JSON. It rejects with an error that names what is wrong with the file. */
export async function readResult(
  file: FileContent,
  options: { assetsUrl?: string } = {},
): Promise<BenchmarkResult> {
  const content = withoutComments(fileText(file));
  if (!content.trim()) throw fileError('the file is empty.');
  const value = parseJson(content);
  if (value === undefined) throw invalidJson(content);
  if (!isObject(value) || !('steps' in value))
    throw fileError('the file is not a benchmark result: it has no "steps".');
  checkSchema(value.schema, 'the result');
  check(value, RESULT, '');
  const result = value as unknown as BenchmarkResult;
  // It refuses a damaged report by its index and field.
  await summarize(result.reports, options);
  return result;
}
