// Notes what the user does that may be a Send.
import type { TapEntry } from '../common/link.js';
import { quietly } from '../common/zone.js';
import { noteAddress } from './addresses.js';
import { recorder, tap } from './log.js';

/** Where nobody observes the whole page, a request through `wrapFetch` may still prove the last action a Send. */
let unrecorded: TapEntry | undefined;
let isWatching = false;

export function flushAction(): void {
  if (unrecorded) recorder.take(unrecorded);
  unrecorded = undefined;
}

function keep(action: TapEntry): void {
  unrecorded = action;
  if (tap.recording || tap.observers.size > 0) flushAction();
}

function note(event: Event): void {
  quietly(() => {
    if (event.type === 'keydown' && (event as KeyboardEvent).key !== 'Enter') return;
    noteAddress();
    keep([event.timeStamp, { event, path: event.composedPath() }]);
  });
}

/** Begins a turn now, for a question that no click or key asks, as in a voice chat. */
export function startTurn(): void {
  quietly(() => keep([performance.now(), 'declared']));
}

export function watchActions(): void {
  if (isWatching || !globalThis.document) return;
  isWatching = true;
  for (const type of ['click', 'keydown', 'submit', 'input']) addEventListener(type, note, true);
  // Without the Navigation API, an address is noted at each action and each request.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener?.(
    'currententrychange',
    noteAddress,
  );
  // The first call may come from the very handler of the user's action.
  if (globalThis.event) note(globalThis.event);
}
