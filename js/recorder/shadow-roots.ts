// Finds the page's open shadow roots, into which a MutationObserver on the document does not see.
import type { Tap } from '../common/link.js';
import { quietly } from '../common/zone.js';

/** A page may have tens of thousands, so the search goes on in later tasks and never holds up the user's click. */
const ELEMENTS_PER_TASK = 500;

let listener: ((root: ShadowRoot) => void) | undefined;

/** Our own views show no answers. */
function rootOf(element: Element | null): ShadowRoot | null {
  return element?.shadowRoot && !element.localName.startsWith('streamgauge-') ? element.shadowRoot : null;
}

/** Calls `onRoot` with every root that there is or will be, until `stopped`. It may hear of one twice. */
export function onShadowRoots(tap: Tap, onRoot: (root: ShadowRoot) => void, stopped: AbortSignal): void {
  listener = onRoot;
  stopped.onabort = () => (listener = undefined);
  tap.patch<Element>(Element.prototype, 'attachShadow', (attachShadow, host) => {
    const root = attachShadow() as ShadowRoot;
    quietly(() => rootOf(host) && listener?.(root));
    return root;
  });

  const walkers: TreeWalker[] = [];
  const enter = (root: Node): number =>
    walkers.push(document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT));
  enter(document);
  // The chat is most likely where the user is, so the roots around the focus come first.
  for (let root = rootOf(document.activeElement); root; root = rootOf(root.activeElement)) {
    onRoot(root);
    enter(root);
  }

  function searchSome(): void {
    for (let count = 0; count < ELEMENTS_PER_TASK; count++) {
      const walker = walkers.at(-1);
      if (!walker || stopped.aborted) return;
      const element = walker.nextNode() as Element | null;
      const root = rootOf(element);
      if (!element) walkers.pop();
      if (!root) continue;
      onRoot(root);
      enter(root);
    }
    setTimeout(searchSome);
  }
  searchSome();
}
