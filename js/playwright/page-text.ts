import type { Page } from 'playwright-core';

/** Runs in the page. It reads no layout, so it costs the page next to nothing. */
function countCharacters(): number {
  const countIn = (root: Node): number => {
    let count = 0;
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (node instanceof Text) count += node.length;
      else if (node instanceof Element && node.shadowRoot) count += countIn(node.shadowRoot);
    }
    return count;
  };
  return countIn(document);
}

/** The length of the text in all frames: where it changes, something is happening. */
export async function textLength(page: Page): Promise<number> {
  const frames = page.frames().filter((frame) => frame.url());
  const counts = await Promise.all(frames.map((frame) => frame.evaluate(countCharacters).catch(() => 0)));
  return counts.reduce((sum, count) => sum + count, 0);
}
