// What a frame's mutations mean: which text is new, and where text changed.
import { isContent, isText, textNodesIn } from './texts.js';

/** Of a huge insertion only the two ends are judged. An answer starts at one and is scrolled to the other. */
const MOST_FRESH_AT_EACH_END = 100;
const MOST_REPLACED = 32;
const MOST_SPOTS = 12;

export interface FreshText {
  node: Text;
  /** The text that it grew from or replaced. */
  before: string;
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Text that was not on the page before. A re-render removes and adds the same text, which cancels out. */
export function freshTexts(records: MutationRecord[]): FreshText[] {
  const changed = new Map<Text, string | undefined>();
  const removed = new Map<string, number>();
  const known = new Set<Text>();
  for (const { type, target, oldValue, addedNodes, removedNodes } of records) {
    if (type === 'characterData' && isText(target) && !changed.has(target))
      changed.set(target, oldValue ?? '');
    for (const node of [...removedNodes].flatMap(textNodesIn)) {
      // One that came and went within the frame was never shown.
      const shown = changed.has(node) ? changed.get(node) : node.data;
      if (shown && !known.has(node)) removed.set(shown, (removed.get(shown) ?? 0) + 1);
      known.add(node);
      changed.delete(node);
    }
    for (const node of [...addedNodes].flatMap(textNodesIn)) changed.set(node, undefined);
  }

  const fresh = [...changed].filter(([node, before]) => {
    if (!node.isConnected || !isContent(node)) return false;
    const copies = before === undefined ? (removed.get(node.data) ?? 0) : 0;
    if (copies > 0) removed.set(node.data, copies - 1);
    return copies === 0 && before !== node.data;
  });
  fresh.splice(MOST_FRESH_AT_EACH_END, fresh.length - 2 * MOST_FRESH_AT_EACH_END);

  const replaced = [...removed].flatMap(([text, copies]) => (copies > 0 ? [text] : [])).slice(-MOST_REPLACED);
  const closest = (text: string): string =>
    replaced.reduce((best, old) => (sharedStart(old, text) > sharedStart(best, text) ? old : best), '');
  return fresh.map(([node, before]) => ({ node, before: before ?? closest(node.data) }));
}

/** The nodes that were changed or added last, in the order of the changes. */
export function changedSpots(records: MutationRecord[]): Node[] {
  const spots = new Set<Node>();
  const parents = new Set<Node>();
  for (let index = records.length - 1; index >= 0 && spots.size < MOST_SPOTS; index--) {
    const record = records[index] as MutationRecord;
    const target = record.target;
    if (spots.has(target)) continue;
    const { type } = record;
    const addedNodes = type === 'characterData' ? [] : record.addedNodes;
    const node = type === 'characterData' ? target : addedNodes[addedNodes.length - 1];
    if (!node?.isConnected) continue;
    // Of many siblings added one by one the last says it all, but it may be only a cursor or a button.
    const isFirstHere = !parents.has(target);
    parents.add(target);
    if (type === 'characterData' || isFirstHere || spots.size < MOST_SPOTS / 3) spots.add(node);
    const earlier = isFirstHere ? [...addedNodes].slice(-3, -1) : [];
    for (const sibling of earlier) spots.add(sibling);
  }
  return [...spots].reverse();
}
