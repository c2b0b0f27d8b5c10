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
  // Whoever reads it works this out, as for a report that was saved without it.
  if (report.outcome === 'aborted' && !('gaveUp' in changes)) delete report.gaveUp;
  return report;
}

/** What a screen did, as `screen` has it, with these fields replaced. */
export const screenWith = (changes = {}) => ({
  updates: 21,
  gapMs: { p50: 100, p90: 100, p99: 100, max: 100 },
  tokensPerSecond: 50,
  lagMs: { p50: 12, max: 20 },
  freezes: [],
  longestFreezeMs: 0,
  flickers: 0,
  layoutShift: 0,
  offscreenMs: 0,
  inputDelayMs: null,
  ...changes,
});

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Seeded values with the long right tail that latencies have. */
export function logNormal(seed, median, sigma = 0.4) {
  let state = seed;
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return () =>
    median * Math.exp(sigma * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()));
}

/** A day of traffic with every kind of report that the statistics treat in a way of its own. */
export function mixedTraffic(count, until = NOON) {
  const draw = logNormal(3, 500);
  const reasons = ['no-answer', 'hidden', 'not-found', 'away', 'overflow', 'engine-late', 'no-page'];
  return times(count, (index) => {
    const isSeen = index % 5 > 1;
    const screen = screenWith({
      tokensPerSecond: draw() / 10,
      lagMs: index % 9 ? { p50: draw() / 20, max: 900 } : null,
      longestFreezeMs: index % 2 ? draw() : 0,
      flickers: index % 4,
      layoutShift: index % 3 ? draw() / 5000 : null,
      inputDelayMs: index % 3 ? null : draw(),
    });
    return reportWith({
      id: `${index}`,
      startedAt: until - (index * 86_400_000) / count,
      labels: index % 10 ? { release: `2.${index % 3}` } : {},
      simulated: index % 11 === 0,
      outcome: ['truncated', 'aborted', 'aborted', 'aborted', 'unknown'][index % 17] ?? 'complete',
      turn: {
        id: `${index}`,
        index: 0,
        role: ['aside', 'aside', 'step'][index % 23] ?? (index % 2 ? 'reply' : null),
      },
      'diagnosis.findings': ['stall', 'flicker'].slice(0, index % 3).map((code) => ({ code, evidence: {} })),
      'network.serverTiming':
        index % 6 ? times(1 + (index % 2), () => ({ name: 'retrieval', durationMs: draw() })) : null,
      'page.visit': `${index >> 2}`,
      'page.device': [null, 'phone', 'desktop'][index % 3],
      'page.browser': [null, 'chromium', 'firefox', 'webkit'][index % 4],
      screen: isSeen || index % 2 ? screen : null,
      'request.model': [null, 'a', 'b'][index % 3],
      'page.timeZone': [null, 'Europe/Berlin', 'Asia/Tokyo', 'America/Lima'][index % 4],
      'page.hidden': index % 13 === 0,
      'tokens.source': index % 5 ? 'o200k_base' : 'estimate',
      'timing.userActionMs': index % 4 ? -draw() / 10 : null,
      'timing.firstOutputMs': draw(),
      'timing.firstAnswerMs': isSeen || index % 2 ? 1000 : null,
      'timing.firstVisibleMs': isSeen ? 1010 : null,
      'timing.lastVisibleMs': index % 3 ? 6 * draw() : null,
      'timing.visibleLatencyMs': isSeen ? draw() : null,
      'timing.visibleUnavailable': isSeen ? null : reasons[index % 7],
      'speed.tokensPerSecond': index % 19 ? draw() / 10 : null,
    });
  });
}
