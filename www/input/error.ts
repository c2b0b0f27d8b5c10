/** Something that the user typed, opened or followed cannot be used. The message says what and why. */
export class InputError extends Error {}

/** An error's words, without the library's name in front or a full stop behind. */
export function clauseOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^streamgauge: /, '').replace(/\.$/, '');
}

/** An error as a sentence. A field's name, such as `endMs`, keeps its case. */
export function messageOf(error: unknown): string {
  return `${clauseOf(error).replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase())}.`;
}

/** A value as a message quotes it: short enough for one line. */
export function quoted(text: string): string {
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}
