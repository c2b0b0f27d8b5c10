import * as wasm from '../../build/wasm/sim.js';
import type { PlanFigures } from '../generated/sim.js';
import { advise } from './advice.js';
import { loadCore } from './core.js';
import { readChoice, readNumber, readObject, readOptionalNumbers } from './fields.js';
import { TOKENS, ranges, rangesOf } from './ranges.js';
import { type Profile, readProfile } from './sources.js';

const USES = ['chat', 'voice', 'agent', 'batch'] as const;
export type Use = (typeof USES)[number];

export interface Workload {
  use: Use;
  /** Of each call. */
  answerTokens: number;
  /** Of each call. */
  reasoningTokens?: number;
  /** An agent's steps, or a batch's requests: 1 by default. */
  calls?: number;
  /** After each call. */
  toolMs?: number;
  /** Calls in flight at once: 1 by default. */
  concurrency?: number;
  /** Retrieval and other work before the first request. */
  beforeRequestMs?: number;
  /** 20 by default. */
  firstSentenceTokens?: number;
  /** By default 5 for a chat's reader, and 3.3 for speech. */
  consumerTokensPerSecond?: number;
}

/** The wait for the first token, part by part. */
export interface Wait {
  roundTripMs?: number;
  /** 1 to 3 for a new TLS connection, paid by the first call alone. */
  handshakeRoundTrips?: number;
  gatewayMs?: number;
  queueMs?: number;
  prefillMs?: number;
}

export type Service = { tokensPerSecond: number } & ({ ttftMs: number } | { wait: Wait });

export interface Plan extends PlanFigures {
  /** One English sentence on what matters most for this use. */
  advice: string;
}

export interface Crossover {
  tokens: number;
  totalMs: number;
  fasterRate: 'a' | 'b';
}

interface Assets {
  assetsUrl?: string;
}

function readWorkload(value: unknown): Workload {
  const fields = readObject(value, 'workload');
  const optional = rangesOf(
    'reasoningTokens',
    'calls',
    'toolMs',
    'concurrency',
    'beforeRequestMs',
    'firstSentenceTokens',
    'consumerTokensPerSecond',
  );
  return {
    use: readChoice(fields.use, 'use', USES),
    answerTokens: readNumber(fields.answerTokens, 'answerTokens', ranges.answerTokens),
    ...readOptionalNumbers(fields, optional),
  };
}

function readService(value: unknown): Service {
  const { tokensPerSecond: rate, ttftMs, wait } = readObject(value, 'service');
  const tokensPerSecond = readNumber(rate, 'tokensPerSecond', ranges.tokensPerSecond);
  if (wait == null) return { tokensPerSecond, ttftMs: readNumber(ttftMs, 'ttftMs', ranges.ttftMs) };
  const parts = rangesOf('roundTripMs', 'handshakeRoundTrips', 'gatewayMs', 'queueMs', 'prefillMs');
  return { tokensPerSecond, wait: readOptionalNumbers(readObject(wait, 'wait'), parts, 'wait.') };
}

/** What an answer of `outputTokens` takes. The profile's reasoning, stalls and buffering come on top. */
export async function estimate(
  profile: Profile,
  outputTokens: number,
  options: Assets = {},
): Promise<{ firstAnswerMs: number; totalMs: number }> {
  const checked = readProfile(profile);
  const tokens = readNumber(outputTokens, 'outputTokens', { ...TOKENS, max: 1e9 });
  await loadCore(options.assetsUrl);
  return wasm.estimate(checked, tokens);
}

/** Where a workload's time goes on a service, and what would save the most. */
export async function plan(workload: Workload, service: Service, options: Assets = {}): Promise<Plan> {
  const [work, speed] = [readWorkload(workload), readService(service)];
  await loadCore(options.assetsUrl);
  const figures = wasm.plan(work, speed) as PlanFigures;
  return { ...figures, advice: advise(work.use, figures) };
}

/** The answer length at which the faster rate overtakes the faster start, or `null` if one is never behind. */
export async function crossover(a: Service, b: Service, options: Assets = {}): Promise<Crossover | null> {
  const services = [readService(a), readService(b)] as const;
  await loadCore(options.assetsUrl);
  return wasm.crossover(...services);
}
