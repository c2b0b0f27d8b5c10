// What the spans say: `gen_ai.*` as the GenAI conventions have it, and `streamgauge.*` for the rest. Times are seconds.
import { withTotals } from '../common/older-reports.js';
import type { SavedReport } from '../common/saved.js';
import type { Finding, FinishReason } from '../generated/report.js';
import { commonAttributes, errorAttributes, wasStreamed } from './attributes.js';
import { backendSteps } from './backend-steps.js';
import type { SpanAttributes } from './tracer.js';

const FINISH_REASONS: Partial<Record<FinishReason, string>> = {
  'tool-calls': 'tool_call',
  'content-filter': 'content_filter',
};

const seconds = (ms: number | null): number | null => ms && ms / 1000;

const known = (attributes: Record<string, SpanAttributes[string] | null>): SpanAttributes =>
  Object.fromEntries(
    Object.entries(attributes).filter(([, value]) => (value ?? '') !== ''),
  ) as SpanAttributes;

const prefixed = <Value>(prefix: string, entries: [string, Value][]): Record<string, Value> =>
  Object.fromEntries(entries.map(([name, value]) => [`streamgauge.${prefix}.${name}`, value]));

/** The conventions say `error` for an answer that was cancelled or broke off before it gave its reason. */
function finishReasons({ finishReason, outcome }: SavedReport): string[] | undefined {
  if (finishReason) return [FINISH_REASONS[finishReason] ?? finishReason];
  return outcome === 'complete' || outcome === 'unknown' ? undefined : ['error'];
}

/** A turn's span has these of the answer that ended it. */
export function turnAttributes(report: SavedReport): SpanAttributes {
  const { turn, timing, page, diagnosis } = report;
  return known({
    ...errorAttributes(report),
    ...prefixed('label', Object.entries(report.labels)),
    'streamgauge.turn.id': turn?.id,
    'streamgauge.outcome': report.outcome,
    'streamgauge.gave_up': withTotals(report).gaveUp || null,
    'streamgauge.visible_latency': seconds(timing.visibleLatencyMs),
    'streamgauge.dominant_phase': diagnosis.dominantPhase,
    // Sentry, for one, keeps no events.
    'streamgauge.findings': diagnosis.findings[0] && diagnosis.findings.map(({ code }) => code),
    'streamgauge.version': report.version,
    'streamgauge.visit': page.visit,
    'streamgauge.sample_rate': page.sampleRate,
    'streamgauge.device': page.device,
    'streamgauge.browser': page.browser,
    'streamgauge.simulated': report.simulated || null,
  });
}

export function answerAttributes(report: SavedReport, provider?: string): SpanAttributes {
  const usage = withTotals(report).tokens.provider;
  const isStream = wasStreamed(report) || null;
  return known({
    ...commonAttributes(report, provider),
    'gen_ai.request.stream': isStream,
    'gen_ai.response.id': report.request.responseId,
    'gen_ai.response.finish_reasons': finishReasons(report),
    'gen_ai.response.time_to_first_chunk': isStream && seconds(report.timing.firstOutputMs),
    'gen_ai.usage.input_tokens': usage?.totalInput,
    'gen_ai.usage.output_tokens': usage?.totalOutput,
    'gen_ai.usage.cache_read.input_tokens': usage?.cachedInput || null,
    'gen_ai.usage.cache_write.input_tokens': usage?.cacheWrite || null,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoning || null,
    ...turnAttributes(report),
    'streamgauge.report.id': report.id,
    'streamgauge.role': report.turn?.role,
    'streamgauge.output_rate': report.speed.tokensPerSecond,
    'streamgauge.delivery': report.diagnosis.delivery,
    ...prefixed(
      'backend_step',
      backendSteps(report).map(([name, ms]) => [name, seconds(ms)]),
    ),
  });
}

export const findingAttributes = ({ code, evidence }: Finding): SpanAttributes =>
  prefixed('finding', Object.entries({ ...evidence, code }));
