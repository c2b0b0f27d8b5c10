import { InputError, quoted } from '../input/error.js';
import { type Quantity, readQuantity } from '../input/quantity.js';

const MAX_LEVELS = 12;

export const LEVELS = {
  concurrency: { label: 'Loads to try', unit: '', min: 1, max: 256, whole: true },
  rate: { label: 'Loads to try', unit: '', min: 0.01, max: 1000 },
} satisfies Record<string, Quantity>;

/** A list such as "1, 2, 4" or "0,5; 1; 2", in rising order. */
export function readLevels(text: string, quantity: Quantity): number[] {
  const parts = text.split(/,?[\s;]+|,$/).filter(Boolean);
  const [only = ''] = parts;
  if (!quantity.whole && parts.length === 1 && /^[1-9]\d*,\d+$/.test(only)) {
    const meanings = `${only.replace(',', '.')} or “${only.replace(',', ', ')}”`;
    throw new InputError(
      `${quantity.label}: ${quoted(only)} could mean ${meanings}. Type the one that you mean.`,
    );
  }
  // A lone comma in a number that may have a fraction is its decimal mark.
  const numbers = parts.flatMap((part) =>
    !quantity.whole && /^\d+,\d+$/.test(part) ? [part] : part.split(','),
  );
  if (numbers.length === 0 || numbers.length > MAX_LEVELS) {
    throw new InputError(`${quantity.label} needs 1 to ${MAX_LEVELS} numbers, such as 1, 2, 4.`);
  }
  return [...new Set(numbers.map((number) => readQuantity(number, quantity)))].sort((a, b) => a - b);
}
