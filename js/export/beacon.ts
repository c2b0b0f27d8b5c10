import type { SavedReport } from '../common/saved.js';
import { watchLeaving } from './leaving.js';

export interface BeaconOptions {
  /** How long a report waits for others to share its request: 5,000 by default. */
  delayMs?: number;
  /** Also send each report's trace, where the two fit in one beacon. */
  includeTrace?: boolean;
  includeSimulated?: boolean;
}

/** Pass it as `onReport`. */
export interface Beacon {
  (report: SavedReport): void;
  /** Sends what is waiting now. */
  flush(): void;
}

// All of a page's beacons in flight share 64 KiB. Small batches leave room for the host page's own, and
// for the reports that come as the page closes.
const BATCH_BYTES = 16 * 1024;
const LINE_BYTES = 60 * 1024;
const QUEUE_BYTES = 4 * 2 ** 20;
const RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

interface Line {
  text: string;
  bytes: number;
}

function lineOf(report: SavedReport): Line {
  const text = `${JSON.stringify(report)}\n`;
  return { text, bytes: new TextEncoder().encode(text).length };
}

function httpUrl(url: string | URL): string {
  try {
    const { href, protocol } = new URL(url, globalThis.location?.href);
    if (url && /^https?:$/.test(protocol)) return href;
  } catch {
    // Refused below.
  }
  throw new TypeError('streamgauge: toBeacon needs an http or https URL');
}

/** Posts reports to `url` as JSON Lines, in batches, and at once when the page is hidden or closing. */
export function toBeacon(url: string | URL, options: BeaconOptions = {}): Beacon {
  const { delayMs = 5000, includeTrace, includeSimulated } = options;
  const target = httpUrl(url);
  const queue: Line[] = [];
  const warned = new Set<string>();
  let queuedBytes = 0;
  let retryMs = RETRY_MS;
  let posting = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function warn(problem: string): void {
    if (!warned.has(problem)) console.warn(`streamgauge: ${problem}`);
    warned.add(problem);
  }

  /** Says whether the body was taken. A string goes as text/plain, which needs no CORS preflight. */
  function send(body: string): boolean {
    try {
      if (typeof globalThis.navigator?.sendBeacon === 'function') return navigator.sendBeacon(target, body);
    } catch {
      // An extension has broken it; fetch may still work.
    }
    if (posting) return false;
    posting = true;
    void post(body);
    return true;
  }

  /** For Node and workers, one request at a time. The tap leaves `keepalive` requests alone. */
  async function post(body: string): Promise<void> {
    try {
      const response = await fetch(target, { method: 'POST', body, keepalive: true, mode: 'no-cors' });
      if (response.status >= 400) warn(`the beacon's receiver answered ${response.status}`);
      await response.body?.cancel();
    } catch {
      warn('a beacon could not be sent');
    }
    posting = false;
    flush();
  }

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    while (queue.length > 0) {
      let [count, bytes, body] = [0, 0, ''];
      for (const line of queue) {
        if (count > 0 && bytes + line.bytes > BATCH_BYTES) break;
        [count, bytes, body] = [count + 1, bytes + line.bytes, body + line.text];
      }
      if (!send(body)) {
        // The browser has room again once earlier beacons have gone.
        timer = setTimeout(flush, retryMs);
        retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
        return;
      }
      retryMs = RETRY_MS;
      queue.splice(0, count);
      queuedBytes -= bytes;
    }
  }

  const cannotWait = watchLeaving(flush);

  function add(report: SavedReport): void {
    if (report.simulated && !includeSimulated) return;
    let line = includeTrace ? lineOf(report) : undefined;
    if (!line || line.bytes > LINE_BYTES) line = lineOf({ ...report, trace: undefined });
    if (line.bytes > LINE_BYTES)
      return warn('a report over 60 KiB was not sent. Shorten its labels or marks.');
    if (queuedBytes + line.bytes > QUEUE_BYTES) return warn('reports were dropped: 4 MiB wait to be sent');

    const wasFull = queuedBytes >= BATCH_BYTES;
    queue.push(line);
    queuedBytes += line.bytes;
    if (cannotWait(report) || (!wasFull && queuedBytes >= BATCH_BYTES)) flush();
    else timer ??= setTimeout(flush, delayMs);
  }

  return Object.assign(add, { flush });
}
