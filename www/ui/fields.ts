import { messageOf } from '../input/error.js';
import { type Quantity, readQuantity } from '../input/quantity.js';
import type { Choice, Settings, Values } from '../input/settings.js';
import { type Child, fill, h, uniqueId } from './dom.js';
import { slider } from './slider.js';

export interface Field<Value> {
  element: HTMLElement;
  /** Shows a value without reporting it as a change. */
  set(value: Value): void;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export interface Labelled {
  element: HTMLElement;
  /** Shows why the control's content cannot be used. An empty message clears that. */
  complain(message: string): void;
}

/** A control with its label and a place for its error. `layout` is what stands between the two. */
export function labelled(label: string, control: Control, ...layout: Child[]): Labelled {
  const error = h('p', { class: 'field-error', id: uniqueId(), 'aria-live': 'polite' });
  control.id = uniqueId();
  control.setAttribute('aria-describedby', error.id);
  const middle = layout.length > 0 ? layout : [control];
  return {
    element: h('div', { class: 'field' }, h('label', { for: control.id }, label), ...middle, error),
    complain(message) {
      error.textContent = message;
      control.setAttribute('aria-invalid', String(message !== ''));
    },
  };
}

/** A typed number, with a slider where the quantity has one. A bad entry changes nothing and says why. */
export function numberField(quantity: Quantity, onChange: (value: number) => void): Field<number> {
  // Not type="number", which drops a decimal comma without a word in some browsers.
  const input = h('input', { type: 'text', inputmode: 'decimal', autocomplete: 'off', spellcheck: 'false' });
  const unit = h('span', { class: 'unit', id: uniqueId() }, quantity.unit);
  const commit = (value: number): void => {
    set(value);
    onChange(value);
  };
  const track = quantity.slider && slider(quantity, quantity.slider, commit);
  const entry = h('span', { class: 'entry' }, input, unit);
  const { element, complain } = labelled(quantity.label, input, entry, track?.element);
  element.classList.toggle('with-slider', track !== undefined);
  input.setAttribute('aria-describedby', `${unit.id} ${input.getAttribute('aria-describedby')}`);

  function set(value: number): void {
    input.value = String(value);
    track?.set(value);
    complain('');
  }
  input.addEventListener('change', () => {
    let value: number;
    try {
      value = readQuantity(input.value, quantity);
    } catch (error) {
      return complain(messageOf(error));
    }
    commit(value);
  });
  return { element, set };
}

export interface Select<Value extends string> extends Field<Value> {
  setOptions(options: Record<Value, string>): void;
}

export function selectField<Value extends string>(
  { label, options }: Choice<Value>,
  onChange: (value: Value) => void,
): Select<Value> {
  const select = h('select');
  const setOptions = (named: Record<string, string>): void =>
    fill(select, ...Object.entries(named).map(([value, text]) => h('option', { value }, text)));
  setOptions(options);
  select.addEventListener('change', () => onChange(select.value as Value));
  return { element: labelled(label, select).element, set: (value) => (select.value = value), setOptions };
}

export interface Form<S extends Settings> {
  readonly values: Values<S>;
  fields: Record<keyof S, HTMLElement>;
  /** Shows these values without reporting a change. */
  set(values: Partial<Values<S>>): void;
}

/** A field for each setting. The view lays them out. */
export function form<S extends Settings>(
  settings: S,
  initial: Values<S>,
  onChange: (key: keyof S) => void,
): Form<S> {
  const values: Record<string, string | number> = {};
  const fields = new Map<string, Field<string | number>>();
  for (const [key, setting] of Object.entries(settings)) {
    const change = (value: string | number): void => {
      values[key] = value;
      onChange(key);
    };
    fields.set(key, 'options' in setting ? selectField(setting, change) : numberField(setting, change));
  }
  function set(next: Partial<Values<S>>): void {
    for (const [key, field] of fields) {
      const value = next[key];
      if (value !== undefined) field.set((values[key] = value));
    }
  }
  set(initial);
  const elements = Object.fromEntries([...fields].map(([key, { element }]) => [key, element]));
  return { values: values as Values<S>, fields: elements as Form<S>['fields'], set };
}

/** Moves to the first visible field whose entry was refused, and says whether there is one. */
export function focusInvalid(within: Element): boolean {
  const invalid = [...within.querySelectorAll<HTMLElement>('[aria-invalid="true"]')].find(
    (control) => !control.closest('[hidden]'),
  );
  invalid?.closest('details')?.setAttribute('open', '');
  invalid?.focus();
  return invalid !== undefined;
}
