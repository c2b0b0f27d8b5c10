// Tells the captions that something in the page may have moved, come or gone, so that they need not poll.

/** Few of these cross a shadow boundary, so each root has listeners of its own. */
const EVENTS = ['scroll', 'load', 'input', 'focusin', 'transitionrun', 'transitionend', 'animationend'];

export class PageChanges {
  readonly #changed: () => void;
  readonly #mutations: MutationObserver;
  readonly #stopped = new AbortController();
  readonly #roots = new WeakSet<Node>();
  readonly #darkTheme = matchMedia('(prefers-color-scheme: dark)');

  /** Changes inside a node that `isFollowed` accepts are not told. */
  constructor(changed: () => void, isFollowed: (node: Node) => boolean) {
    this.#changed = changed;
    this.#mutations = new MutationObserver((records) => {
      if (!records.every(({ target }) => isFollowed(target))) changed();
    });
    // A hover can bring out a message's toolbar by CSS alone, and the system's theme can restyle the page.
    this.#listen(window, ['resize', 'pointerover']);
    this.#listen(this.#darkTheme, ['change']);
    this.include(document);
  }

  /** Also watches a shadow root. */
  include(root: Node): void {
    if (this.#roots.has(root)) return;
    this.#roots.add(root);
    this.#mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    this.#listen(root, EVENTS);
  }

  stop(): void {
    this.#mutations.disconnect();
    this.#stopped.abort();
  }

  #listen(target: EventTarget, types: string[]): void {
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    for (const type of types) target.addEventListener(type, this.#changed, options);
  }
}
