// Turns a frame's mutations into the text that is new. The cost follows what the page changed, and nothing else.

/** In text that was rewritten, a shorter likeness at either end is chance. */
const SHORTEST_KEPT = 8;
/** Of more text nodes than this in one change, only the last are read. */
const MOST_NODES = 1500;

/** Part of a text node. */
export interface Slice {
  node: Text;
  start: number;
  end: number;
}

/** What one frame did among the children of one node. */
export interface Edit {
  parent: Node;
  /** Children that are new or whose text changed. */
  nodes: Node[];
  gone: Node[];
  before: string;
}

export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const isUnshown = ({ nodeName }: Node): boolean =>
  /^(#comment|script|style|textarea|noscript|template|title|option)$/i.test(nodeName);
const textOf = (node: Node): string => node.textContent as string;

export function editsOf(records: MutationRecord[]): Edit[] {
  const edits = new Map<Node, Edit>();
  const added = new Set<Node>();
  const edited = new Set<Node>();
  const cameAndWent = new Set<Node>();
  const editOf = (parent: Node): Edit => {
    let edit = edits.get(parent);
    if (!edit) edits.set(parent, (edit = { parent, nodes: [], gone: [], before: '' }));
    return edit;
  };
  for (const record of records) {
    const { target } = record;
    if (edited.has(target)) continue;
    if (record.type === 'childList') {
      const edit = editOf(target);
      record.removedNodes.forEach((node) => {
        if (added.delete(node)) return void cameAndWent.add(node);
        if (edited.delete(node) || isUnshown(node)) return;
        edit.gone.push(node);
        edit.before += textOf(node);
      });
      record.addedNodes.forEach((node) => added.add(node));
    } else if (isText(target) && target.parentNode && !added.has(target)) {
      editOf(target.parentNode).before += record.oldValue;
      edited.add(target);
    }
  }
  for (const nodes of [edited, added])
    for (const node of nodes) if (!isUnshown(node)) edits.get(node.parentNode as Node)?.nodes.push(node);

  // A page may draw its list many times in a frame, and only the last of them is shown. An edit in an older node
  // counts even if that has gone, since the list that replaced it does not differ by the edit's text.
  const isInsideNew = (node: Node | null): boolean =>
    node !== null && (added.has(node) || cameAndWent.has(node) || isInsideNew(node.parentNode));
  return [...edits.values()].filter(
    ({ parent, nodes, before }) =>
      (before || nodes.some(textOf)) && !isUnshown(parent) && !isInsideNew(parent),
  );
}

/** The length of the longest start, or end, that two texts share. Native comparisons do the work. */
function shared(most: number, isShared: (length: number) => boolean): number {
  if (isShared(most)) return most;
  let least = 0;
  while (most - least > 1) {
    const middle = (least + most) >> 1;
    if (isShared(middle)) least = middle;
    else most = middle;
  }
  return least;
}

/**
 * Calls `visit` with each text node from the last in `root` back, until it says stop. With `from`, it goes back from
 * just before that node, and into and out of shadow roots.
 */
export function eachTextBack(root: Node, visit: (node: Text) => unknown, from?: Node): void {
  function lastIn(node: Node): Node {
    const inner = node.lastChild ?? (from && (node as Element).shadowRoot);
    return inner ? lastIn(inner) : node;
  }
  function previous(node: Node): Node | undefined {
    if (node === root) return;
    return node.previousSibling
      ? lastIn(node.previousSibling)
      : (node.parentNode ?? (node as ShadowRoot).host);
  }
  for (let node = from ? previous(from) : lastIn(root); node; node = previous(node))
    if (isText(node) && visit(node)) return;
}

/** A page that draws everything again has changed only what differs. */
export function difference({ nodes, before }: Edit): { slices: Slice[]; removed: string; isCut: boolean } {
  const after = nodes.map(textOf).join('');
  const shorter = Math.min(before.length, after.length);
  let head = shared(shorter, (length) => after.slice(0, length) === before.slice(0, length));
  let tail = shared(shorter - head, (length) => after.endsWith(before.slice(before.length - length)));
  if (head + tail < shorter)
    [head, tail] = [head < SHORTEST_KEPT ? 0 : head, tail < SHORTEST_KEPT ? 0 : tail];

  const slices: Slice[] = [];
  let offset = after.length;
  const isDone = (): boolean => offset <= head || head + tail === after.length || slices.length >= MOST_NODES;
  for (let index = nodes.length - 1; index >= 0 && !isDone(); index--) {
    eachTextBack(nodes[index] as Node, (node) => {
      offset -= node.length;
      const [start, end] = [Math.max(head - offset, 0), Math.min(after.length - tail - offset, node.length)];
      if (start < end) slices.push({ node, start, end });
      return isDone();
    });
  }
  return {
    slices: slices.reverse(),
    removed: before.slice(head, before.length - tail),
    isCut: slices.length >= MOST_NODES,
  };
}
