import { h } from '../views/dom.js';

/** A block ends at the first line end past this length, and at the last space before the longest. */
const SHORTEST_BLOCK = 400;
const LONGEST_BLOCK = 4000;
/** The browser skips a whole group that is out of view, which costs far less than skipping each block. */
const BLOCKS_A_GROUP = 12;

function blockEnd(text: string, start: number): number {
  const window = text.slice(start, start + LONGEST_BLOCK);
  if (window.length < SHORTEST_BLOCK) return text.length;
  const cut = window.indexOf('\n', SHORTEST_BLOCK) + 1;
  if (cut > 0 || window.length < LONGEST_BLOCK) return start + (cut || window.length);
  const endsInsideCharacter = /[\ud800-\udbff]$/.test(window);
  return start + (window.lastIndexOf(' ') + 1 || window.length - Number(endsInsideCharacter));
}

/** Shows the start of a text. It is kept in blocks, so that a frame lays out the last block and not all of it. */
export class GrowingText {
  readonly #blocks: { start: number; end: number; node: Text }[] = [];
  #text = '';
  #length = 0;

  constructor(readonly element: HTMLElement) {}

  show(text: string, length: number): void {
    const blocks = this.#blocks;
    if (text !== this.#text) {
      this.element.replaceChildren();
      [this.#text, this.#length, blocks.length] = [text, 0, 0];
    }
    if (length === this.#length) return;
    this.#length = length;
    while ((blocks.at(-1)?.start ?? -1) >= length) {
      blocks.pop()?.node.parentElement?.remove();
      if (blocks.length % BLOCKS_A_GROUP === 0) this.element.lastElementChild?.remove();
    }
    for (let block = blocks.at(-1); ;) {
      if (block) block.node.data = text.slice(block.start, Math.min(block.end, length));
      const start = block?.end ?? 0;
      if (start >= length) return;
      block = { start, end: blockEnd(text, start), node: new Text() };
      if (blocks.length % BLOCKS_A_GROUP === 0) this.element.append(h('div'));
      blocks.push(block);
      this.element.lastElementChild?.append(h('div', {}, block.node));
    }
  }
}
