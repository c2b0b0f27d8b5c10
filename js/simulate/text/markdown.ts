// Markdown to DOM nodes. A model's text is never parsed as HTML, and its images are never fetched.
import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import remend from 'remend';
import { type Child, h } from '../../views/dom.js';
import { lastBlockIn, lex } from './lexer.js';
import { continuesItem, firstNumberOf, withoutEarlierItem } from './reopening.js';

/** A paragraph, a list or the like. It needs drawing again only when its source has changed. */
export interface Block {
  source: string;
  draw(): Node;
}

const inline = (tokens: Token[]): Child[] => (tokens as MarkedToken[]).map(draw);

function row(cells: { tokens: Token[] }[], tag: 'th' | 'td'): HTMLElement {
  return h('tr', {}, ...cells.map((cell) => h(tag, {}, inline(cell.tokens))));
}

function list(token: Tokens.List): HTMLElement | null {
  const kept = token.items.filter((item) => !continuesItem(item) || withoutEarlierItem(item.text));
  const items = kept.map((item) =>
    h('li', { style: continuesItem(item) && { 'list-style': 'none' } }, inline(item.tokens)),
  );
  if (items.length === 0) return null;
  const start = firstNumberOf(token) + token.items.length - kept.length;
  return token.ordered ? h('ol', { start }, items) : h('ul', {}, items);
}

function draw(token: MarkedToken): Child {
  switch (token.type) {
    case 'paragraph':
      return h('p', {}, inline(token.tokens));
    // An answer's headings rank below the page's own.
    case 'heading':
      return h(token.depth <= 2 ? 'h3' : 'h4', {}, inline(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, {}, inline(token.tokens));
    case 'list':
      return list(token);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return h('table', {}, row(token.header, 'th'), ...token.rows.map((cells) => row(cells, 'td')));
    case 'code':
      return h('pre', {}, h('code', {}, token.text));
    case 'codespan':
      return h('code', {}, token.text);
    case 'link':
      return /^https?:\/\//i.test(token.href)
        ? h(
            'a',
            { href: decodeHTMLStrict(token.href), target: '_blank', rel: 'noopener noreferrer' },
            inline(token.tokens),
          )
        : inline(token.tokens);
    case 'text':
      return token.tokens ? inline(token.tokens) : decodeHTMLStrict(withoutEarlierItem(token.raw));
    case 'escape':
      return token.text;
    case 'image':
      return inline(token.tokens);
    // A table's cell has no other way to break a line.
    case 'html':
      return /^<br ?\/?>$/i.test(token.raw) ? h('br') : token.raw;
    case 'br':
    case 'hr':
      return h(token.type);
    case 'space':
    case 'def':
      return null;
    default:
      return token.raw;
  }
}

function blockOf(token: MarkedToken): Block {
  return {
    source: token.raw,
    draw() {
      const drawn = draw(token);
      return drawn instanceof Node ? drawn : drawn ? h('p', {}, drawn) : new Text();
    },
  };
}

const HALF_A_FENCE = /(^|\n) *(`{1,2}|~{1,2})$/;
/** In this order: half an entity, emphasis with no text yet, a task's box with none, and the first pipe of a row. */
const HALF_MARKS = [
  /&#?\w{0,31}$/,
  /(?<=^|[\s|])[*_~`]{1,3}$/,
  /(?<=(^|\n)[ >]*([-*+]|\d+[.)]) )\[([ xX]\]?)?\s*$/,
  /(?<=(^|\n)[ >]*)\|\s*$/,
];
/** A table's first row, and what there is of the row of dashes without which it is a paragraph. */
const TABLE_HEAD = /(?<=^|\n)(?<!\|.*\n)([ >]*)(\|.*)(\n[ >]*(\|[-:| ]*)?)?$/;

function withRowOfDashes(_: string, indent: string, head: string): string {
  const cells = head
    .trimEnd()
    .replace(/\\./g, 'x')
    .replace(/^\||\|$/g, '')
    .split('|');
  return `${indent}${head}\n${indent}|${'-|'.repeat(cells.length)}`;
}

function innermost(token: MarkedToken | undefined): MarkedToken | undefined {
  if (token?.type === 'list') return innermost(lastBlockIn(token.items.at(-1)));
  return token?.type === 'blockquote' ? innermost(lastBlockIn(token)) : token;
}

/** While more is to come, what is open is closed and half a mark is held back, so that no mark shows. */
export function markdownBlocks(markdown: string, isWhole: boolean): Block[] {
  const source = isWhole ? markdown : markdown.replace(HALF_A_FENCE, '$1');
  const tokens = lex(source);
  const last = tokens.at(-1);
  const open = innermost(last)?.type;
  if (last && !isWhole && open !== 'code') {
    const options = { linkMode: 'text-only', htmlTags: false, katex: false } as const;
    const settled = HALF_MARKS.reduce((text, mark) => text.replace(mark, ''), last.raw);
    let closed = remend(settled, options);
    if (open !== 'table' && !/\n\s*\n$/.test(source)) closed = closed.replace(TABLE_HEAD, withRowOfDashes);
    if (closed !== last.raw) tokens.splice(-1, 1, ...lex(closed));
  }
  return tokens.map(blockOf);
}

/** The lexer's patterns are compiled on first use, which would delay the first answer's first paint. */
export function warmUpMarkdown(): void {
  // Engines compile a pattern again once it is hot, and again for text beyond Latin-1.
  for (const word of ['a', 'a', '’', '’'])
    markdownBlocks(`# ${word}\n\n${word} **${word}** \`${word}\`.\n\n1. ${word}\n2. **${word}`, false);
}
