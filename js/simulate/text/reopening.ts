// A long text is parsed in sections. Each begins with Markdown that opens again the blocks in which the last was cut.
import type { MarkedToken, Tokens } from 'marked';
import { MORE_JSON, lastBlockIn, lex } from './lexer.js';

/** With a number after it, this stands for the item of a list in which the section before ended. */
const EARLIER_ITEM = '\ufdd1';
const EARLIER_ITEM_LINE = new RegExp(`^${EARLIER_ITEM}(\\d+)\\s*`);

export const continuesItem = ({ text }: Tokens.ListItem): boolean => text.startsWith(EARLIER_ITEM);

export const withoutEarlierItem = (text: string): string => text.replace(EARLIER_ITEM_LINE, '');

/** Models often number every item "1.", so the source's own numbers say nothing after a cut. */
export const firstNumberOf = ({ items, start }: Tokens.List): number =>
  Number(EARLIER_ITEM_LINE.exec(items[0]?.text ?? '')?.[1] ?? start);

const firstLines = ({ raw }: MarkedToken, count: number): string => `${raw.split('\n', count).join('\n')}\n`;

function openingOf(token: MarkedToken | undefined, isAfterBlankLine: boolean): string {
  switch (token?.type) {
    case 'table':
      return isAfterBlankLine ? '' : firstLines(token, 2);
    case 'code':
      if ('isJson' in token) return isAfterBlankLine ? '' : MORE_JSON;
      return token.codeBlockStyle || /^ *(`{3,}|~{3,})(?![`~])[^]*\n *\1[`~]*\s*$/.test(token.raw)
        ? ''
        : firstLines(token, 1);
    case 'list': {
      const item = token.items.at(-1);
      const [marker = ''] = /^ *\S+ ?/.exec(item?.raw ?? '') ?? [];
      const inside = openingOf(lastBlockIn(item), isAfterBlankLine) || (isAfterBlankLine ? '\n' : '');
      const number = firstNumberOf(token) + token.items.length - 1;
      return `${marker}${EARLIER_ITEM}${number}\n${inside.replace(/^(?=.)/gm, ' '.repeat(marker.length))}`;
    }
    default:
      return '';
  }
}

/** What opens again the code, the table or the lists in which `markdown` ends; otherwise nothing. */
export const reopening = (markdown: string): string =>
  openingOf(lex(markdown).at(-1), /\n\s*\n$/.test(markdown));
