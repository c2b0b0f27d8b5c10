import type { SavedReport } from '../common/saved.js';

/**
 * Calls `onLeave` whenever the page is hidden or closed, which may be the last code that it runs. The function
 * that it returns says whether a report has come after that moment, and so cannot wait.
 */
export function watchLeaving(onLeave: () => void): (report: SavedReport) => boolean {
  if (typeof document === 'undefined') return () => false;
  const isHidden = () => document.visibilityState === 'hidden';
  // Some browsers fire `pagehide` while the document still calls itself visible.
  let closing = false;
  document.addEventListener('visibilitychange', () => isHidden() && onLeave());
  addEventListener('pageshow', () => (closing = false));
  addEventListener('pagehide', () => {
    closing = true;
    onLeave();
  });
  return (report) => closing || isHidden() || report.page.closed;
}
