// A place on the page that looks like the start of an answer, until more text proves or disproves it.
import type { Stream } from '../../build/wasm/engine.js';
import type { Frame } from './scene.js';
import { textAfter } from './texts.js';

const ANCESTORS_KEPT = 6;
const HOST_CHARS = 4000;

export class Sighting {
  /** The first frame in which it could be seen. */
  shownIn: Frame | undefined;
  readonly node: Text;
  readonly isExcerpt: boolean;
  readonly firstAgreement: number;
  /** A re-render replaces the node, but leaves one of these. */
  readonly #ancestors: Node[] = [];

  constructor(node: Text, isExcerpt: boolean, stream: Stream) {
    this.node = node;
    this.isExcerpt = isExcerpt;
    for (let at = node.parentNode; at && this.#ancestors.length < ANCESTORS_KEPT; at = at.parentNode) {
      this.#ancestors.push(at);
    }
    this.firstAgreement = this.agreementWith(stream);
  }

  /** The node, or what stands where it stood. */
  get host(): Node | undefined {
    return [this.node, ...this.#ancestors].find((node) => node.isConnected);
  }

  /** How far the text here now agrees with the start of a stream's answer. */
  agreementWith(stream: Stream): number {
    const host = this.host;
    if (host === this.node) return stream.agreement(this.node.data, textAfter(host));
    return stream.agreement(host?.textContent?.slice(-HOST_CHARS) ?? '', '');
  }
}
