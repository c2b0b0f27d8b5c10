// Reads numbers as people type them. Fields and links share these rules.
import { readNumber } from 'streamgauge/simulate';
import { InputError, quoted } from './error.js';

export interface Quantity {
  label: string;
  unit: string;
  min: number;
  max: number;
  whole?: boolean;
  /** The stretch that a slider covers. Typing reaches the rest. */
  slider?: { min: number; max: number; scale: 'linear' | 'log' };
}

const TIME_SPELLINGS: [string, number][] = [
  ['ms', 1],
  ['s sec secs second seconds', 1000],
  ['m min mins minute minutes', 60_000],
  ['h hr hrs hour hours', 3_600_000],
  ['d day days', 86_400_000],
];
const TIME_UNITS = new Map(
  TIME_SPELLINGS.flatMap(([names, ms]) => names.split(' ').map((name) => [name, ms])),
);
const THOUSANDS_OR_FRACTION = /^([1-9]\d{0,2})[.,](\d{3})$/;

/** What a typed unit multiplies by: NaN if it is not one of this quantity's. */
function factor(typed: string, unit: string): number {
  if (typed === '' || typed === unit) return 1;
  if (typed === 'k') return 1000;
  return (TIME_UNITS.get(typed) ?? NaN) / (TIME_UNITS.get(unit) ?? NaN);
}

/** The numbers that these digits can mean: none, one, or two for the likes of "1,500". */
function readings(digits: string): number[] {
  const [, before, after] = THOUSANDS_OR_FRACTION.exec(digits) ?? [];
  // Nobody writes three as "3,000".
  if (after) return [`${before}${after}`, ...(after === '000' ? [] : [`${before}.${after}`])].map(Number);
  try {
    return [readNumber(digits, 'number')];
  } catch {
    return [];
  }
}

const suffixOf = (typed: string): string => /[a-z%/]{0,10}$/i.exec(typed)?.[0].toLowerCase() ?? '';

function fits(value: number, { min, max, whole }: Quantity): boolean {
  return value >= min && value <= max && (!whole || Number.isInteger(value));
}

export function checkQuantity(value: number, quantity: Quantity): number {
  if (fits(value, quantity)) return value;
  const { label, unit, min, max, whole } = quantity;
  const range = `from ${min.toLocaleString('en')} to ${max.toLocaleString('en')} ${unit}`.trim();
  throw new InputError(`${label} must be ${whole ? 'a whole number ' : ''}${range}, not ${value}.`);
}

export function readQuantity(text: string, quantity: Quantity): number {
  const { label, unit } = quantity;
  const typed = text.trim();
  if (typed === '') throw new InputError(`${label} needs a number.`);
  // A time may come in parts, as in "1 h 30 min".
  const parts = typed.split(/(?<=[a-z])\s*(?=\d)/i);
  if (parts.length > 1 && parts.every((part) => TIME_UNITS.has(suffixOf(part)))) {
    const times = parts.map((part) => readQuantity(part, { ...quantity, min: 0 }));
    return checkQuantity(
      times.reduce((sum, time) => sum + time),
      quantity,
    );
  }
  const suffix = suffixOf(typed);
  const values = readings(typed.slice(0, typed.length - suffix.length).trim())
    // Rounded because 1.1 × 1000 is not quite 1100.
    .map((value) => Number((value * factor(suffix, unit)).toPrecision(12)))
    .filter(Number.isFinite);
  const possible = values.filter((value) => fits(value, quantity));
  if (possible.length > 1) {
    throw new InputError(
      `${label}: ${quoted(typed)} could mean ${possible.join(' or ')}. Type the one that you mean.`,
    );
  }
  const value = possible[0] ?? values[0];
  if (value === undefined)
    throw new InputError(`${label} must be a number${unit && ` in ${unit}`}, not ${quoted(typed)}.`);
  return checkQuantity(value, quantity);
}
