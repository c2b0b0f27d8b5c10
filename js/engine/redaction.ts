// Cuts what a page sends and gets down to what finding an answer needs, before wasm sees it.
import { holdsQuestion } from '../common/question.js';

const KEPT_QUESTIONS = 16;
/** A JSON member that holds a credential. A bare "token" is no such name, since many apps call a model's text that. */
const CREDENTIAL =
  /("[\w-]*(?:password|secret|api[_-]?key|authorization|jwt|(?:access|refresh|id|session|auth|csrf)[_-]?token)"\s*:\s*")(?:[^"\\]|\\.)*/gi;
const CARD_NUMBER = /^(\d[ -]?){13,19}$/;
const CONVERSATION = /"(messages|contents)"\s*:\s*\[/;
const PROMPT = /"(prompt|inputs?|inputText|message|query|question|text|content)"\s*:/;
/** The start of a handshake or a heartbeat of Socket.IO's, by which the session knows that it asks nothing. */
const CONTROL_PACKET = /^(\d$|[23]probe$|40)/;

export const withoutCredentials = (text: string): string => text.replace(CREDENTIAL, '$1');

export function bytesWithoutCredentials(bytes: Uint8Array): Uint8Array {
  const text = new TextDecoder().decode(bytes);
  const redacted = withoutCredentials(text);
  return redacted === text ? bytes : new TextEncoder().encode(redacted);
}

export class Redaction {
  #questions: string[] = [];

  /** Gives what may be kept of a question. A card's number may be typed into a field that is not marked for one. */
  ofQuestion(question: string): string {
    if (!question || CARD_NUMBER.test(question)) return '';
    this.#questions = [...this.#questions.slice(1 - KEPT_QUESTIONS), question];
    return question;
  }

  /** A model's request stays whole, to count its prompt. Of any other, only the questions in it are left. */
  ofBody(body: string, isForModel: boolean): string {
    const questions = isForModel ? '' : this.#questionsIn(body);
    const hasPrompt = isForModel || CONVERSATION.test(body) || (questions !== '' && PROMPT.test(body));
    return hasPrompt ? withoutCredentials(body) : questions;
  }

  ofSentMessage(message: string): string {
    return CONTROL_PACKET.exec(message)?.[0] ?? this.#questionsIn(message);
  }

  #questionsIn(text: string): string {
    return this.#questions.filter((question) => holdsQuestion(text, question)).join('\n');
  }
}
