// Records each report as a PostHog event. Any other `track(name, properties)` takes the same record.
import posthog from 'posthog-js';
import { observe } from 'streamgauge';
import { toRecord } from 'streamgauge/export';

export function startPostHog(key, options) {
  posthog.init(key, options);
  observe((report) => {
    // A closing page has no time for PostHog's next batch.
    const sending = report.page.closed ? { transport: 'sendBeacon', send_instantly: true } : {};
    if (!report.simulated) posthog.capture('llm_answer', toRecord(report), sending);
  });
}
