// Records each report as a Datadog RUM action that holds the id of its request's trace.
import { observe } from 'streamgauge';
import { traceLabels } from './trace-labels.js';

function sendToDatadog(datadogRum, { simulated, labels, request, outcome, timing, speed }) {
  if (simulated) return;
  datadogRum.addAction('streamgauge', {
    ...labels,
    model: request.model,
    outcome,
    visibleLatencyMs: timing.visibleLatencyMs,
    firstOutputMs: timing.firstOutputMs,
    tokensPerSecond: speed.tokensPerSecond,
  });
}

/** Datadog adds `traceparent` only to the requests that `options.allowedTracingUrls` names. */
export async function startDatadog(options) {
  // Datadog wraps `fetch` as soon as it is imported. It must wrap our tap, for the tap to see that header.
  let datadogRum;
  observe((report) => datadogRum && sendToDatadog(datadogRum, report), { describe: traceLabels });
  ({ datadogRum } = await import('@datadog/browser-rum'));
  datadogRum.init(options);
}
