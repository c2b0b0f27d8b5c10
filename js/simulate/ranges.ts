// Every bound on the simulator's input. `MAX_TOKENS` in src/sim/profile.rs is the same million.

export const MAX_TOKENS = 1_000_000;
export const MAX_TEXT_LENGTH = 8_000_000;
export const MAX_STALLS = 10_000;
export const MAX_TRACE_ENTRIES = 3 * MAX_TOKENS;

const DURATION = { min: 0, max: 3_600_000 } as const;
export const TOKENS = { min: 0, max: MAX_TOKENS, whole: true } as const;
export const COUNT = { min: 1, max: 1_000_000, whole: true } as const;
const RATE = { min: 0.01, max: 1_000_000 } as const;

/** What each number may be, by its field's name: for `readNumber`, and for a form's `min` and `max`. */
export const ranges = {
  ttftMs: DURATION,
  tokensPerSecond: RATE,
  tokensPerChunk: COUNT,
  jitter: { min: 0, max: 1 },
  seed: { min: 0, max: 2 ** 32 - 1, whole: true },
  reasoningTokens: TOKENS,
  bufferBytes: { min: 0, max: 2 ** 24, whole: true },
  afterTokens: TOKENS,
  durationMs: DURATION,
  answerTokens: TOKENS,
  fadeMs: DURATION,
  redrawMs: DURATION,
  wordMs: DURATION,
  deadlineMs: { min: 0, max: 1e12 },
  calls: COUNT,
  concurrency: COUNT,
  toolMs: DURATION,
  beforeRequestMs: DURATION,
  firstSentenceTokens: COUNT,
  consumerTokensPerSecond: RATE,
  roundTripMs: DURATION,
  handshakeRoundTrips: { min: 0, max: 10 },
  gatewayMs: DURATION,
  queueMs: DURATION,
  prefillMs: DURATION,
} as const;

export function rangesOf<Name extends keyof typeof ranges>(...names: Name[]): Pick<typeof ranges, Name> {
  return Object.fromEntries(names.map((name) => [name, ranges[name]])) as Pick<typeof ranges, Name>;
}
