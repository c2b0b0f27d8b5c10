import { analyze } from '../../dist/index.js';
import { chatWrites } from './paced.js';

const writes = chatWrites(Array(21).fill(' one two three four five'), { firstAtMs: 1000, gapMs: 100 });

/** A real report: 21 chunks of 5 tokens, 100 ms apart from 1 s on, and closed at 3.2 s. */
const worked = await analyze({
  status: 200,
  contentType: 'text/event-stream',
  headersAtMs: 0,
  endAtMs: 3200,
  chunks: writes.map(([atMs, text]) => [atMs, new TextEncoder().encode(text)]),
});

export const NOON = Date.UTC(2026, 9, 24, 12);

/** That report, begun at noon, with fields replaced by their paths: `reportWith({ 'timing.endMs': 5 })`. */
export function reportWith(changes = {}) {
  const report = { ...worked, startedAt: NOON };
  for (const [path, value] of Object.entries(changes)) {
    const [part, field] = path.split('.');
    report[part] = field ? { ...report[part], [field]: value } : value;
  }
  return report;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Seeded values with the long right tail that latencies have. */
export function logNormal(seed, median, sigma = 0.4) {
  let state = seed;
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return () =>
    median * Math.exp(sigma * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()));
}
