// Puts each turn's spans into Sentry, in the trace of its request.
import * as Sentry from '@sentry/browser';
import { observe } from 'streamgauge';
import { toSpans } from 'streamgauge/export';

const sentryTracer = {
  startSpan(name, options, { parent, remoteParent: remote }) {
    const operation = options.attributes['gen_ai.operation.name'];
    const op = operation ? `gen_ai.${operation}` : 'streamgauge';
    const start = () => Sentry.startInactiveSpan({ ...options, name, op, parentSpan: parent });
    if (parent) return start();
    const sentryTrace = remote && `${remote.traceId}-${remote.spanId}-${remote.traceFlags}`;
    return Sentry.continueTrace({ sentryTrace }, start);
  },
};

export function startSentry(options) {
  // In this order Sentry wraps our tap, which then sees the trace header that Sentry adds.
  observe(toSpans(sentryTracer, { flush: Sentry.flush }));
  Sentry.init({ integrations: [Sentry.browserTracingIntegration()], tracesSampleRate: 1, ...options });
}
