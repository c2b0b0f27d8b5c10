// Ways out for reports, and the way back in. Nothing is sent anywhere until one of these is set up.
export type { SavedReport } from './common/saved.js';
export { type TraceParent, traceOf } from './common/trace-parent.js';
export { toRecord } from './export/columns.js';
export { type CsvOptions, toCsv } from './export/csv.js';
export { toDevTools } from './export/devtools.js';
export type { Meter, MeterProvider, OpenTelemetryOptions } from './export/opentelemetry.js';
export { toOpenTelemetry } from './export/opentelemetry.js';
export { type SpanOptions, toSpans } from './export/spans.js';
export type { Span, SpanAttributes, SpanParent, Tracer, TracerProvider } from './export/tracer.js';
export type { IdentifiedFile, LoadOptions, LoadedReports, StreamedFile } from './read.js';
export { identifyFile, loadReports, readReports } from './read.js';
export { type Beacon, type BeaconOptions, toBeacon } from './export/beacon.js';
export { type ReportSelection, type Summarizer, createSummarizer, groupReports } from './stats.js';
