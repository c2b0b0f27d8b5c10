const WORD = /[\p{L}\p{N}]+/gu;
const WORDS_COMPARED = 8;

/** Whether a text holds a question. Words are compared one by one, since a request escapes what lies between them. */
export function holdsQuestion(text: string, question: string): boolean {
  const words = question.match(WORD)?.slice(0, WORDS_COMPARED);
  return words?.every((word) => text.includes(word) || text.includes(encodeURI(word))) ?? false;
}
