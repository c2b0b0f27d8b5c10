// The page's text fields, and which of them must not be read.

export type Field = HTMLElement & Partial<Pick<HTMLInputElement, 'form' | 'labels' | 'value'>>;

const SECRET_WORD =
  /(^|[^a-z])(pass(w(or)?d|code|phrase)?|pwd|pin|otp|one.time|secret|token|api.?key|cc|card(n\w+)?|cv[cv]|csc|iban|ssn)([^a-z]|$)/i;
/** A longer caption is a sentence, such as "Ask about your card or your account", and no name. */
const LONGEST_CAPTION = 28;

/** The fields that the user has typed into. */
export const typedFields = new WeakSet<Element>();
/** A password stays one when the page shows it. */
const secretFields = new WeakSet<Element>();

/** A framework may have put a getter of its own on the element. */
export const textOf = (field: Field): string =>
  (Reflect.get(Object.getPrototypeOf(field) as object, 'value', field) ?? field.textContent) as string;

/** Whether a field is marked or named as a credential or a payment detail. */
export function isSecretField(field: Field): boolean {
  const attributes = (...names: string[]): string[] => names.map((name) => field.getAttribute(name) ?? '');
  const captions = [...attributes('placeholder', 'aria-label'), field.labels?.[0]?.textContent.trim() ?? ''];
  const names = [
    ...attributes('type', 'autocomplete', 'name', 'id'),
    ...captions.filter(({ length }) => length <= LONGEST_CAPTION),
  ];
  if (SECRET_WORD.test(names.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2'))) secretFields.add(field);
  return secretFields.has(field);
}

/** A hidden field is the page's own, such as a token against forgery, which a chat's form has too. */
export function hasSecretField(form: Element | null | undefined): boolean {
  const fields = form?.querySelectorAll<Field>('textarea,input:not([type=hidden])') ?? [];
  return [...fields].some(isSecretField);
}
