const given = new Set<string>();

export function warnOnce(message: string, ...detail: unknown[]): void {
  if (given.has(message)) return;
  given.add(message);
  console.warn(`streamgauge: ${message}`, ...detail);
}

/** Runs the user's own function. What it throws costs one warning and nothing else. */
export function callUser<T>(name: string, call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    warnOnce(`your ${name} function threw. The page is not affected.`, error);
  }
}
