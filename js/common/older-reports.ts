// Reports of 0.1 lack what src/report/totals.rs now works out. They are read without wasm, so it is filled in here.
import type { ProviderTokens } from '../generated/report.js';
import { CACHE_APART, REASONING_APART, UNWATCHED } from '../generated/totals.js';
import type { SavedReport } from './saved.js';

function totals({ request, tokens }: SavedReport, provider: ProviderTokens): ProviderTokens {
  const [output, reasoning] = [provider.output ?? 0, provider.reasoning ?? 0];
  const cached = (provider.cachedInput ?? 0) + (provider.cacheWrite ?? 0);
  const written = (tokens.answer ?? 0) + (tokens.toolArguments ?? 0);
  const isApart =
    REASONING_APART.includes(request.format) ||
    reasoning > output ||
    Math.abs(output - written) < Math.abs(output - reasoning - written);
  return {
    ...provider,
    totalInput:
      provider.input == null ? null : provider.input + (CACHE_APART.includes(request.format) ? cached : 0),
    totalOutput: isApart && reasoning > 0 ? output + reasoning : provider.output,
  };
}

function gaveUp({ outcome, timing }: SavedReport): boolean {
  if (outcome !== 'aborted' || (timing.firstVisibleMs ?? timing.visibleLatencyMs) != null) return false;
  return timing.firstAnswerMs == null || !UNWATCHED.includes(timing.visibleUnavailable);
}

/** The report with `gaveUp` and the provider's totals. One that has them is returned as it is. */
export function withTotals<Report extends SavedReport>(report: Report): Report {
  const { provider } = report.tokens;
  const lacksTotals = provider && (provider.totalInput ?? provider.totalOutput) == null;
  if (report.gaveUp != null && !lacksTotals) return report;
  return {
    ...report,
    gaveUp: report.gaveUp ?? gaveUp(report),
    tokens: lacksTotals ? { ...report.tokens, provider: totals(report, provider) } : report.tokens,
  };
}
