import type { Quantity } from '../input/quantity.js';
import { h } from './dom.js';

type Stretch = NonNullable<Quantity['slider']>;

const ROUND_FIGURES = [1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9];
const LINEAR_STEPS = 20;

/** The round values that the thumb stops at, so that each arrow key moves it to a new one. */
function stops({ min, max, scale }: Stretch): number[] {
  if (scale === 'linear') {
    const step = Math.max(1, (max - min) / LINEAR_STEPS);
    return Array.from({ length: (max - min) / step + 1 }, (_, index) => min + index * step);
  }
  const smallest = min || max / 200;
  const round = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) =>
    ROUND_FIGURES.map((figure) => Math.round(figure * power)),
  );
  return [...new Set([min, ...round.filter((value) => value >= smallest && value < max), max])];
}

/** Colours the track up to the thumb. */
export function paintRange(input: HTMLInputElement): void {
  input.style.setProperty('--filled', String(input.valueAsNumber / Number(input.max) || 0));
}

export function slider(
  { label, unit }: Quantity,
  stretch: Stretch,
  onChange: (value: number) => void,
): { element: HTMLInputElement; set(value: number): void } {
  const values = stops(stretch);
  const element = h('input', { type: 'range', max: values.length - 1, 'aria-label': `${label}, slider` });
  element.addEventListener('input', () => onChange(values[element.valueAsNumber] ?? stretch.min));
  return {
    element,
    set(value) {
      const distances = values.map((stop) => Math.abs(stop - value));
      element.valueAsNumber = distances.indexOf(Math.min(...distances));
      element.setAttribute('aria-valuetext', `${value} ${unit}`);
      paintRange(element);
    },
  };
}
