// The trace that a request belongs to. A report holds no header's value, so this travels beside it.

/** The span that a request named as its parent. */
export interface TraceParent {
  traceId: string;
  spanId: string;
  /** 1 if the trace is sampled, and else 0. */
  traceFlags: number;
}

/** Registered, since the script tag's engine and a page's bundled exporter share no module. */
const KEY = Symbol.for('streamgauge.traceParent');

const W3C = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})\b/;
const SENTRY = /^([\da-f]{32})-([\da-f]{16})(?:-([01]))?\b/;

export function traceParentIn(init: HeadersInit | undefined): TraceParent | undefined {
  try {
    const headers = new Headers(init);
    const [, traceId, spanId, flags = '1'] =
      W3C.exec(headers.get('traceparent') ?? '') ?? SENTRY.exec(headers.get('sentry-trace') ?? '') ?? [];
    return traceId && spanId ? { traceId, spanId, traceFlags: parseInt(flags, 16) & 1 } : undefined;
  } catch {
    // Headers that the browser has refused too.
    return undefined;
  }
}

/** The property is not enumerable, so no copy of the report and no JSON has it. */
export const attachTraceParent = <Report>(report: Report, value: TraceParent | undefined): Report =>
  value ? Object.defineProperty(report, KEY, { value }) : report;

/**
 * The ids in the `traceparent` or `sentry-trace` header of a report's request. Pass the report as it was given to you:
 * a copy or a saved report has none.
 */
export const traceOf = (report: object): TraceParent | undefined => (report as { [KEY]?: TraceParent })[KEY];
