// The options, checked and with their defaults.
import { SHORTEST_PROMPT } from './prompts.js';
import { refuse } from './refuse.js';
import { type Target, targetsOf } from './target.js';
import type { BenchmarkOptions, Load, Prompt, Workload } from './types.js';

const MOST_REQUESTS = 100_000;
const ROLES = ['system', 'user', 'assistant'];

export interface Plan {
  workload: Workload;
  targets: Target[];
  loads: Load[];
  /** The requests to each endpoint, warm-up included. */
  requestsEach: number;
}

function whole(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  refuse(`${name} must be a whole number from ${least} to ${most.toLocaleString('en-US')}`);
}

function loadsOf({ concurrency, requestsPerSecond }: BenchmarkOptions): Load[] {
  if (concurrency != null && requestsPerSecond != null)
    refuse('give concurrency or requestsPerSecond, not both');
  const levels = [...new Set([requestsPerSecond ?? concurrency ?? 1].flat())];
  if (levels.length === 0) refuse('a sweep needs at least one value');
  return levels.map((level) => {
    if (requestsPerSecond == null) {
      return { concurrency: whole('concurrency', level, 1, 1000), requestsPerSecond: null };
    }
    if (!Number.isFinite(level) || level < 0.001 || level > 1000) {
      refuse('requestsPerSecond must be a number from 0.001 to 1,000');
    }
    return { concurrency: null, requestsPerSecond: level };
  });
}

function isPrompt(prompt: Prompt): boolean {
  if (typeof prompt === 'string') return prompt.trim() !== '';
  return (
    Array.isArray(prompt) &&
    prompt.every((message) => ROLES.includes(message?.role) && typeof message.content === 'string') &&
    prompt.some(({ role }) => role === 'user')
  );
}

function workloadOf(options: BenchmarkOptions, loads: Load[]): Workload {
  const { prompts, promptTokens, cache = 'cold' } = options;
  if (prompts != null) {
    if (promptTokens != null) refuse('give prompts or promptTokens, not both');
    if (!Array.isArray(prompts) || prompts.length === 0) refuse('prompts must list at least one prompt');
    const bad = prompts.findIndex((prompt) => !isPrompt(prompt));
    if (bad >= 0) refuse(`prompts[${bad}] must be text, or a list of { role, content } with a user message`);
  }
  if (cache !== 'cold' && cache !== 'warm') refuse("cache must be 'cold' or 'warm'");
  const runs = whole('runs', options.runs ?? 20, 1, MOST_REQUESTS);
  // A cache is warm only for the prompts that it has seen.
  const allRuns = loads.reduce((sum, load) => sum + runsAt(load, { runs }), 0);
  const promptsToPrime = cache === 'warm' && prompts ? Math.min(prompts.length, allRuns) : 1;
  return {
    promptTokens: prompts ? null : whole('promptTokens', promptTokens ?? 1000, SHORTEST_PROMPT, 1_000_000),
    ownPrompts: prompts?.length ?? null,
    ownPromptsSent: null,
    outputTokens: whole('outputTokens', options.outputTokens ?? 256, 1, 1_000_000),
    runs,
    warmup: whole('warmup', options.warmup ?? promptsToPrime, 0, MOST_REQUESTS),
    cache,
    repeatedRequests: null,
    timeoutMs: whole('timeoutMs', options.timeoutMs ?? 120_000, 1, 86_400_000),
  };
}

export function runsAt(load: Load, { runs }: Pick<Workload, 'runs'>): number {
  return Math.max(runs, load.concurrency ?? 0);
}

export function planOf(options: BenchmarkOptions): Plan {
  if (!options) refuse('benchmark needs options with a list of endpoints');
  const loads = loadsOf(options);
  const workload = workloadOf(options, loads);
  const targets = targetsOf(options.endpoints, workload);
  const requestsEach = loads.reduce((sum, load) => sum + runsAt(load, workload), workload.warmup);
  const total = targets.length * requestsEach;
  if (total > MOST_REQUESTS) refuse(`this would be ${total} requests, and the limit is 100,000`);
  return { workload, targets, loads, requestsEach };
}
