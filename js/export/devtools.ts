// Tracks in Chrome's Performance panel. Unlike `performance.measure`, `console.timeStamp` leaves the page no entry.
import type { SavedReport } from '../common/saved.js';
import type { Interval, Phase, Role } from '../generated/report.js';
import { PHASES } from '../views/wording.js';
import { hasFailed } from './attributes.js';
import { backendSteps } from './backend-steps.js';
import { endOf, finishOf, isReply, precedesRequest, stretchesOf } from './timeline.js';

type Color = `${'primary' | 'secondary' | 'tertiary'}${'' | '-light' | '-dark'}` | 'error';

/** Chrome's form of the call. Other browsers take the label alone. */
interface ChromeConsole {
  timeStamp(label: string, start: number, end: number, track: string, group: string, color: Color): void;
}

const TRACKS: Record<Role, string> = { reply: 'Replies', step: 'Steps', aside: 'Asides' };

/** One hue for the page's own time, one for the wait for the server, and one for text that is arriving. */
const COLORS: Record<Phase, Color> = {
  page: 'tertiary',
  'earlier-requests': 'secondary-light',
  connect: 'secondary-light',
  server: 'secondary',
  reasoning: 'primary-light',
  tool: 'secondary-dark',
  'first-render': 'tertiary',
  streaming: 'primary',
  'final-render': 'tertiary',
};

/** The backend says how long its steps took and not when, so they are named and not drawn. */
function labelOf(report: SavedReport): string {
  const steps = backendSteps(report).map(([name, durationMs]) => `${name} ${Math.round(durationMs)} ms`);
  return [report.request.model ?? 'Answer', ...(report.simulated ? ['simulated'] : []), ...steps].join(', ');
}

function draw(report: SavedReport): void {
  const { turn, timing } = report;
  // Not `performance.timeOrigin`, which falls behind while a computer sleeps.
  const requestAt = report.startedAt - (Date.now() - performance.now());
  const bar = (label: string, interval: Interval, track: string, color: Color): void => {
    const [start, end] = [requestAt + interval.atMs, requestAt + endOf(interval)];
    (console as ChromeConsole).timeStamp(label, start, end, track, 'streamgauge', color);
  };

  // What came before a step's or an aside's request is part of the reply's wait, and is drawn there.
  const stretches = stretchesOf(report).filter((stretch) => isReply(report) || !precedesRequest(stretch));
  const atMs = Math.min(stretches[0]?.atMs ?? 0, isReply(report) ? (timing.userActionMs ?? 0) : 0);
  const durationMs = Math.max(finishOf(report), ...stretches.slice(-1).map(endOf)) - atMs;
  const track = TRACKS[turn?.role ?? 'reply'];
  bar(labelOf(report), { atMs, durationMs }, track, hasFailed(report) ? 'error' : 'primary-dark');
  for (const stretch of stretches) bar(PHASES[stretch.name].label, stretch, track, COLORS[stretch.name]);

  for (const wait of timing.toolWaits) bar('Tool wait', wait, 'Tool waits', COLORS.tool);
  for (const stall of report.cadence.stalls) bar('Stall', stall, 'Stalls', 'error');
  for (const freeze of report.screen?.freezes ?? []) bar('Freeze', freeze, 'Freezes', 'error');
  for (const { code } of report.diagnosis.findings)
    bar(code, { atMs, durationMs }, 'Findings', 'tertiary-dark');
}

/**
 * Draws each answer's phases, stalls, freezes and tool waits in Chrome's Performance panel, while that is
 * recording. Pass the result as `onReport`.
 */
export function toDevTools(): (report: SavedReport) => void {
  return draw;
}
