// Whether a person could see some text. Call these only after layout.
import type { Slice } from './edits.js';

export type Visibility = 'hidden' | 'offscreen' | 'inView';

/** Text for screen readers alone is clipped to a box of one pixel. */
const SMALLEST_VISIBLE_PX = 2;

/** What an element's style and its ancestors' mean for its text. It is worked out once. */
export interface Setting {
  /** The nearest element that has a box of its own. */
  box: Element;
  /** The nearest element that begins a line. */
  block: Element;
  clippers: Element[];
  /** The text is painted by a background, whatever its colour. */
  isStencil: boolean;
}

const settings = new WeakMap<Element, Setting>();
let range: Range | undefined;

/** The parent in the tree that is drawn. */
export function parentOf(node: Node): Element | null {
  return (
    (node as Element).assignedSlot ??
    node.parentElement ??
    (node.parentNode as ShadowRoot | null)?.host ??
    null
  );
}

export function settingOf(element: Element): Setting {
  let setting = settings.get(element);
  if (setting) return setting;
  const parent = parentOf(element);
  const outer = parent ? settingOf(parent) : { box: element, block: element, clippers: [], isStencil: false };
  const { display, overflow, position, backgroundClip } = getComputedStyle(element);
  const hasBox = display !== 'contents';
  // A positioned box escapes the clipping of the ancestors that do not contain it.
  const container = /^(absolute|fixed)/.test(position) ? (element as HTMLElement).offsetParent : undefined;
  const clippers = container === undefined ? outer.clippers : container ? settingOf(container).clippers : [];
  // The overflow of these two belongs to the viewport.
  const clips =
    overflow !== 'visible' && hasBox && display !== 'inline' && !/^(body|html)$/.test(element.localName);
  setting = {
    box: hasBox ? element : outer.box,
    block:
      /^(inline|contents|none|math|ruby)/.test(display) && element.localName !== 'button'
        ? outer.block
        : element,
    clippers: clips ? [...clippers, element] : clippers,
    isStencil: outer.isStencil || backgroundClip === 'text',
  };
  // One that is not drawn has no style to speak of yet.
  if (display && display !== 'none') settings.set(element, setting);
  return setting;
}

/** The quick test, for text that is added to some which is known to be in view. */
export const isDrawn = ({ box }: Setting): boolean =>
  // The options' first names, which every browser that has the method knows.
  box.checkVisibility?.({ checkOpacity: true, checkVisibilityCSS: true }) !== false;

export function visibilityOf({ node, start, end }: Slice): Visibility {
  const parent = parentOf(node);
  if (!parent || !node.isConnected) return 'hidden';
  const setting = settingOf(parent);
  if (!isDrawn(setting)) return 'hidden';
  if (!setting.isStencil && /^rgba.*, 0\)$|\/ 0\)$/.test(getComputedStyle(parent).color)) return 'hidden';

  range ??= new Range();
  range.setStart(node, Math.min(start, node.length - 1) * Number(node.length > 0));
  range.setEnd(node, Math.min(end, node.length));
  let { left, top, right, bottom } = range.getBoundingClientRect();
  // A live range would have to be kept up with each of the page's changes to this node.
  range.setStart(document, 0);
  range.collapse(true);
  if (bottom <= top) return 'hidden';
  for (const clipper of setting.clippers) {
    const box = clipper.getBoundingClientRect();
    if (Math.min(box.width, box.height) < SMALLEST_VISIBLE_PX) return 'hidden';
    [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
    [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  const isInView =
    Math.min(right, innerWidth) >= Math.max(left, 0) && Math.min(bottom, innerHeight) > Math.max(top, 0);
  return isInView ? 'inView' : 'offscreen';
}
