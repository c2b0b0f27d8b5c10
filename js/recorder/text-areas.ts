// An answer may stream into a text area, whose value changes with no mutation.
import { hasSecretField, isSecretField, textOf, typedFields } from './fields.js';
import { isDrawn, settingOf } from './visibility.js';

const lengths = new WeakMap<Element, number>();

/** Those that only the page has written in. Many a box has a hidden twin, by which its height is measured. */
export const writtenByPage = (): HTMLElement[] =>
  [...document.querySelectorAll('textarea')].filter(
    (area) =>
      !typedFields.has(area) &&
      isDrawn(settingOf(area)) &&
      !isSecretField(area) &&
      !hasSecretField(area.form),
  );

/** What the page has added to one since the last call. */
export function takeNewText(area: HTMLElement): string {
  const text = textOf(area);
  const before = lengths.get(area) ?? 0;
  lengths.set(area, text.length);
  return text.slice(before > text.length ? 0 : before);
}
