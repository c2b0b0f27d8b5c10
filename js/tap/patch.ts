// Replaces the browser's functions without changing how they look, and puts them back.

import type { Handler } from '../common/link.js';

type Members = Record<string, object>;

/** A Proxy keeps the function's name, length and properties. It serves for constructors too. */
export function intercept<F extends object, Self = unknown>(original: F, handler: Handler<Self>): F {
  return new Proxy(original, {
    apply: (target, self: Self, args) =>
      handler(() => Reflect.apply(target as () => unknown, self, args), self, args),
    construct: (target, args, subclass) =>
      handler(
        () => Reflect.construct(target as () => unknown, args, subclass),
        undefined as Self,
        args,
      ) as object,
  });
}

let installed: [owner: Members, key: string, ours: object, original: object][] = [];

/** Does nothing where the member is missing, frozen or tapped already. */
export function replace<F extends object>(
  owner: object | undefined,
  key: string,
  wrap: (original: F) => F,
): void {
  const members = owner as Members | undefined;
  const original = members?.[key];
  // Whoever replaces `fetch` may not call ours, so it is tapped again. Those taps know each other.
  const isTapped = installed.some(
    ([where, name, ours]) => ours === original || (where === owner && name === key && key !== 'fetch'),
  );
  if (!original || isTapped) return;
  const ours = wrap(original as F);
  Reflect.set(members, key, ours);
  installed.unshift([members, key, ours, original]);
}

export function patch<Self>(owner: object | undefined, key: string, handler: Handler<Self>): void {
  replace(owner, key, (original) => intercept(original, handler));
}

/** Beneath someone else's wrapper ours must stay. With no observers it only passes calls on. */
export function restoreAll(): void {
  for (const [owner, key, ours, original] of installed)
    if (owner[key] === ours) Reflect.set(owner, key, original);
  installed = installed.filter(([owner, key, , original]) => owner[key] !== original);
}
