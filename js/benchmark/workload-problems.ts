// Ways in which requests that succeeded may not have measured what was asked for, or what another endpoint did.
import type { Report } from '../generated/report.js';
import type { CountedExplanation } from './problems.js';
import { hasEndedWell } from './steps.js';
import type { Step, Workload } from './types.js';

/** Less of a prompt than this in a cache is a chat template or a shared opening. */
const CACHED_SHARE = 0.25;

const countOf = (reports: Report[], test: (report: Report) => unknown): number =>
  reports.filter((report) => hasEndedWell(report) && test(report)).length;

function shortOutput(reports: Report[], { promptTokens, outputTokens }: Workload): CountedExplanation {
  const count = countOf(reports, ({ finishReason, tokens }) => {
    const length = tokens.provider?.output ?? tokens.output;
    // The answer to a prompt of one's own is as long as it should be.
    return promptTokens !== null && finishReason !== 'length' && length && length < outputTokens / 2;
  });
  const message = `The model stopped before half of the ${outputTokens} tokens asked for. llama.cpp and vLLM go on with the extra body field { "ignore_eos": true }.`;
  return { code: 'short-output', message, count };
}

function promptCut(reports: Report[], { promptTokens, cache }: Workload): CountedExplanation {
  // Some servers leave cached tokens out of their count.
  const least = cache === 'warm' ? 0 : 0.75 * (promptTokens ?? 0);
  const count = countOf(reports, ({ tokens }) => (tokens.provider?.input || Infinity) < least);
  const message = `The server counted far fewer than the ${promptTokens} prompt tokens sent, so it probably cut the prompt to fit its context. Ollama's is set by the extra body field { "options": { "num_ctx": … } }.`;
  return { code: 'prompt-cut', message, count };
}

function hiddenReasoning(reports: Report[]): CountedExplanation {
  // What some models stream is a short summary of their reasoning.
  const count = countOf(
    reports,
    ({ tokens }) => (tokens.provider?.reasoning ?? 0) > 2 * (tokens.reasoning ?? 0),
  );
  const message =
    'The model did reasoning that it did not stream. That time is in its time to first token, and those tokens are in no rate, so its figures are unlike those of a model that streams its reasoning or does none.';
  return { code: 'hidden-reasoning', message, count };
}

const usedCache = ({ summary }: Step): boolean => (summary.cachedPromptShare?.p50 ?? 0) >= CACHED_SHARE;

function cacheHit(reports: Report[], { cache }: Workload, step: Step, others: Step[]): CountedExplanation {
  const uncached = others.filter((other) => other.summary.endMs && !usedCache(other));
  const isNews = usedCache(step) && (cache === 'cold' || uncached.length > 0);
  const unlike =
    cache === 'cold'
      ? 'though each prompt had a fresh start'
      : `and ${uncached.map(({ endpoint }) => endpoint).join(' and ')} reported no such thing`;
  const message = `The server took much of the prompt from its cache, ${unlike}. That shortens its time to first token.`;
  const count = isNews ? countOf(reports, ({ tokens }) => tokens.provider?.cachedInput) : 0;
  return { code: 'cache-hit', message, count };
}

function cacheMiss(reports: Report[], { cache }: Workload): CountedExplanation {
  const count = countOf(reports, ({ tokens }) => cache === 'warm' && tokens.provider?.cachedInput === 0);
  const message =
    'The cache was to be warm, but the server reported no cached token. Many cache only prompts of 1,024 tokens or more.';
  return { code: 'cache-miss', message, count };
}

/** `reports` are those of `step`, and `others` the other endpoints' steps at its load. A count may be zero. */
export function workloadProblems(
  reports: Report[],
  workload: Workload,
  step: Step,
  others: Step[],
): CountedExplanation[] {
  return [
    shortOutput(reports, workload),
    promptCut(reports, workload),
    hiddenReasoning(reports),
    cacheHit(reports, workload, step, others),
    cacheMiss(reports, workload),
  ];
}
