import type { SavedReport } from '../common/saved.js';

/**
 * Calls `onLeave` whenever the page is hidden or closed, which may be the last code that it runs. The function
 * that it returns says whether a report has come after that moment, and so cannot wait.
 */
export function watchLeaving(onLeave: (isClosing: boolean) => void): (report: SavedReport) => boolean {
  if (typeof document === 'undefined') return () => false;
  const isHidden = () => document.visibilityState === 'hidden';
  // Some browsers fire `pagehide` while the document still calls itself visible.
  let closing = false;
  document.addEventListener('visibilitychange', () => isHidden() && onLeave(closing));
  addEventListener('pageshow', () => (closing = false));
  addEventListener('pagehide', () => {
    closing = true;
    onLeave(true);
  });
  return (report) => closing || isHidden() || report.page.closed;
}

/** A collector that is down must not show up as an error of the page. */
export function flushQuietly(flush: (() => unknown) | null | undefined): void {
  (async () => flush?.())().catch(() => undefined);
}
