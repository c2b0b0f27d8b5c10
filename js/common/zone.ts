interface Zones {
  Zone?: { root: { run<Result>(work: () => Result): Result } };
}

/** In Angular's zone, each of our timers and listeners would set off change detection. */
export function outsideZone<Result>(work: () => Result): Result {
  const zone = (globalThis as Zones).Zone?.root;
  return zone ? zone.run(work) : work();
}

/** For our work inside the page's calls and events. What it throws costs a report, and never reaches the page. */
export function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return outsideZone(work);
  } catch {
    return undefined;
  }
}
