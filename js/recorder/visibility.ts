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
  /** The last frame in which no filter hid it. */
  unfilteredIn?: unknown;
}

const TRANSPARENT_COLOUR = /^rgba.*, 0\)$|\/ 0\)$/;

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

/** Each ancestor is looked at once in a frame, however much text it holds. */
function isHiddenByFilter(element: Element | null): boolean {
  if (!element) return false;
  const setting = settingOf(element);
  const frame = document.timeline.currentTime;
  if (setting.unfilteredIn === frame) return false;
  if (getComputedStyle(element).filter.includes('opacity(0)') || isHiddenByFilter(parentOf(element)))
    return true;
  setting.unfilteredIn = frame;
  return false;
}

/** What the user sees of the page, which a phone's keyboard or a pinch makes smaller. */
function viewport(): DOMRect {
  const { offsetLeft, offsetTop, width, height } = visualViewport as VisualViewport;
  return new DOMRect(offsetLeft, offsetTop, width, height);
}

/** Of text in `parent` that takes up this box. */
export function visibilityOfBox(parent: Element, { left, top, right, bottom }: DOMRect): Visibility {
  const setting = settingOf(parent);
  if (bottom <= top || !isDrawn(setting)) return 'hidden';
  const clips = setting.clippers.map((clipper) => clipper.getBoundingClientRect());
  if (clips.some(({ width, height }) => Math.min(width, height) < SMALLEST_VISIBLE_PX)) return 'hidden';
  for (const clip of [...clips, viewport()]) {
    left = Math.max(left, clip.left);
    top = Math.max(top, clip.top);
    right = Math.min(right, clip.right);
    bottom = Math.min(bottom, clip.bottom);
  }
  if (right < left || bottom <= top) return 'offscreen';
  // The fill is the text's colour, unless it or an ancestor has a fill of its own.
  const isTransparent =
    !setting.isStencil && TRANSPARENT_COLOUR.test(getComputedStyle(parent).webkitTextFillColor);
  return isTransparent || isHiddenByFilter(parent) ? 'hidden' : 'inView';
}

export function visibilityOf({ node, start, end }: Slice): Visibility {
  const parent = parentOf(node);
  if (!parent || !node.isConnected) return 'hidden';
  range ??= new Range();
  range.setStart(node, Math.max(0, Math.min(start, node.length - 1)));
  range.setEnd(node, Math.min(end, node.length));
  const box = range.getBoundingClientRect();
  // A live range would have to be kept up with each of the page's changes to this node. This collapses it.
  range.setEnd(document, 0);
  return visibilityOfBox(parent, box);
}
