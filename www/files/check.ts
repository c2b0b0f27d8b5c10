import type * as z from 'zod/mini';
import { isObject } from '../../js/common/json-records.js';
import { InputError, quoted } from '../input/error.js';

const KINDS: Record<string, string> = {
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

function shown(value: unknown): string {
  if (typeof value === 'string') return `the text ${quoted(value)}`;
  return Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : String(value);
}

function problem(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_type')
    return `must be ${KINDS[issue.expected] ?? issue.expected}, not ${shown(issue.input)}`;
  if (issue.code === 'too_small' && issue.origin === 'number') {
    return `must be ${issue.minimum} or more, not ${shown(issue.input)}`;
  }
  if (issue.code === 'invalid_format') {
    return `must be ${issue.format === 'regex' ? 'a code in lower case' : issue.format}, not ${shown(issue.input)}`;
  }
  return `cannot be ${shown(issue.input)}`;
}

/** `value` as `schema` reads it. Otherwise the error names the place, such as "line 3", and the field. */
export function check<Value>(schema: z.ZodMiniType<Value>, value: unknown, place: string): Value {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const field = issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  throw new InputError(`In ${place}, ${field.replace(/^\./, '') || 'the value'} ${problem(issue)}.`);
}

/** Checked before all else, since a newer file may differ in any other field too. */
export function refuseNewer({ schema }: Record<string, unknown>, place: string): void {
  if (schema === '1') throw new InputError(`In ${place}, schema is in quotes. Save numbers as numbers.`);
  if (typeof schema === 'number' && schema > 1) {
    throw new InputError(
      `In ${place}, schema is ${schema}: a newer streamgauge wrote it, and this page reads schema 1.`,
    );
  }
}
