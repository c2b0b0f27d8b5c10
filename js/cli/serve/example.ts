// A small value that a JSON Schema allows, and that an app can act on: the first choice, 1, false, a list of one.
// json-schema-faker alone gives numbers such as -6e15, and breaks recursive schemas, so it gets only the hard cases.
import { type JsonSchema, generateSync } from 'json-schema-faker';
import { BadRequest, type Fields, fieldOf, listAt } from './fields.js';

const TEXT = 'Simulated text';
/** Values, and characters that `minLength` asks for. */
const LARGEST = 100_000;

/** Anthropic's clients move most bounds into the description, as `{minimum: 3}`, and still check the value by them. */
function boundsIn(description: unknown): Fields {
  const [, list = ''] = /^\{(.*)\}$/.exec(String(description).split('\n').at(-1) ?? '') ?? [];
  const bounds: Fields = {};
  for (const item of list.split(/, (?=\w+: )/)) {
    const [, name, text = ''] =
      /^((?:min|max|exclusiveM|multipleOf|pattern|format)\w*): (.*)/.exec(item) ?? [];
    // Python's client does not quote a text.
    if (name) bounds[name] = /^(".*"|-?\d+(\.\d+)?)$/.test(text) ? JSON.parse(text) : text;
  }
  return bounds;
}

export function exampleOf(root: unknown): unknown {
  let size = 0;
  const referred = (pointer: string): unknown =>
    pointer
      .split('/')
      .slice(1)
      .map((name) => decodeURIComponent(name).replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce((holder, name) => (holder as Fields)[name] ?? fail(`it has no ${pointer}`), root);

  /** Undefined where the value would have to hold itself. `open` are the references that lead here. */
  function example(given: unknown, open: string[]): unknown {
    const schema: Fields = { ...boundsIn(fieldOf(given, 'description')), ...Object(given) };
    // Gemini writes types in capitals, and bounds as text.
    const bound = (name: string, absent: number): number => Number(fieldOf(schema, name) ?? absent);
    const types = listAt(schema, 'type').map((type) => String(type).toLowerCase());
    const type =
      types.find((each) => each !== 'null') ?? types[0] ?? (schema.properties ? 'object' : 'string');
    const generated = (): unknown =>
      generateSync({ ...schema, type, $defs: fieldOf(root, '$defs') } as JsonSchema, { seed: 1 });

    size += 1 + bound('min_length', 0) + bound('min_items', 0);
    if (size > LARGEST) fail('its smallest value is too large');
    const { $ref } = schema;
    if (typeof $ref === 'string') {
      if (!$ref.startsWith('#')) fail('it refers to another document');
      return open.includes($ref) ? undefined : example(referred($ref), [...open, $ref]);
    }
    if ('const' in schema) return schema.const;
    if (schema.enum) return listAt(schema, 'enum')[0];
    if (schema.allOf) {
      const parts = listAt(schema, 'allOf').map((part) => example(part, open));
      return parts.length > 1 && typeof parts[0] === 'object' ? Object.assign({}, ...parts) : parts[0];
    }
    const choices = listAt(schema, 'any_of', 'one_of');
    for (const choice of choices) {
      const value = example({ type: schema.type, properties: schema.properties, ...Object(choice) }, open);
      if (value !== undefined) return value;
    }
    if (choices.length > 0) return undefined;

    if (type === 'object') {
      const required = listAt(schema, 'required');
      const properties = Object.entries(schema.properties ?? {})
        .filter(([name]) => required.length === 0 || required.includes(name))
        .map(([name, property]) => [name, example(property, open)] as const);
      const isPossible = properties.every(([name, value]) => value !== undefined || !required.includes(name));
      return isPossible ? Object.fromEntries(properties) : types.includes('null') ? null : undefined;
    }
    if (type === 'array') {
      const tuple = fieldOf(schema, 'prefix_items', 'items');
      if (Array.isArray(tuple)) return tuple.map((item) => example(item, open));
      const least = bound('min_items', 0);
      if (schema.uniqueItems && least > 1) return generated();
      const length = Math.min(least || 1, bound('max_items', Infinity));
      const items = Array.from({ length }, () => example(tuple, open));
      return items.includes(undefined) ? (least ? undefined : []) : items;
    }
    if (type === 'number' || type === 'integer') {
      const value = Math.min(Math.max(1, bound('minimum', 1)), bound('maximum', Infinity));
      const fits =
        value > bound('exclusive_minimum', -Infinity) && value < bound('exclusive_maximum', Infinity);
      return fits && value % bound('multiple_of', 1) === 0 ? value : generated();
    }
    if (type !== 'string') return type === 'boolean' ? false : null;
    if (schema.pattern || schema.format) return generated();
    return TEXT.padEnd(bound('min_length', 0), '.').slice(0, bound('max_length', Infinity));
  }

  try {
    const value = example(root, ['#']);
    return value === undefined ? fail('it holds itself without end') : value;
  } catch (error) {
    throw new BadRequest(`No value could be made for the JSON schema: ${(error as Error).message}.`);
  }
}

function fail(reason: string): never {
  throw new Error(reason);
}
