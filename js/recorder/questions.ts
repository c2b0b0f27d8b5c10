// What the user may have asked lately, and what the page has done with it.
import { holdsQuestion } from '../common/question.js';
import { type Field, textOf } from './fields.js';

/** How long a question may wait for its answer. */
export const QUESTION_MS = 60_000;
const KEPT_QUESTIONS = 4;

interface Question {
  at: number;
  text: string;
  /** Where it was typed. A suggestion has none. */
  field?: Field;
  isSent?: boolean;
  isShown?: boolean;
}

/** A chat empties its box, where a search keeps the query. A suggestion's words go to the server, and a tab's do not. */
function isAsked({ text, field, isSent = false }: Question): boolean {
  return field ? !field.isConnected || !textOf(field).includes(text) : isSent;
}

export class Questions {
  /** The user has typed since their last action. */
  isTyping = false;
  #list: Question[] = [];

  get #recent(): Question[] {
    return this.#list.filter(({ at }) => performance.now() - at < QUESTION_MS);
  }

  /** The page has taken one as a chat does. */
  get isAnyAsked(): boolean {
    return this.#recent.some(isAsked);
  }

  /** The page has also drawn it, as the user's message. */
  get isAnyInConversation(): boolean {
    return this.#recent.some((question) => question.isShown && isAsked(question));
  }

  add(at: number, text: string, field?: Field): void {
    this.#list = [...this.#list.slice(1 - KEPT_QUESTIONS), { at, text, field }];
  }

  /** Takes what the page sent, and says whether a question was in it. */
  markSent(text: string): boolean {
    const sent = this.#heldBy(text);
    for (const question of sent) question.isSent = true;
    return sent.length > 0;
  }

  markShown(text: string): void {
    for (const question of this.#heldBy(text)) question.isShown = true;
  }

  #heldBy(text: string): Question[] {
    return this.#recent.filter((question) => holdsQuestion(text, question.text));
  }
}
