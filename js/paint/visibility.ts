// Whether a person could see a text node. Call these only after layout.

/** Text for screen readers alone is clipped to a box of one pixel. */
const SMALLEST_VISIBLE_PX = 2;

export const enum Visibility {
  Hidden,
  Offscreen,
  Visible,
}

function parentOf(node: Node): Element | null {
  return (
    (node as Element).assignedSlot ??
    node.parentElement ??
    (node.parentNode as ShadowRoot | null)?.host ??
    null
  );
}

type Box = [left: number, top: number, right: number, bottom: number];

const intersect = (a: Box, { left, top, right, bottom }: DOMRect): Box => [
  Math.max(a[0], left),
  Math.max(a[1], top),
  Math.min(a[2], right),
  Math.min(a[3], bottom),
];
const hasArea = ([left, top, right, bottom]: Box): boolean =>
  right - left >= SMALLEST_VISIBLE_PX && bottom - top >= SMALLEST_VISIBLE_PX;

export function visibilityOf(node: Text): Visibility {
  const parent = parentOf(node);
  if (!parent || !node.isConnected || getComputedStyle(parent).visibility !== 'visible')
    return Visibility.Hidden;
  const range = document.createRange();
  range.selectNodeContents(node);
  const lines = [...range.getClientRects()].filter((line) => line.width > 0 && line.height > 0);
  if (lines.length === 0) return Visibility.Hidden;

  let view: Box = [0, 0, innerWidth, innerHeight];
  /** A positioned box escapes the clipping of the ancestors that do not contain it. */
  let escapes = '';
  for (let element: Element | null = parent; element; element = parentOf(element)) {
    const { opacity, overflow, position, display, contentVisibility, transform } = getComputedStyle(element);
    const isFolded =
      element.localName === 'details' && !element.hasAttribute('open') && !parent.closest('summary');
    if (opacity === '0' || contentVisibility === 'hidden' || isFolded) return Visibility.Hidden;
    const contains = !escapes || transform !== 'none' || (escapes === 'absolute' && position !== 'static');
    if (!contains) continue;
    // The overflow of these two belongs to the viewport.
    const isPage = element === document.body || element === document.documentElement;
    if (overflow !== 'visible' && !isPage && display !== 'contents' && display !== 'inline') {
      const box = element.getBoundingClientRect();
      if (Math.min(box.width, box.height) < SMALLEST_VISIBLE_PX) return Visibility.Hidden;
      view = intersect(view, box);
    }
    escapes = position === 'absolute' || position === 'fixed' ? position : '';
  }
  const isInView = lines.some((line) => {
    const [left, top, right, bottom] = intersect(view, line);
    return right > left && bottom > top;
  });
  return hasArea(view) && isInView ? Visibility.Visible : Visibility.Offscreen;
}

/** The quick test, for every frame: it is laid out and not just for screen readers, wherever it is scrolled. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility?.({ visibilityProperty: true }) === false) {
    return getComputedStyle(element).display === 'contents';
  }
  const isTiny = (box: Element | null): boolean => {
    const { width, height } = box?.getBoundingClientRect() ?? new DOMRect(0, 0, Infinity, Infinity);
    return (
      Math.max(width, height) < SMALLEST_VISIBLE_PX && getComputedStyle(box as Element).display !== 'contents'
    );
  };
  return !isTiny(element) && !isTiny(element.parentElement);
}
