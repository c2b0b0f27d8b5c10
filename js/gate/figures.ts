// The figures that the command shows, and how a path such as `screen.gapMs.p90` finds one in a report.
import type { SavedReport } from '../common/saved.js';
import { UNKNOWN, formatCount, formatMs, formatNumber, formatRate } from '../views.js';
import { backendSteps } from '../export/backend-steps.js';
import type { Scale } from '../generated/gate.js';

type Format = (value: number | undefined) => string;

export interface Figure {
  path: string;
  label: string;
  format: Format;
  /** Set on the figures that a baseline gates. Those that grow with the answer's length have none. */
  scale?: Scale;
}

export const HEADLINE = 'timing.visibleLatencyMs';
const UPDATE_RATE = 'screen.updatesPerSecond';

const formatUpdates: Format = (value) =>
  value === undefined ? UNKNOWN : `${formatNumber(value, 1)}\u00a0/s`;
const formatScore: Format = (value) => formatNumber(value, 3);
const formatTokens: Format = (value) => formatCount(value, 'token');

export const FIGURES: Figure[] = [
  { path: HEADLINE, label: 'First visible text', format: formatMs, scale: 'time' },
  { path: 'timing.firstOutputMs', label: 'First token', format: formatMs, scale: 'time' },
  { path: 'speed.tokensPerSecond', label: 'Rate on the wire', format: formatRate, scale: 'rate' },
  { path: 'screen.tokensPerSecond', label: 'Rate on screen', format: formatRate, scale: 'rate' },
  { path: UPDATE_RATE, label: 'Screen updates', format: formatUpdates, scale: 'rate' },
  { path: 'screen.lagMs.p50', label: 'Lag behind the wire', format: formatMs, scale: 'time' },
  { path: 'screen.longestFreezeMs', label: 'Longest freeze', format: formatMs, scale: 'time' },
  { path: 'screen.flickers', label: 'Flickers', format: formatNumber, scale: 'count' },
  { path: 'screen.layoutShift', label: 'Layout shift', format: formatScore, scale: 'layout-shift' },
  { path: 'timing.lastVisibleMs', label: 'Request to last text', format: formatMs },
  { path: 'tokens.prompt', label: 'Prompt', format: formatTokens },
  { path: 'tokens.answer', label: 'Answer', format: formatTokens },
];

/** A field's name says its unit. */
export const isTime = (path: string): boolean =>
  /Ms\b|^(diagnosis\.phases|backendSteps|timing\.marks)\./.test(path);

export function formatOf(path: string): Format {
  const known = FIGURES.find((figure) => figure.path === path);
  if (known) return known.format;
  if (isTime(path)) return formatMs;
  if (/okensPerSecond$|^speed\.formulas\./.test(path)) return formatRate;
  return (value) => formatNumber(value, Number.isInteger(value) ? 0 : 2);
}

/** The count of updates grows with the answer's length, so only their rate compares between two audits. */
function updateRate({ screen, timing: { firstVisibleMs, lastVisibleMs } }: SavedReport): number | null {
  if (!screen || firstVisibleMs === null || lastVisibleMs === null) return null;
  return screen.updates > 1 ? (1000 * (screen.updates - 1)) / (lastVisibleMs - firstVisibleMs) : null;
}

/** `null` where this report lacks the figure. A list gives its length, and a finding or an outcome 1 or 0. */
export function valueAt(report: SavedReport, path: string): number | null {
  if (path === UPDATE_RATE) return updateRate(report);
  const { phases, findings } = report.diagnosis;
  const [, list, name = ''] = /^(diagnosis\.phases|backendSteps|findings|outcomes)\.(.+)/.exec(path) ?? [];
  if (list === 'backendSteps') return new Map(backendSteps(report)).get(name) ?? null;
  if (list === 'findings') return Number(findings.some(({ code }) => code === name));
  if (list === 'outcomes') return Number(report.outcome === name);
  // A phase that did not occur took no time.
  if (list) return phases.find((phase) => phase.name === name)?.durationMs ?? 0;
  const value = path.split('.').reduce<unknown>((holder, key) => Reflect.get(Object(holder), key), report);
  return Array.isArray(value) ? value.length : typeof value === 'number' ? value : null;
}

export const valuesAt = (reports: SavedReport[], path: string): Float64Array =>
  Float64Array.from(reports.flatMap((report) => valueAt(report, path) ?? []));

/** The usual figures, and one for each step that these reports' backend named. */
export function figuresOf(reports: SavedReport[]): Figure[] {
  const names = new Set(reports.flatMap(backendSteps).map(([name]) => name));
  const steps = [...names].map((name) => ({
    path: `backendSteps.${name}`,
    label: `Backend: ${name}`,
    format: formatMs,
  }));
  return [...FIGURES, ...steps];
}
