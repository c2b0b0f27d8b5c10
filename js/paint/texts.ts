// Reads text from around a node, never more than a bounded amount.
import { isRendered } from './visibility.js';

const FOLLOWING_CHARS = 200;
const TAIL_CHARS = 240;
const MOST_NODES = 48;
const UNSHOWN = /^(script|style|textarea|noscript|template|title)$/;

export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;

export function textNodesIn(node: Node): Text[] {
  if (isText(node)) return [node];
  const found: Text[] = [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) found.push(walker.currentNode as Text);
  return found;
}

export const isContent = (node: Text): boolean =>
  /\S/.test(node.data) && !UNSHOWN.test(node.parentElement?.localName ?? '');

function walkerAt(node: Node): TreeWalker {
  const walker = document.createTreeWalker(node.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = node;
  return walker;
}

/** The first text with any content, in this node or soon after it. */
export function firstTextIn(node: Node): Text | undefined {
  const walker = walkerAt(node);
  for (let count = 0, at: Node | null = node; at && count < MOST_NODES; count++, at = walker.nextNode()) {
    if (isText(at) && isContent(at)) return at;
  }
}

export function textAfter(node: Node): string {
  const walker = walkerAt(node);
  let text = '';
  for (let count = 0; count < MOST_NODES && text.length < FOLLOWING_CHARS && walker.nextNode(); count++) {
    text += (walker.currentNode as Text).substringData(0, FOLLOWING_CHARS);
  }
  return text;
}

/** The rendered text that ends with the last of `node`'s own. Empty if none of its own is rendered. */
export function textUpToEndOf(node: Node): string {
  let last = node;
  while (last.lastChild) last = last.lastChild;
  const walker = walkerAt(last);
  let text = '';
  let parent: Element | null = null;
  let isShown = false;
  let current = isText(last) ? last : (walker.previousNode() as Text | null);
  for (let count = 0; current && count < MOST_NODES && text.length < TAIL_CHARS; count++) {
    if (!text && !node.contains(current)) break;
    const part = current.substringData(Math.max(0, current.length - TAIL_CHARS), TAIL_CHARS);
    // A cursor or a line break is not worth a look at the layout.
    if (/[\p{L}\p{N}\p{P}\p{Extended_Pictographic}]/u.test(part)) {
      if (current.parentElement !== parent) {
        parent = current.parentElement;
        isShown = !parent || isRendered(parent);
      }
      if (isShown) text = part + text;
    }
    current = walker.previousNode() as Text | null;
  }
  return text;
}
