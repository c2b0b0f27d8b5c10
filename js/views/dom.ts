// Builds DOM without parsing markup, so that text stays text and Trusted Types has nothing to refuse.

/** `null`, `undefined` and `false` are left out, which lets a caller write `condition && node`. */
export type Child = Node | string | null | undefined | false | Child[];

/**
 * A function under `onclick` or its like becomes a listener, and `true` an empty attribute. `style` is an object
 * of CSS properties, set through the CSSOM because a strict Content-Security-Policy refuses the attribute.
 */
export type Attributes = Record<
  string,
  string | number | boolean | null | undefined | Record<string, string> | ((event: never) => void)
>;

function present(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? present(child) : child ? [child] : []));
}

function build<E extends HTMLElement | SVGElement>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    else if (typeof value !== 'object') element.setAttribute(name, value === true ? '' : String(value));
    else for (const [property, text] of Object.entries(value)) element.style.setProperty(property, text);
  }
  element.append(...present(children));
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return build(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function fill(parent: ParentNode, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}

/** Leaves an unchanged text alone, so that a live figure costs a layout only when it moves. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** A constructed sheet needs no `style-src` allowance. */
export function styleSheet(...css: string[]): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css.join('\n'));
  return sheet;
}
