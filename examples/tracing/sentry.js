// Records each report as Sentry metrics in the trace of its request.
import * as Sentry from '@sentry/browser';
import { observe } from 'streamgauge';
import { traceLabels } from './trace-labels.js';

function sendToSentry({ simulated, labels, request, outcome, timing, speed }) {
  if (simulated) return;
  // By the time of the report the page may be in another trace.
  const scope = Sentry.getCurrentScope().clone();
  if (labels.traceId) scope.setPropagationContext({ traceId: labels.traceId, sampleRand: Math.random() });
  const attributes = { model: request.model ?? 'unknown', outcome, ...labels };
  const record = (name, value, unit) => {
    if (value !== null)
      Sentry.metrics.distribution(`streamgauge.${name}`, value, { unit, attributes, scope });
  };
  record('visible_latency', timing.visibleLatencyMs, 'millisecond');
  record('first_output', timing.firstOutputMs, 'millisecond');
  record('output_rate', speed.tokensPerSecond);
}

export function startSentry(options) {
  // In this order Sentry wraps our tap, which then sees the trace header that Sentry adds.
  observe(sendToSentry, { describe: traceLabels });
  Sentry.init({ integrations: [Sentry.browserTracingIntegration()], tracesSampleRate: 1, ...options });
}
