// Names a report and hands it to its observers.
import type { Report } from '../generated/report.js';
import { type Capture, Interest } from '../tap/capture.js';
import type { NetworkHints } from './counting.js';
import { type Identity, textLabels } from './identity.js';
import { callUser, warnOnce } from './warnings.js';

export function deliver(report: Report, capture: Capture, { id, startedAt, url, labels }: Identity): void {
  Object.assign(report, { id, startedAt });
  Object.assign(report.request, { transport: capture.transport, url });
  report.network.connectionType =
    (globalThis.navigator as NetworkHints | undefined)?.connection?.effectiveType ?? null;

  if (
    report.tokens.output === null &&
    report.limits.length === 0 &&
    capture.interest > Interest.StreamingType
  ) {
    warnOnce(
      `${url} streams a format that is not known, so only its bytes were timed. To read it, pass ` +
        'observe(onReport, { extract: (data) => ({ answer: data.text }) }), with your own field for "text".',
    );
  }

  const shared = Object.assign(
    {},
    ...capture.observers.map(({ options }) => textLabels(options.labels)),
  ) as object;
  const told = new Set<unknown>();
  for (const { onReport, options } of capture.observers) {
    if (!onReport || told.has(onReport)) continue;
    told.add(onReport);
    callUser('onReport', () =>
      onReport({ ...report, labels: { ...shared, ...textLabels(options.labels), ...labels } }),
    );
  }
}
