// The main figures over time.
import type { Summary } from 'streamgauge';
import { type Axis, createChart } from '../ui/chart.js';
import { type Child, h, hint } from '../ui/dom.js';
import { FIGURES, formatShare, slowSideOf } from './figures.js';

const TICKS = 3;
const HOUR_MS = 3_600_000;

/** Gives the function that draws the summaries of some days or hours, which are named as `day` and `dayHour` name them. */
export function createHistory(): (periods: [name: string, summary: Summary][]) => Child {
  const charts = [createChart(), createChart(), createChart()] as const;
  const element = h(
    'div',
    { class: 'columns' },
    charts.map((chart) => chart.element),
  );
  return (periods) => {
    if (periods.length < 2) return hint('A chart needs reports from two days, or from two hours.');
    const values = periods.map(([name]) => Date.parse(`${name.slice(0, 10)}T${name.slice(11) || '00:00'}Z`));
    const [start, end] = [values[0], values.at(-1)] as [number, number];
    const isHourly = periods[0]?.[0].includes(' ');
    const periodMs = isHourly ? HOUR_MS : 24 * HOUR_MS;
    const gap = Math.ceil((end - start) / TICKS / periodMs) * periodMs;
    const ticks = Array.from(
      { length: Math.floor((end - start) / gap) + 1 },
      (_, index) => start + index * gap,
    );
    const format = (time: number): string =>
      new Date(time)
        .toISOString()
        .slice(5, isHourly ? 13 : 10)
        .replace(/T(..)/, ' $1h');
    const line = (label: string, valueOf: (summary: Summary) => number | undefined) => ({
      label,
      values: periods.map(([, summary]) => valueOf(summary) ?? null),
    });
    const spread = (name: keyof typeof FIGURES) => {
      const slow = slowSideOf(FIGURES[name]);
      return [
        FIGURES[name],
        [line('median', (summary) => summary[name]?.p50), line(slow, (summary) => summary[name]?.[slow])],
      ] as const;
    };
    const shares: Axis = { label: 'Share of requests', format: formatShare };
    const contents = [
      spread(periods.some(([, summary]) => summary.visibleLatencyMs) ? 'visibleLatencyMs' : 'firstOutputMs'),
      spread('tokensPerSecond'),
      [
        shares,
        [
          line('Failed', (each) => each.failures / each.requests),
          line('Gave up', (each) => each.gaveUp / each.requests),
        ],
      ],
    ] as const;
    // A chart takes its width from the page, so it is drawn once it is there.
    queueMicrotask(() =>
      contents.forEach(([y, series], index) =>
        charts[index]?.draw({
          description: `${y.label} over time. Group by day to read the figures.`,
          x: { label: 'UTC', format, values, ticks },
          y,
          series: [...series],
          points: values.length <= 40,
        }),
      ),
    );
    return element;
  };
}
