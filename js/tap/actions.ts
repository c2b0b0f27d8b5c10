// The user's last action, which begins a turn.
import type { Action } from './capture.js';

/** A form's submit follows the click or key that caused it, and is the same action. */
const SAME_GESTURE_MS = 100;

export let lastAction: Action | undefined;

export function startTurn(): void {
  lastAction = { at: performance.now(), draw: Math.random(), explicit: true };
}

function note(event: Event & Partial<KeyboardEvent>): void {
  const { type, timeStamp: at, target } = event;
  const acts =
    type === 'keydown'
      ? event.key === 'Enter' && !event.isComposing
      : type === 'click' || (type === 'submit' && !(lastAction && at - lastAction.at < SAME_GESTURE_MS));
  if (acts && (target as Element).localName !== 'streamgauge-widget')
    lastAction = { at, draw: Math.random() };
}

/** Safe to call again: a browser adds the same listener once. */
export function watchActions(): void {
  if (!globalThis.document) return;
  for (const type of ['click', 'keydown', 'submit']) addEventListener(type, note, true);
  // The first call may come from the very handler of the user's action.
  if (!lastAction && globalThis.event) note(globalThis.event);
}
