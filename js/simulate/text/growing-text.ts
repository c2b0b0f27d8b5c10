import { h } from '../../views/dom.js';
import { type Fading, fadeEnd } from './fade.js';
import { type Block, markdownBlocks } from './markdown.js';
import { reopening } from './reopening.js';

/** Only the last section is parsed and laid out in a frame, so a frame's cost does not grow with the text. */
const LONGEST_SECTION = 4000;

export interface GrowingTextOptions {
  /** `markdown` by default. In neither format is the text ever read as HTML. */
  format?: 'markdown' | 'plain';
  /** No more is to come, so a mark that was never closed is shown as it stands. */
  isWhole?: boolean;
  /** Runs of characters at the end that are still fading in, the newest first. */
  fading?: readonly Fading[];
}

interface Section {
  start: number;
  /** Markdown that opens again the block in which the section before was cut. */
  opening: string;
  element: HTMLElement;
  /** The source of each child of the element. */
  drawn: string[];
}

/** Where to end a full section: between blocks, or else between lines, words or characters. */
function cutOf(full: string): number {
  const breaks = [/^.+\n\r?\n(?=\S)/s, /^.+\n/s, /^.+ /s, /^.+(?<![\ud800-\udbff])/s];
  const cuts = breaks.map((pattern) => pattern.exec(full)?.[0].length ?? 0);
  return cuts.find((cut) => cut > LONGEST_SECTION / 8) ?? full.length;
}

function drawBlocks(section: Section, blocks: Block[]): void {
  const changed = blocks.findIndex(({ source }, index) => source !== section.drawn[index]);
  const kept = changed < 0 ? blocks.length : changed;
  while (section.element.childNodes.length > kept) section.element.lastChild?.remove();
  section.element.append(...blocks.slice(kept).map((block) => block.draw()));
  section.drawn = blocks.map(({ source }) => source);
}

/**
 * Draws an answer into `element` as it forms. Give `show` all the text so far, as often as you like. The element
 * gets one `<div>` for every few thousand characters, which holds the paragraphs, lists and other blocks.
 */
export class GrowingText {
  readonly #sections: Section[] = [];
  #shown = { text: '', format: 'markdown', isWhole: false };
  #undoFade = (): void => {};

  constructor(readonly element: HTMLElement) {}

  show(text: string, { format = 'markdown', isWhole = false, fading = [] }: GrowingTextOptions = {}): void {
    this.#undoFade();
    const before = this.#shown;
    if (text !== before.text || format !== before.format || isWhole !== before.isWhole) {
      const shared = Math.min(text.length, before.text.length);
      const continues = format === before.format && text.slice(0, shared) === before.text.slice(0, shared);
      this.#shown = { text, format, isWhole };
      this.#dropSectionsPast(continues ? text.length : 0);
      if (text !== '') this.#drawFromLastSection();
    }
    this.#undoFade = fadeEnd(this.element, fading);
  }

  /** A section exists once the one before it has overflowed. */
  #dropSectionsPast(length: number): void {
    const sections = this.#sections;
    const neededFrom = (): number => (sections.at(-2)?.start ?? -LONGEST_SECTION) + LONGEST_SECTION;
    while (sections.length > 0 && length <= neededFrom()) sections.pop()?.element.remove();
  }

  #drawFromLastSection(): void {
    const { text, format, isWhole } = this.#shown;
    const blocksOf = (source: string, isDone: boolean): Block[] =>
      format === 'plain' ? [{ source, draw: () => new Text(source) }] : markdownBlocks(source, isDone);
    let section = this.#sections.at(-1) ?? this.#addSection(0, '');
    while (text.length > section.start + LONGEST_SECTION) {
      const end = section.start + cutOf(text.slice(section.start, section.start + LONGEST_SECTION));
      const source = section.opening + text.slice(section.start, end);
      drawBlocks(section, blocksOf(source, true));
      const opening = format === 'plain' ? '' : reopening(source);
      section = this.#addSection(end, opening.length < LONGEST_SECTION / 4 ? opening : '');
    }
    drawBlocks(section, blocksOf(section.opening + text.slice(section.start), isWhole));
  }

  #addSection(start: number, opening: string): Section {
    const section = { start, opening, element: this.element.appendChild(h('div')), drawn: [] };
    this.#sections.push(section);
    return section;
  }
}
