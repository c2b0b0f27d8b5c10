import type { Choice } from '../input/settings.js';
import { h, uniqueId } from './dom.js';
import type { Field } from './fields.js';

/** A few choices side by side. They are radio buttons, so the arrow keys move between them. */
export function segmented<Value extends string>(
  { label, options }: Choice<Value>,
  onChange: (value: Value) => void,
): Field<Value> {
  const name = uniqueId();
  const radios = (Object.keys(options) as Value[]).map((value) =>
    h('input', { type: 'radio', name, value, onchange: () => onChange(value) }),
  );
  const labels = radios.map((radio) => h('label', {}, radio, options[radio.value as Value]));
  return {
    element: h('fieldset', { class: 'segmented' }, h('legend', {}, label), h('div', {}, labels)),
    set(value) {
      for (const radio of radios) radio.checked = radio.value === value;
    },
  };
}
