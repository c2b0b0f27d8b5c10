import { withTotals } from '../common/older-reports.js';
import type { SavedReport } from '../common/saved.js';
import { type Attributes, commonAttributes } from './attributes.js';
import { type Meter, createInstruments } from './instruments.js';
import { flushQuietly, watchLeaving } from './leaving.js';
import { recordReport } from './record.js';

export type { Meter };

/** The part of the OpenTelemetry SDK's MeterProvider that is used. */
export interface MeterProvider {
  getMeter(name: string): Meter;
  forceFlush(): unknown;
}

export interface OpenTelemetryOptions {
  /** `gen_ai.provider.name`. By default it is told from the host, or else from the stream's format. */
  provider?: string;
  /** The labels that become attributes, as `streamgauge.label.<name>`. Name only those with few values. */
  labels?: readonly string[];
  /**
   * Called when the page is hidden or closing with something recorded. A MeterProvider is flushed without it.
   * With a Meter it is required, and `null` says that nothing needs flushing.
   */
  flush?: (() => unknown) | null;
  /** Also record the simulator's reports, marked with `streamgauge.simulated`. */
  includeSimulated?: boolean;
}

type OnReport = (report: SavedReport) => void;

// The SDK hashes the attributes for each value, so a long stream's gaps would otherwise make a long task.
const GAPS_A_TASK = 1000;

/** The times between chunks, without those in which a tool ran. A merged trace no longer has them. */
function chunkGaps({ trace, limits, turn }: SavedReport): number[] {
  if (!trace || limits.includes('trace') || turn?.role === 'aside') return [];
  const times = [...new Set(trace.chunks.map(([atMs]) => atMs))];
  const waitMiddles = trace.toolWaits.map(({ atMs, durationMs }) => atMs + durationMs / 2);
  return times.slice(1).flatMap((end, index) => {
    const start = times[index] as number;
    return waitMiddles.some((middle) => start < middle && middle < end) ? [] : [end - start];
  });
}

function attributesOf(report: SavedReport, { provider, labels = [] }: OpenTelemetryOptions): Attributes {
  const attributes = commonAttributes(report, provider);
  const { device, browser } = report.page;
  for (const [name, value] of Object.entries({ role: report.turn?.role, device, browser })) {
    if (value) attributes[`streamgauge.${name}`] = value;
  }
  for (const name of labels) {
    if (Object.hasOwn(report.labels, name))
      attributes[`streamgauge.label.${name}`] = `${report.labels[name]}`;
  }
  if (report.simulated) attributes['streamgauge.simulated'] = 'true';
  return attributes;
}

/** Records each report through your MeterProvider, and flushes it when the page closes. Pass the result as `onReport`. */
export function toOpenTelemetry(provider: MeterProvider, options?: OpenTelemetryOptions): OnReport;
/** A Meter cannot flush itself, so `flush` must say how a closing page's last metrics get out. */
export function toOpenTelemetry(
  meter: Meter,
  options: OpenTelemetryOptions & Required<Pick<OpenTelemetryOptions, 'flush'>>,
): OnReport;
export function toOpenTelemetry(
  target: Partial<Meter & MeterProvider>,
  options: OpenTelemetryOptions = {},
): OnReport {
  const meter = target?.getMeter?.('streamgauge') ?? target;
  if (typeof meter?.createHistogram !== 'function') {
    throw new TypeError("streamgauge: toOpenTelemetry needs the SDK's MeterProvider, or a Meter");
  }
  const { flush: flushSdk = target.forceFlush?.bind(target) } = options;
  if (flushSdk === undefined && typeof document !== 'undefined') {
    // Not an error, which would break a page whose other metrics still arrive.
    console.warn(
      "streamgauge: a closing page's last metrics will be lost. Give toOpenTelemetry the SDK's MeterProvider, or a flush option.",
    );
  }
  const record = createInstruments(meter as Meter);
  const waitingGaps: [gapMs: number, Attributes][] = [];
  let unflushed = false;

  function recordGaps(most: number): void {
    for (const gap of waitingGaps.splice(0, most)) record.perChunk(...gap);
    if (waitingGaps.length > 0) setTimeout(() => recordGaps(GAPS_A_TASK));
  }

  function flush(): void {
    recordGaps(Infinity);
    if (!unflushed) return;
    unflushed = false;
    flushQuietly(flushSdk);
  }

  const cannotWait = watchLeaving(flush);

  return (report) => {
    if (report.simulated && !options.includeSimulated) return;
    const attributes = attributesOf(report, options);
    recordReport(record, withTotals(report), attributes);
    for (const gapMs of chunkGaps(report)) waitingGaps.push([gapMs, attributes]);
    unflushed = true;
    if (cannotWait(report)) flush();
    else recordGaps(GAPS_A_TASK);
  };
}
