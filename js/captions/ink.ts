// A colour in which a caption can be read, whatever lies behind it.
import { lineageOf, parentOf } from '../overlay/page-tree.js';
import { type Box, contains } from './boxes.js';

/** A thinner background only tints what is behind it. */
const LEAST_ALPHA = 0.5;

/** A computed colour is `rgba(r, g, b, a)` or `space(x y z / a)`, unless it is opaque. */
const alphaOf = (color: string): number => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(color)?.[1] ?? 1);

function isBackdrop(element: Element): boolean {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return alphaOf(backgroundColor) >= LEAST_ALPHA || backgroundImage !== 'none';
}

/** The background of the root or the body fills the viewport. */
const isBehind = (element: Element, spot: Box): boolean =>
  element.matches('html, body') || contains(element.getBoundingClientRect(), spot);

/** `text` is the answer's last. */
export function inkAt(spot: Box, text: Text): string {
  // A link or a piece of code in the line has colours of its own.
  const blocks = lineageOf(parentOf(text) as Element).filter(
    (element) => getComputedStyle(element).display !== 'inline',
  );
  const backdrops = blocks.filter(isBackdrop);
  const backdrop = backdrops.find((element) => isBehind(element, spot));
  // The page chose the answer's colour for this same background.
  if (backdrop === backdrops[0]) return getComputedStyle(blocks[0] as Element).color;
  const { backgroundColor, color } = getComputedStyle(backdrop ?? document.documentElement);
  if (alphaOf(backgroundColor) < LEAST_ALPHA) return color;
  // Black on a light colour, and white on a dark one.
  return `lch(from ${backgroundColor} calc((50 - l) * infinity) 0 0 / 1)`;
}
