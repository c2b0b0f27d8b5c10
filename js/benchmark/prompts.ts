// The prompt of each request.
import type { Message, Prompt, Workload } from './types.js';

/** The usual test lengths, in tokens. */
export const promptLengths = [1000, 10_000] as const;

// Each word here is one o200k_base token, with or without a space before it, so counting words is exact.
const WORDS = `
  time year people way day man thing life child world school state family student group country problem hand part
  place case week company system program question work night point home water room area money story fact month
  book eye job word business issue side kind head house service friend power hour game line end member law car
  city name team minute idea body back parent face level office door health person art war history party result
  change reason research girl moment air teacher force foot boy age policy music market plan class field road
  paper space ground form event matter table court street image phone data picture piece land product doctor wall
  news test movie north love support step baby computer type film tree source hair window rock fire light river
`
  .trim()
  .split(/\s+/);
const TASK =
  'Now write a very long story that uses the words above and keep going for as long as you can'.split(' ');
/** Over 40 bits, so that no run repeats the start of another's prompt. */
const FRESH_WORDS = 6;

export const SHORTEST_PROMPT = 32;

function randomWords(count: number): string[] {
  return Array.from({ length: count }, () => WORDS[Math.floor(Math.random() * WORDS.length)] as string);
}

/**
 * Gives the messages of an endpoint's nth request. Every endpoint gets the same ones, but for the first words
 * under a cold cache: two endpoints may be one server.
 */
export function promptSource(workload: Workload, own?: Prompt[]): (nth: number) => Message[] {
  const isCold = workload.cache === 'cold';
  const fresh = () => randomWords(FRESH_WORDS).join(' ');
  if (!own) {
    const filler = randomWords((workload.promptTokens ?? 0) - FRESH_WORDS - TASK.length);
    const [repeated, rest] = [fresh(), [...filler, ...TASK].join(' ')];
    return () => [{ role: 'user', content: `${isCold ? fresh() : repeated} ${rest}` }];
  }
  const prompts = own.map((prompt): Message[] =>
    typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt,
  );
  return (nth) =>
    (prompts[nth % prompts.length] as Message[]).map(({ role, content }, index) => ({
      role,
      content: isCold && index === 0 ? `[${fresh()}]\n${content}` : content,
    }));
}
