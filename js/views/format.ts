// Numbers as people read them: about three figures, always with a unit, and a dash for what is unknown.

export const UNKNOWN = '–';

/** A number and its unit, apart, for a view that sets them in two sizes. */
export type Quantity = [value: string, unit: string];

type Maybe = number | null | undefined;

const known = (value: Maybe): value is number => Number.isFinite(value);
const formats: Intl.NumberFormat[] = [];

/** The views are in English, so their numbers are too, whatever the browser's locale. */
export function formatNumber(value: Maybe, decimals = 0): string {
  if (!known(value)) return UNKNOWN;
  formats[decimals] ??= new Intl.NumberFormat('en-US', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: 'negative',
  });
  return formats[decimals].format(value);
}

export function duration(ms: Maybe): Quantity {
  if (!known(ms)) return [UNKNOWN, ''];
  // Each bound is where rounding reaches the next form: 999.7 ms is 1.00 s, not 1,000 ms.
  const size = Math.abs(ms);
  if (size < 999.5) return [formatNumber(ms, size < 9.95 && !Number.isInteger(ms) ? 1 : 0), 'ms'];
  if (size < 119_950) return [formatNumber(ms / 1000, size < 9995 ? 2 : 1), 's'];
  if (size < 7_197_000) return [formatNumber(ms / 60_000, 1), 'min'];
  return [formatNumber(ms / 3_600_000, 1), 'h'];
}

export function rate(tokensPerSecond: Maybe): Quantity {
  if (!known(tokensPerSecond)) return [UNKNOWN, ''];
  const decimals = tokensPerSecond < 99.95 && !Number.isInteger(tokensPerSecond) ? 1 : 0;
  return [formatNumber(tokensPerSecond, decimals), 'tok/s'];
}

/** With a no-break space, so that a line never ends between a number and its unit. */
const join = ([value, unit]: Quantity): string => (unit ? `${value}\u00a0${unit}` : value);

export const formatMs = (ms: Maybe): string => join(duration(ms));

export const formatRate = (tokensPerSecond: Maybe): string => join(rate(tokensPerSecond));

/** `formatCount(3, 'stall')` is "3 stalls". */
export function formatCount(count: Maybe, noun: string): string {
  if (!known(count)) return UNKNOWN;
  const value = formatNumber(count);
  return join([value, value === '1' ? noun : `${noun}s`]);
}

/** `share` is from 0 to 1. */
export const formatPercent = (share: Maybe): string =>
  known(share) ? `${formatNumber(share * 100)}%` : UNKNOWN;

/** What the paths of APIs are made of: short lower-case words, small numbers and versions such as `v1beta`. */
const PLAIN_SEGMENT = /^([a-z]{1,12}|\d{1,4}|v\d[a-z\d.]{0,8}|streamGenerateContent)$/;

/**
 * An endpoint's address as it may be saved or shared. It has no query, and `*` for each part of the path that may be
 * a key, which is any but a plain word, a version or the model's name.
 */
export function formatAddress(
  url: URL,
  { model = '', key = '' }: { model?: string; key?: string } = {},
): string {
  const modelParts = model.split(/[/:]/);
  const isPlain = (part: string) => part !== key && (PLAIN_SEGMENT.test(part) || modelParts.includes(part));
  return url.origin + url.pathname.replace(/[^/:]+/g, (part) => (isPlain(part) ? part : '*'));
}
