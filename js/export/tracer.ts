// The parts of OpenTelemetry's tracing API that are used, so that the package need not depend on it.
import type { TraceParent } from '../common/trace-parent.js';

export type SpanAttributes = Record<string, string | number | boolean | string[] | undefined>;

/** The part of `@opentelemetry/api`'s Span that is used. Times are milliseconds since 1970. */
export interface Span {
  spanContext(): TraceParent;
  setAttributes(attributes: SpanAttributes): unknown;
  setStatus(status: { code: number }): unknown;
  addEvent(name: string, attributes: SpanAttributes, time: number): unknown;
  end(time: number): void;
}

/** An OpenTelemetry Context. A tracer of another kind reads `parent`, or else `remoteParent`. */
export interface SpanParent {
  /** A span that this tracer started. */
  parent?: Span;
  /** The span that the request's header named. */
  remoteParent?: TraceParent;
  getValue(key: symbol): unknown;
  setValue(key: symbol, value: unknown): SpanParent;
  deleteValue(key: symbol): SpanParent;
}

/** The part of `@opentelemetry/api`'s Tracer that is used. */
export interface Tracer {
  startSpan(
    name: string,
    options: {
      startTime: number;
      kind?: number;
      attributes: SpanAttributes;
      links?: { context: TraceParent }[];
    },
    context: SpanParent,
  ): Span;
}

/** The part of the OpenTelemetry SDK's TracerProvider that is used. */
export interface TracerProvider {
  getTracer(name: string): Tracer;
  forceFlush?(): unknown;
}

export const [KIND_INTERNAL, KIND_CLIENT, STATUS_ERROR] = [0, 2, 2];

/** Every copy and version of the API finds a context's span by this key. */
const SPAN_KEY = Symbol.for('OpenTelemetry Context Key SPAN');

function contextOf(values: [symbol, unknown][]): SpanParent {
  const known = new Map(values);
  return {
    getValue: (key) => known.get(key),
    setValue: (key, value) => contextOf([...known, [key, value]]),
    deleteValue: (key) => contextOf([...known, [key, undefined]]),
  };
}

export const under = (parent: Span): SpanParent => ({ ...contextOf([[SPAN_KEY, parent]]), parent });

/** With no parent a new trace begins: whichever span is active when a report comes has nothing to do with it. */
export function underRemote(remoteParent: TraceParent | undefined): SpanParent {
  const span = remoteParent && { spanContext: () => ({ ...remoteParent, isRemote: true }) };
  return { ...contextOf([[SPAN_KEY, span]]), remoteParent };
}
