// The page being hidden or closed. Neither listener keeps it out of the back/forward cache.
import { guarded } from './runtime.js';

export interface Resident {
  pageHidden(): void;
  pageClosing(): void;
}

/** Streams that are open, or whose report is pending. */
export const residents = new Set<Resident>();

/** A worker, Node and a test's imitation of a DOM paint nothing. */
export const hasScreen = 'document' in globalThis && 'ResizeObserver' in globalThis;

const onVisibilityChange = guarded(() => {
  if (document.hidden) for (const resident of [...residents]) resident.pageHidden();
});

const onPageHide = guarded(() => {
  for (const resident of [...residents]) resident.pageClosing();
});

export function moveIn(resident: Resident): void {
  residents.add(resident);
  if (!hasScreen) return;
  addEventListener('visibilitychange', onVisibilityChange, true);
  addEventListener('pagehide', onPageHide, true);
}

export function wasPrerendered(at: number): boolean {
  if (!hasScreen) return false;
  const [navigation] = performance.getEntriesByType('navigation') as { activationStart?: number }[];
  return (
    Boolean((document as { prerendering?: boolean }).prerendering) || at < (navigation?.activationStart ?? 0)
  );
}

let timeZone: string | null | undefined;

export function pageTimeZone(): string | null {
  // A page's first formatter loads locale data, which is a long task on a phone.
  const { Temporal } = globalThis as { Temporal?: { Now: { timeZoneId(): string } } };
  return (timeZone ??=
    Temporal?.Now.timeZoneId() ?? (Intl.DateTimeFormat().resolvedOptions().timeZone || null));
}
