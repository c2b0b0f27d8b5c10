// A text of the user's own. It lives in its box alone, so a link carries only its length.
import { type TextOptions, timeline } from 'streamgauge/simulate';
import { formatCount } from 'streamgauge/views';
import { clauseOf } from '../input/error.js';
import { button, h, hint } from '../ui/dom.js';
import { labelled } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { longText } from '../ui/long-text.js';
import { DEFAULT_RACE, RACE } from './settings.js';

const MAX_LENGTH = 200_000;
const TYPING_PAUSE_MS = 400;

export interface OwnText {
  element: HTMLElement;
  /** The text in the box once it is cut into tokens, and otherwise stand-in words. */
  readonly playing: TextOptions & { answerTokens: number };
  readonly linkedTokens: number;
  /** Plays the text in the box if it has a link's length, and otherwise stand-in words of that length. */
  takeLink(tokens: number): void;
}

export async function lengthOf(text: TextOptions): Promise<number> {
  return (await timeline({ ttftMs: 0, tokensPerSecond: 1 }, text)).answerTokens;
}

export function createOwnText(onChange: () => void): OwnText {
  let cut: { text: string; answerTokens: number } | undefined;
  let standInTokens = DEFAULT_RACE.tokens;
  let typingTimer: number | undefined;
  const input = h('textarea', { rows: 4, placeholder: 'Paste an answer from your own product' });
  const { element, complain } = labelled('Your text', input);
  const typed = longText(input);
  const more = hint();
  const status = hint();
  status.ariaLive = 'polite';
  const linkedTokens = (): number => Math.min(cut?.answerTokens ?? standInTokens, RACE.tokens.max);

  function describe(standIns = 'Stand-in words'): void {
    status.textContent = cut
      ? `${formatCount(cut.answerTokens, 'token')}, shown as Markdown, with any JSON as code. The text stays in this tab: a link or a reload keeps only its length.`
      : `${standIns} are playing, ${formatCount(standInTokens, 'token')} long.`;
    playIt.hidden = cut !== undefined || typed.value.trim() === '';
  }
  function settle(next: typeof cut, problem = ''): void {
    cut = next;
    complain(problem);
    describe();
    onChange();
  }
  const take = latestOnly(
    async () => {
      const text = typed.value;
      if (text.trim() === '') return undefined;
      if (text.length > MAX_LENGTH)
        throw new Error(`it is over ${formatCount(MAX_LENGTH, 'character')} long`);
      status.textContent = 'Cutting it into tokens…';
      return { text, answerTokens: await lengthOf({ text }) };
    },
    settle,
    (error) => settle(undefined, `Your text cannot be played: ${clauseOf(error)}.`),
  );
  const playIt = button('Play this text', () => (input.focus(), take()));
  input.addEventListener('input', () => {
    const { hiddenLines } = typed;
    more.textContent = hiddenLines
      ? `The box shows the start of it, without the last ${formatCount(hiddenLines, 'line')}.`
      : '';
    clearTimeout(typingTimer);
    typingTimer = setTimeout(take, TYPING_PAUSE_MS);
  });
  describe();

  return {
    element: h('div', { class: 'own-text' }, element, more, h('div', { class: 'row' }, status, playIt)),
    get playing() {
      return cut ?? { answerTokens: standInTokens };
    },
    get linkedTokens() {
      return linkedTokens();
    },
    takeLink(tokens) {
      if (tokens !== linkedTokens()) cut = undefined;
      standInTokens = tokens;
      describe('This race was on a pasted text, which a link or a reload does not keep. Stand-in words');
    },
  };
}
