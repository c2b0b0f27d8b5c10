// What the script tag's `data-beacon`, `data-widget`, `data-captions` and `data-debug` ask for.
import type * as Captions from './captions.js';
import type * as Debug from './debug.js';
import { toBeacon } from './export/beacon.js';
import { toDevTools } from './export/devtools.js';
import type { Report } from './generated/report.js';

type Library = Parameters<typeof Captions.showCaptions>[0] & Parameters<typeof Debug.startDebugging>[0];

async function showWidget(position: string, stopped: AbortSignal): Promise<void> {
  await import('./widget.js');
  if (!document.body) await new Promise((parsed) => addEventListener('DOMContentLoaded', parsed));
  if (stopped.aborted) return;
  const element = document.createElement('streamgauge-widget');
  if (position) element.setAttribute('position', position);
  document.body.append(element);
  stopped.addEventListener('abort', () => element.remove());
}

async function showCaptions(library: Library, stopped: AbortSignal): Promise<void> {
  const captions = await import('./captions.js');
  if (!stopped.aborted) stopped.addEventListener('abort', captions.showCaptions(library));
}

async function startDebugging(library: Library, stopped: AbortSignal): Promise<void> {
  const debug = await import('./debug.js');
  if (!stopped.aborted) stopped.addEventListener('abort', debug.startDebugging(library));
}

/** Gives the function that takes each report. */
export function startExtras(
  { beacon, widget, captions, debug }: DOMStringMap,
  library: Library,
  stopped: AbortSignal,
): (report: Report) => void {
  const warn = (error: unknown): void => console.warn('streamgauge: a view did not load.', error);
  if (widget !== undefined) showWidget(widget, stopped).catch(warn);
  if (captions !== undefined) showCaptions(library, stopped).catch(warn);
  if (debug !== undefined) startDebugging(library, stopped).catch(warn);
  const send = beacon && !stopped.aborted ? toBeacon(beacon) : undefined;
  stopped.addEventListener('abort', () => send?.discard());
  const draw = (widget ?? debug) === undefined ? undefined : toDevTools();
  return (report) => {
    send?.(report);
    draw?.(report);
  };
}
