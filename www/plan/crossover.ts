// Where the faster rate overtakes the faster start, as a chart and a sentence.
import { type Crossover, type Profile, crossover, estimate } from 'streamgauge/simulate';
import { formatCount, formatMs, formatNumber } from 'streamgauge/views';
import type { ChartData } from '../ui/chart.js';

const STEPS = 30;
const MAX_CHARTED_TOKENS = 900_000;

export async function chartCrossover(a: Profile, b: Profile, callTokens: number): Promise<ChartData> {
  const crossing = await crossover(a, b);
  // The crossing sits a third of the way along; the workload's own length could hide it in a corner.
  const step =
    Math.ceil(Math.min(crossing ? 3 * crossing.tokens : callTokens, MAX_CHARTED_TOKENS) / STEPS) || 1;
  const lengths = Array.from({ length: STEPS + 1 }, (_, index) => index * step);
  const totals = (profile: Profile): Promise<number[]> =>
    Promise.all(lengths.map(async (tokens) => (await estimate(profile, tokens)).totalMs));
  const [ofA, ofB] = await Promise.all([estimate(a, callTokens), estimate(b, callTokens)]);

  const [faster, other] = crossing?.fasterRate === 'a' ? ['A', 'B'] : ['B', 'A'];
  const ahead = ofA.totalMs < ofB.totalMs ? 'A' : 'B';
  const overtakes = ({ tokens, totalMs }: Crossover): string =>
    tokens < 1
      ? `but by less than one token’s time, so ${faster} finishes any answer first`
      : `and ${faster} overtakes it at ${formatCount(tokens, 'token')}, after ${formatMs(totalMs)}`;
  const general = crossing
    ? `${other} starts sooner, ${overtakes(crossing)}.`
    : ofA.totalMs === ofB.totalMs
      ? 'A and B take the same time.'
      : `${ahead} never finishes later, at any length.`;
  const particular = `A call of ${formatCount(callTokens, 'token')} takes ${formatMs(ofA.totalMs)} on A and ${formatMs(ofB.totalMs)} on B.`;
  return {
    description: `${general} ${particular}`,
    x: { label: 'Output of one call, in tokens', values: lengths, format: (tokens) => formatNumber(tokens) },
    y: { label: 'Total time of one call', format: formatMs },
    series: [
      { label: 'A', values: await totals(a) },
      { label: 'B', values: await totals(b) },
    ],
    mark:
      crossing && crossing.tokens <= STEPS * step ? { x: crossing.tokens, y: crossing.totalMs } : undefined,
  };
}
