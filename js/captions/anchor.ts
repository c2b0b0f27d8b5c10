// An answer's element, as a caption needs to know it: what clips it, what lies over it, and where there is room.
import { elementAt, isControl, lineageOf, viewportSize } from '../overlay/page-tree.js';
import { type Box, boxAt, boxOf, contains, intersection, isPainted, linesOf, overlaps } from './boxes.js';
import { inkAt } from './ink.js';
import { lastTextIn, obstaclesIn } from './obstacles.js';
import { CAPTION_HEIGHT_PX, REACH_PX, freeSpots } from './spots.js';

const mirrored = ({ left, top, right, bottom }: Box): Box => ({ left: -right, top, right: -left, bottom });

const floats = (element: Element): boolean => /fixed|sticky/.test(getComputedStyle(element).position);

const scrolls = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);

export class Anchor {
  readonly element: Element;
  readonly lineage: Element[];
  /** The outermost ancestor that the answer moves with. What is outside it lies behind it or over it. */
  readonly #surface: Element;
  readonly #clippers: Element[];
  readonly #layer: Element;

  constructor(element: Element, layer: Element) {
    this.element = element;
    this.#layer = layer;
    this.lineage = lineageOf(element);
    // The overflow of the body and the root is the viewport's, unless both have one.
    const isViewport = (ancestor: Element) =>
      ancestor === document.documentElement ||
      (ancestor === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
    this.#surface =
      this.lineage.find((ancestor) => getComputedStyle(ancestor).position === 'fixed') ??
      document.documentElement;
    this.#clippers = this.lineage.slice(0, this.lineage.indexOf(this.#surface) + 1).filter((ancestor) => {
      const { overflow, display } = getComputedStyle(ancestor);
      return overflow !== 'visible' && !/^(contents|inline)$/.test(display) && !isViewport(ancestor);
    });
  }

  /** Where the caption can be seen. A box that only fits round the answer cuts off none of it, nor of its caption. */
  clip(answerBox: Box): Box {
    const { width, height } = viewportSize();
    return this.#clippers.reduce(
      (clip, clipper) => {
        const box = clipper.getBoundingClientRect();
        return scrolls(clipper) || !contains(box, answerBox) ? intersection(clip, box) : clip;
      },
      boxAt(0, 0, width, height),
    );
  }

  /** Whether a menu, a dialog or a floating composer lies over this place. */
  isCovered({ left, top, right, bottom }: Box): boolean {
    // Each hit test walks the page. Two opposite corners meet any box that comes from a side.
    return [[left + 1, bottom - 1] as const, [right - 1, top + 1] as const].some(([x, y]) => {
      const hit = elementAt(x, y, this.#layer);
      const strangers = hit ? lineageOf(hit).filter((element) => !this.lineage.includes(element)) : [];
      return strangers.some((element) => floats(element) || isPainted(element) || isControl(element));
    });
  }

  /** Our layer is outside the chat's scroller, so the browser would scroll the page instead. */
  scrollAsIfOver(wheel: WheelEvent): void {
    const scroller = this.#clippers.find(scrolls);
    if (!scroller || wheel.ctrlKey) return;
    wheel.preventDefault();
    scroller.scrollBy(wheel.deltaX, wheel.deltaY);
  }

  /** The best place for a caption of this width, and its colour there. Growing text needs the rest of its line. */
  findSpot(width: number, isGrowing: boolean): { box: Box; ink: string } | undefined {
    const text = lastTextIn(this.element);
    const lastLine = text && linesOf(text).at(-1);
    const visible = { opacityProperty: true, visibilityProperty: true };
    const boxed = this.lineage.find((element) => getComputedStyle(element).display !== 'contents');
    if (!text || !lastLine || boxed?.checkVisibility?.(visible) === false) return undefined;

    const box = boxOf(this.element);
    const clip = this.clip(box);
    const { direction, paddingInlineStart } = getComputedStyle(this.element);
    const inReadingOrder = direction === 'rtl' ? mirrored : (same: Box) => same;
    const region = { ...clip, top: lastLine.top, bottom: lastLine.bottom + REACH_PX + CAPTION_HEIGHT_PX };
    const limit = this.#clippers.find(scrolls) ?? this.#surface;
    const obstacles = obstaclesIn(region, this.element, text, limit);
    const spots = freeSpots(
      inReadingOrder(box).left + parseFloat(paddingInlineStart),
      inReadingOrder(lastLine),
      width,
      obstacles.map((obstacle) => ({ ...obstacle, box: inReadingOrder(obstacle.box) })),
    )
      .map(inReadingOrder)
      .filter((spot) => spot.left >= clip.left - 1 && spot.right <= clip.right + 1)
      .filter((spot) => !isGrowing || spot.top >= lastLine.bottom);

    // A chat that scrolls as it grows may keep the last line at its very edge, with the room beneath out of sight.
    const inSight = overlaps(lastLine, clip) ? spots.filter((spot) => contains(clip, spot)) : [];
    const best = inSight.slice(0, 4).find((spot) => !this.isCovered(spot)) ?? spots[0];
    return best && { box: best, ink: inkAt(best, text) };
  }
}
