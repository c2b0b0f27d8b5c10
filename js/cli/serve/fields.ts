// Reads a request's JSON, of which nothing can be taken for granted.

export type Fields = Record<string, unknown>;

/** Its message goes to the client, with status 400. */
export class BadRequest extends Error {}

const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** The first of these dotted paths that has a value. Gemini takes each name in camel case too. */
export function fieldOf(value: unknown, ...paths: string[]): unknown {
  const step = (holder: unknown, name: string): unknown =>
    (Object(holder) as Fields)[name] ?? (Object(holder) as Fields)[camelCase(name)];
  return paths.map((path) => path.split('.').reduce(step, value)).find((found) => found != null);
}

/** Most fields take one item or a list of them. */
export const listAt = (value: unknown, ...paths: string[]): unknown[] =>
  [fieldOf(value, ...paths) ?? []].flat();

const HOLDS_TEXT = /^(content|text|system|instructions|input|prompt|output|description)$/;

/** All that a model would read in a request, or in a part of one. */
export function textIn(value: unknown): string {
  const texts: string[] = [];
  const pending: [name: string, value: unknown][] = [['text', value]];
  for (const [name, item] of pending) {
    if (typeof item === 'string' && HOLDS_TEXT.test(name)) texts.push(item);
    if (typeof item !== 'object' || !item) continue;
    for (const [key, child] of Object.entries(item)) pending.push([Array.isArray(item) ? name : key, child]);
  }
  return texts.join('\n');
}
