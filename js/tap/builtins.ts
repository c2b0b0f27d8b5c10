// A page may subclass a socket or a request and override any member, so we use only the browser's own.

const { addEventListener, removeEventListener } = EventTarget.prototype;

export function listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
  addEventListener.call(target, type, listener);
}

export function stopListening(target: EventTarget, type: string, listener: (event: Event) => void): void {
  removeEventListener.call(target, type, listener);
}

/** A property as the browser's own getter gives it. */
export function builtIn<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  object: Owner,
  key: Key,
): Owner[Key] {
  return Reflect.get(prototype, key, object);
}

/** A member of `fetch`'s arguments, unless reading it would run a getter of the page's. */
export function requestMember<Key extends keyof (Request | RequestInit) | 'url'>(
  source: unknown,
  key: Key,
): Request[Key] | undefined {
  if (source instanceof Request) return builtIn(Request.prototype, source, key);
  return Object.getOwnPropertyDescriptor(source ?? {}, key)?.value as Request[Key] | undefined;
}

/** Throws for an object whose `toString` is the page's, so that its request goes unmeasured. */
export function urlText(url: unknown): string {
  return typeof url === 'string' ? url : builtIn(URL.prototype, url as URL, 'href');
}
