// A place on the page that looks like the start of an answer, until more text proves or disproves it.
import type { Stream } from '../../build/wasm/engine.js';
import type { Frame } from './scene.js';
import { firstTextIn, textAfter } from './texts.js';

export class Sighting {
  /** The first frame in which it could be seen. */
  shownIn: Frame | undefined;
  readonly node: Text;
  readonly isExcerpt: boolean;
  readonly firstAgreement: number;
  /** The way down from the root. A re-render replaces the node, but puts another in its place. */
  readonly #path: [parent: Node, index: number][] = [];

  constructor(node: Text, isExcerpt: boolean, stream: Stream) {
    this.node = node;
    this.isExcerpt = isExcerpt;
    for (let child: Node = node; child.parentNode; child = child.parentNode) {
      this.#path.unshift([
        child.parentNode,
        Array.prototype.indexOf.call(child.parentNode.childNodes, child),
      ]);
    }
    this.firstAgreement = this.agreementWith(stream);
  }

  /** The node, or the one that stands where it stood. */
  current(): Text | undefined {
    if (this.node.isConnected) return this.node;
    const steps = this.#path.slice(this.#path.findLastIndex(([parent]) => parent.isConnected));
    let place = steps[0]?.[0];
    for (const [, index] of steps) place = place?.childNodes[index] ?? place?.lastChild ?? place;
    return place?.isConnected ? firstTextIn(place) : undefined;
  }

  /** How far the text here now agrees with the start of a stream's answer. */
  agreementWith(stream: Stream): number {
    const node = this.current();
    return node ? stream.agreement(node.data, textAfter(node)) : 0;
  }
}
