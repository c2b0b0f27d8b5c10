// Markdown to DOM nodes. A model's text is never parsed as HTML, and its images are never fetched.
import { Lexer, type MarkedToken, type Token } from 'marked';
import { type Child, h } from '../ui/dom.js';

const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  nbsp: '\u00a0',
};
const plain = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (all, name: string) => ENTITIES[name] ?? all);

const nodes = (tokens: Token[]): Child[] => (tokens as MarkedToken[]).map(node);

function node(token: MarkedToken): Child {
  switch (token.type) {
    case 'paragraph':
      return h('p', {}, nodes(token.tokens));
    // An answer's headings are not the page's, so they stay out of its outline.
    case 'heading':
      return h('p', {}, h('strong', {}, nodes(token.tokens)));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, {}, nodes(token.tokens));
    case 'list': {
      const items = token.items.map((item) => h('li', {}, nodes(item.tokens)));
      return token.ordered ? h('ol', { start: token.start }, items) : h('ul', {}, items);
    }
    case 'table': {
      const row = (cells: { tokens: Token[] }[], tag: 'th' | 'td'): HTMLElement =>
        h(
          'tr',
          {},
          cells.map((cell) => h(tag, {}, nodes(cell.tokens))),
        );
      return h(
        'table',
        {},
        row(token.header, 'th'),
        token.rows.map((cells) => row(cells, 'td')),
      );
    }
    case 'code':
      return h('pre', {}, h('code', {}, token.text));
    case 'codespan':
      return h('code', {}, token.text);
    case 'link':
      return /^https?:\/\//i.test(token.href)
        ? h('a', { href: token.href, target: '_blank', rel: 'noopener noreferrer' }, nodes(token.tokens))
        : nodes(token.tokens);
    case 'text':
      return token.tokens ? nodes(token.tokens) : plain(token.text);
    case 'escape':
    case 'image':
      return token.text;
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

/** The lexer's patterns are compiled on first use, which would delay the first answer's first paint. */
export function warmUpMarkdown(): void {
  // Engines compile a pattern again once it is hot, and again for text beyond Latin-1.
  for (const word of ['a', 'a', '’', '’'])
    Lexer.lex(`# ${word}\n\n${word} **${word}** \`${word}\`.\n\n1. ${word}\n2. ${word}`);
}

function blocksOf(text: string): { raw: string; draw(): Child }[] {
  try {
    const blocks = Lexer.lex(text).filter(({ type }) => type !== 'space');
    return blocks.map((block) => ({ raw: block.raw, draw: () => nodes([block]) }));
  } catch {
    // A model stuck in a loop can nest quotes or lists deeper than the lexer's stack.
    return [{ raw: text, draw: () => text }];
  }
}

/** Draws a growing text into `target`, and leaves alone the blocks that have not changed. */
export function markdownRenderer(target: HTMLElement): (text: string) => void {
  let drawn: string[] = [];
  return (text) => {
    const blocks = blocksOf(text);
    const firstChanged = blocks.findIndex(({ raw }, index) => raw !== drawn[index]);
    const kept = firstChanged < 0 ? blocks.length : firstChanged;
    while (target.children.length > kept) target.lastElementChild?.remove();
    for (const block of blocks.slice(kept)) target.append(h('div', {}, block.draw()));
    drawn = blocks.map(({ raw }) => raw);
  };
}
