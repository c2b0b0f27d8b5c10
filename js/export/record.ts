// Which of a report's figures go to which instrument. Requests count as they do in `summarize` (src/stats/sample.rs).
import type { SavedReport } from '../common/saved.js';
import type { VisibleUnavailable } from '../generated/report.js';
import { type Attributes, errorAttributes, wasStreamed } from './attributes.js';
import { backendSteps } from './backend-steps.js';
import type { Instruments } from './instruments.js';
import { isReply } from './timeline.js';

/** The user was elsewhere, or the screen could not be followed. */
const NO_SAMPLE: (VisibleUnavailable | null)[] = ['hidden', 'away', 'overflow'];

/** The conventions want billable tokens, which only the provider knows. It does not say of which modality. */
function recordUsage(record: Instruments, { tokens }: SavedReport, attributes: Attributes): void {
  const usage = tokens.provider;
  const anyModality = { ...attributes, 'gen_ai.token.modality': 'unknown' };
  record.inputTokens(usage?.totalInput, attributes);
  record.outputTokens(usage?.totalOutput, attributes);
  record.inputUsage(usage?.totalInput, anyModality);
  record.outputUsage(usage?.totalOutput, anyModality);
  record.cacheReadUsage(usage?.cachedInput, anyModality);
  record.cacheWriteUsage(usage?.cacheWrite, anyModality);
  record.reasoningUsage(usage?.reasoning || null, anyModality);
}

function recordStream(record: Instruments, report: SavedReport, attributes: Attributes): void {
  const { outcome, timing, cadence, speed, tokens } = report;
  // An abort is neither a whole response nor an error.
  if (outcome !== 'aborted') record.duration(timing.endMs, { ...attributes, ...errorAttributes(report) });
  if (wasStreamed(report)) record.firstChunk(timing.firstOutputMs, attributes);
  record.firstAnswer(timing.firstAnswerMs, attributes);
  record.readerWait(cadence.readerWaitMs, attributes);
  record.rate(speed.tokensPerSecond, { ...attributes, 'streamgauge.token.source': tokens.source });
  record.stalls(cadence.stalls.length, attributes);
  for (const [name, durationMs] of backendSteps(report)) {
    record.backendStep(durationMs, { ...attributes, 'streamgauge.backend_step': name });
  }
  if (report.gaveUp && timing.endMs != null) {
    record.gaveUpAfter(timing.endMs - (timing.userActionMs ?? 0), attributes);
  }
}

function recordVisible(record: Instruments, report: SavedReport, attributes: Attributes): void {
  const { timing, screen, outcome } = report;
  record.visibleLatency(timing.visibleLatencyMs, attributes);
  record.screenLag(screen?.lagMs?.p50, attributes);
  record.screenGap(screen?.gapMs?.p50, attributes);
  record.screenRate(screen?.tokensPerSecond, attributes);
  record.longestFreeze(screen?.longestFreezeMs, attributes);
  record.flickers(screen?.flickers, attributes);
  record.layoutShift(screen?.layoutShift, attributes);
  record.inputDelay(screen?.inputDelayMs, attributes);
  record.offscreen(screen?.offscreenMs, attributes);
  if (outcome !== 'complete' && outcome !== 'unknown') return;
  record.lastVisible(timing.lastVisibleMs, attributes);
  const lastMs = timing.lastVisibleMs ?? (timing.visibleUnavailable === 'no-page' ? timing.endMs : null);
  if (lastMs != null) record.total(lastMs - (timing.userActionMs ?? 0), attributes);
  if ((timing.firstAnswerMs ?? timing.firstVisibleMs) == null) return;
  for (const { name, durationMs } of report.diagnosis.phases) {
    record.phase(durationMs, { ...attributes, 'streamgauge.phase': name });
  }
}

/** Records all but the time per chunk. */
export function recordReport(record: Instruments, report: SavedReport, attributes: Attributes): void {
  const { version, page, timing, diagnosis } = report;
  const isAside = report.turn?.role === 'aside';
  record.requests(1, {
    ...attributes,
    ...errorAttributes(report),
    ...(report.gaveUp && !isAside && { 'streamgauge.gave_up': 'true' }),
    ...(version && { 'streamgauge.version': version, 'streamgauge.sample_rate': page.sampleRate }),
    'streamgauge.outcome': report.outcome,
    'streamgauge.delivery': diagnosis.delivery,
  });
  recordUsage(record, report, attributes);
  if (!isAside) recordStream(record, report, attributes);
  if (!isReply(report)) return;
  if (!page.hidden && !NO_SAMPLE.includes(timing.visibleUnavailable))
    recordVisible(record, report, attributes);
  for (const code of new Set(diagnosis.findings.map(({ code }) => code))) {
    record.findings(1, { ...attributes, 'streamgauge.finding.code': code });
  }
}
