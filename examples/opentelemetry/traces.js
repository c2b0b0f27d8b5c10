// Sends a page's turns to an OpenTelemetry collector as spans. Call it before any instrumentation of `fetch`.
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { observe } from 'streamgauge';
import { toSpans } from 'streamgauge/export';

/** `url` is the collector's, such as https://otel.example.com/v1/traces. `options` are those of `observe`. */
export function startTracing(url, options) {
  const exporter = new OTLPTraceExporter({ url });
  const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
  observe(toSpans(provider), options);
  return provider;
}
