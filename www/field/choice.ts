import { selectField } from '../ui/fields.js';

export interface Choice {
  element: HTMLElement;
  /** Each option is a value and its words. `undefined` is the value of one that stands for no choice. */
  offer(options: [value: string | undefined, text: string][], chosen?: string): void;
}

/** A list of names that come from reports. They can be any text, and reports that arrive must not close an open list. */
export function createChoice(label: string, onChange: (value: string | undefined) => void): Choice {
  // Keys that are bare numbers would be reordered.
  const keyOf = (value?: string): string => (value === undefined ? '' : `#${value}`);
  const select = selectField<string>({ label, options: {} }, (key) =>
    onChange(key ? key.slice(1) : undefined),
  );
  let offered = '';
  return {
    element: select.element,
    offer(options, chosen) {
      const json = JSON.stringify(options);
      if (json !== offered)
        select.setOptions(Object.fromEntries(options.map(([value, text]) => [keyOf(value), text])));
      offered = json;
      select.set(keyOf(chosen));
    },
  };
}
