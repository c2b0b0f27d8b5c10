import type { Report } from 'streamgauge';

const figure = (value: number | null, unit: string): string =>
  value === null ? 'not known' : `${Math.round(value)} ${unit}`;

/** A report's main figures, each as a name and a text. */
export function figuresOf({ outcome, timing, speed, tokens }: Report): [string, string][] {
  return [
    ['Outcome', outcome],
    ['Send to visible text', figure(timing.visibleLatencyMs, 'ms')],
    ['First token', figure(timing.firstOutputMs, 'ms')],
    ['Speed', figure(speed.tokensPerSecond, 'tokens/s')],
    ['Output', figure(tokens.output, 'tokens')],
    ...timing.toolWaits.map(({ durationMs }): [string, string] => ['Tool wait', figure(durationMs, 'ms')]),
  ];
}
