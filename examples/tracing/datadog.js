// Records each report as a Datadog RUM action that holds the id of its request's trace.
import { observe } from 'streamgauge';
import { toRecord, traceOf } from 'streamgauge/export';

/** Datadog adds `traceparent` only to the requests that `options.allowedTracingUrls` names. */
export async function startDatadog(options) {
  // Datadog wraps `fetch` as soon as it is imported. It must wrap our tap, for the tap to see that header.
  let datadogRum;
  observe((report) => {
    if (!report.simulated) datadogRum?.addAction('streamgauge', { ...toRecord(report), ...traceOf(report) });
  });
  ({ datadogRum } = await import('@datadog/browser-rum'));
  datadogRum.init(options);
}
