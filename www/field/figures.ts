// The names and units of a summary's figures, and of the ways to group reports.
import type { Distribution, Notice, ScreenFigures, Summary } from 'streamgauge';
import { UNKNOWN, formatMs, formatNumber, formatRate } from 'streamgauge/views';
import { h } from '../ui/dom.js';

export interface Figure {
  label: string;
  format(value: number): string;
}

export const FIGURES = {
  visibleLatencyMs: { label: 'First visible text', format: formatMs },
  firstOutputMs: { label: 'Time to first token', format: formatMs },
  tokensPerSecond: { label: 'Rate per request', format: formatRate },
  totalMs: { label: 'Total time', format: formatMs },
} satisfies Record<string, Figure>;
export type FigureName = keyof typeof FIGURES;
export const FIGURE_NAMES = Object.keys(FIGURES) as FigureName[];

export const SCREEN_FIGURES: Record<keyof ScreenFigures<unknown>, Figure> = {
  updates: { label: 'Frames with new text', format: formatNumber },
  gapMs: { label: 'Gap between them', format: formatMs },
  tokensPerSecond: { label: 'Rate on screen', format: formatRate },
  lagMs: { label: 'Lag behind arrival', format: formatMs },
  longestFreezeMs: { label: 'Longest freeze', format: formatMs },
  flickers: { label: 'Flickers', format: formatNumber },
  layoutShift: { label: 'Layout shift', format: (score) => formatNumber(score, 3) },
  offscreenMs: { label: 'Newest text out of view', format: formatMs },
  inputDelayMs: { label: 'Input delay', format: formatMs },
};

const GROUPINGS = new Map(
  Object.entries({
    requestedModel: 'Model',
    model: 'Model that answered',
    url: 'Route',
    device: 'Device',
    browser: 'Browser',
    timeZone: 'Time zone',
    day: 'Day',
    dayHour: 'Day and hour (UTC)',
    hour: 'Hour of day (UTC)',
    promptLength: 'Prompt length',
    role: 'Role',
    visit: 'Visit',
    sampleRate: 'Sample rate',
    tokenSource: 'Token source',
    version: 'Version of streamgauge',
    file: 'File',
  }),
);

/** `undefined` for what is no grouping. */
export const groupingLabel = (by: string): string | undefined =>
  /^labels\../s.test(by) ? by.replace('labels.', 'Label: ') : GROUPINGS.get(by);

export function groupingsWith(
  labels: string[],
  chosen: (string | undefined)[],
): [by: string, label: string][] {
  const all = new Set([...labels.map((name) => `labels.${name}`), ...GROUPINGS.keys(), ...chosen]);
  return [...all]
    .filter((by) => by && groupingLabel(by))
    .map((by) => [by, groupingLabel(by as string)] as [string, string]);
}

export const formatShare = (share: number): string =>
  Number.isFinite(share) ? `${formatNumber(100 * share, 1)}%` : UNKNOWN;

export const shareOf = (count: number, { requests }: Summary): string => formatShare(count / requests);

/** A table's cell: a value, with a smaller line beneath it. */
export const twoLines = (value: string | HTMLElement, beneath?: string | null): HTMLElement =>
  h('div', {}, value, beneath && h('small', {}, beneath));

/** The slow side of a rate is its low end. */
export const slowSideOf = ({ format }: Figure): 'p10' | 'p75' => (format === formatRate ? 'p10' : 'p75');

export function spreadCell(spread: Distribution | null | undefined, figure: Figure): HTMLElement {
  const [{ format }, slow] = [figure, slowSideOf(figure)];
  return spread ? twoLines(format(spread.p50), `${slow}: ${format(spread[slow])}`) : twoLines(UNKNOWN);
}

/** With a figure's label in place of its field name. Tables show the counts behind `few-samples` themselves. */
export function noticeList(notices: Notice[]): HTMLElement[] {
  return notices.flatMap(({ code, metric, message }) => {
    const figure = FIGURES[metric as FigureName] as Figure | undefined;
    if (code === 'few-samples' || (metric && !figure)) return [];
    const text = metric && figure ? message.replace(metric, figure.label.toLowerCase()) : message;
    return [h('p', { class: 'finding' }, text)];
  });
}
