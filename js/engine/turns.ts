// Keeps the times of the model requests that followed each action. src/meter/turn.rs decides which form a turn.
import type { Stream } from '../../build/wasm/engine.js';
import { TURN_REQUESTS } from '../common/limits.js';
import type { Action } from '../tap/capture.js';
import { newId } from './identity.js';

const FIELDS = 3;

interface Followers {
  id: string;
  /** The start, end and first paint of each request; NaN until known. */
  times: number[];
}

const followersOf = new WeakMap<Action, Followers>();

export interface Seat {
  turnId: string;
  ended(at: number): void;
  shown(at: number): void;
  /** Tells the stream its place, as far as it is known now. */
  place(stream: Stream): void;
}

export function takeSeat(action: Action | undefined, startedAt: number): Seat | undefined {
  if (!action) return;
  const followers = followersOf.get(action) ?? { id: newId(), times: [] };
  followersOf.set(action, followers);
  const { id, times } = followers;
  const offset = times.length;
  if (offset >= TURN_REQUESTS * FIELDS) return;
  times.push(startedAt, NaN, NaN);
  return {
    turnId: id,
    ended: (at) => void (times[offset + 1] = at),
    shown: (at) => void (times[offset + 2] = at),
    place: (stream) =>
      stream.turn(action.at, Boolean(action.explicit), Float64Array.from(times), offset / FIELDS),
  };
}
