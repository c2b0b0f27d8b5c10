/** For `describe`: the ids of the trace that a request carries, as a W3C `traceparent` or a `sentry-trace`. */
export function traceLabels({ headers }) {
  const header = headers.get('traceparent') ?? headers.get('sentry-trace') ?? '';
  const [, traceId, spanId] = /([\da-f]{32})-([\da-f]{16})/.exec(header) ?? [];
  return traceId ? { labels: { traceId, spanId } } : undefined;
}
