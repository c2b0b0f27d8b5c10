// Markdown to tokens. JSON that a model wrote without a fence counts as code, since its stars are no emphasis.
import { Lexer, type MarkedToken, type Tokens, getDefaults } from 'marked';

/** Opens a block of JSON that began in an earlier section. Unicode keeps this character for a program's own use. */
export const MORE_JSON = '\ufdd0';

/** An object, or a list of objects or strings. `["A title"](…)` is a link. */
const JSON_START = String.raw` {0,3}(?:\[\s*){0,8}(?:\{\s*"|\[\s*"(?![^\]\n]*\]\())`;
const STARTS_JSON = new RegExp(`^(?:${MORE_JSON}|${JSON_START})`);
const LINE_OF_JSON = new RegExp(`\\n${JSON_START}`);
/** A blank line, and then one that JSON cannot begin with. */
const AFTER_JSON = /\n\s*\n(?=[^\s"{}[\]])/;

export type JsonBlock = Tokens.Code & { isJson: true };

function jsonBlock(source: string): JsonBlock | undefined {
  if (!STARTS_JSON.test(source)) return undefined;
  const raw = source.slice(0, AFTER_JSON.exec(source)?.index);
  return { type: 'code', raw, text: raw.replace(MORE_JSON, '').trimEnd(), isJson: true };
}

const extensions = {
  renderers: {},
  childTokens: {},
  block: [jsonBlock],
  startBlock: [(source: string) => LINE_OF_JSON.exec(source)?.index],
};

export const isDrawn = ({ type }: { type: string }): boolean => type !== 'space' && type !== 'def';

export function lex(markdown: string): MarkedToken[] {
  try {
    return (Lexer.lex(markdown, { ...getDefaults(), extensions }) as MarkedToken[]).filter(isDrawn);
  } catch {
    // A model stuck in a loop can nest quotes or lists deeper than the lexer's stack.
    return [{ type: 'text', raw: markdown, text: markdown }];
  }
}

/** The last block inside an item of a list or a quote. */
export const lastBlockIn = (parent?: Tokens.ListItem | Tokens.Blockquote): MarkedToken | undefined =>
  parent?.tokens.findLast(isDrawn) as MarkedToken | undefined;
