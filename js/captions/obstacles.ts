// What a caption must not cover, near the end of an answer. Only a bounded number of nodes are measured.
import { childrenOf, isControl, parentOf } from '../overlay/page-tree.js';
import { type Box, boxAt, isPainted, linesOf, overlaps } from './boxes.js';

export interface Obstacle {
  box: Box;
  /** Text that is no part of the answer, such as the next message's. */
  isOtherText?: boolean;
}

const MAX_NODES = 300;
/** Siblings lie in order on the screen, so after a few that are far away the rest are too. */
const MAX_MISSES = 3;
const MEDIA = 'img, svg, canvas, video, iframe, hr';
/** They lie over the page, so the space beside them is not near an answer. */
const OUR_OVERLAYS = 'streamgauge-captions, streamgauge-widget:not([inline])';

/** The last text that can be seen in an element, apart from its buttons' labels. */
export function lastTextIn(element: Element): Text | undefined {
  for (const node of childrenOf(element).reverse()) {
    if (node instanceof Text && linesOf(node).length > 0) return node;
    // Text for screen readers alone is clipped to a box of one pixel.
    if (!(node instanceof Element) || node.matches('button') || node.clientWidth === 1) continue;
    const text = lastTextIn(node);
    if (text) return text;
  }
  return undefined;
}

/** A caption may lie inside a bubble or outside it, but not across its edge. */
const edgesOf = ({ left, top, right, bottom, width, height }: DOMRect): Box[] => [
  boxAt(left, bottom - 1, width, 1),
  boxAt(left, top, 1, height),
  boxAt(right - 1, top, 1, height),
];

/** Works outward from the answer's last text, as far as the ancestor `limit`. */
export function obstaclesIn(region: Box, answer: Element, lastText: Text, limit: Element): Obstacle[] {
  const found: Obstacle[] = [];
  let nodesLeft = MAX_NODES;
  let isInAnswer = true;

  /** Says whether the node is near, or nothing where it takes no room. */
  function visit(node: Node): boolean | undefined {
    if (nodesLeft-- <= 0) return false;
    if (node instanceof Text) {
      const lines = linesOf(node);
      const near = lines.filter((line) => overlaps(line, region));
      found.push(...near.map((box) => ({ box, isOtherText: !isInAnswer })));
      return lines.length > 0 ? near.length > 0 : undefined;
    }
    if (!(node instanceof Element) || node.matches(OUR_OVERLAYS)) return undefined;
    const box = node.getBoundingClientRect();
    const hasBox = box.width > 0 && box.height > 0;
    if (hasBox && !overlaps(box, region)) return false;
    if (hasBox && box.width <= 1 && box.height <= 1) return undefined;
    // A control that is transparent until the pointer comes counts too.
    if (hasBox && (node.matches(MEDIA) || isControl(node) || isPainted(node))) found.push({ box });
    else if (hasBox || getComputedStyle(node).display !== 'none') childrenOf(node).forEach(visit);
    return hasBox || undefined;
  }

  function visitInTurn(siblings: Node[]): void {
    let misses = 0;
    for (const sibling of siblings) if (visit(sibling) === false && ++misses === MAX_MISSES) return;
  }

  visit(lastText);
  for (let node: Node = lastText, parent; node !== limit && (parent = parentOf(node)); node = parent) {
    const siblings = childrenOf(parent);
    const at = siblings.indexOf(node);
    visitInTurn(siblings.slice(at + 1));
    visitInTurn(siblings.slice(0, at).reverse());
    if (parent === answer) isInAnswer = false;
    if (parent === limit || !isPainted(parent)) continue;
    const box = parent.getBoundingClientRect();
    const parts = isInAnswer ? [box] : edgesOf(box);
    found.push(...parts.filter((part) => overlaps(part, region)).map((box) => ({ box })));
  }
  return found;
}
