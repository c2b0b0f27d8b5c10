// Stands in for engine/runtime.ts and engine/warm-up.ts in the injected script. A page's policy may forbid wasm, and
// only Chromium lets Playwright lift that for one page, so the Session runs in Node. The times are still the page's.
import { warnOnce } from '../engine/warnings.js';
import type { Observation, Step } from '../generated/session.js';
import { type Binding, encode } from './messages.js';

/** The engine takes a step without waiting, so it is asked to come back for the result. */
const POLL_MS = 30;
const BATCH_MS = 250;

let send: Binding;
let lose: ((reason: unknown) => void) | undefined;

export const connectTo = (binding: Binding): void => void (send = binding);

class RemoteSession {
  readonly #id = `${Math.random()}`;
  #unsent: Observation[] = [];
  #asked = 0;
  #answers: Step[] = [];
  /** What the Session has not yet judged, such as a Send, is a reason to watch until it has. */
  #isFollowing = false;
  #awaitsText = false;

  observe(observations: Observation[]): void {
    for (const observation of observations) this.#unsent.push(observation);
    this.#isFollowing ||= observations.length > 0;
  }

  step(now: number): Step {
    const isClosing = this.#unsent.some(([, fact]) => fact === 'closing');
    if (this.#asked === 0 || isClosing) this.#ask(now);
    if (this.#answers.length < this.#asked) return this.#stepWith([], now + POLL_MS);

    const answers = this.#answers.splice(0);
    const { isFollowing, awaitsText, wakeAt } = answers.at(-1) as Step;
    const isBehind = this.#unsent.length > 0;
    [this.#asked, this.#isFollowing, this.#awaitsText] = [0, isFollowing || isBehind, awaitsText];
    const updates = answers.flatMap((answer) => answer.updates);
    return this.#stepWith(updates, isBehind ? Math.min(wakeAt ?? Infinity, now + BATCH_MS) : wakeAt);
  }

  #stepWith(updates: Step['updates'], wakeAt: number | null): Step {
    return { updates, isFollowing: this.#isFollowing, awaitsText: this.#awaitsText, wakeAt };
  }

  #ask(now: number): void {
    this.#asked++;
    send(encode({ session: this.#id, observations: this.#unsent.splice(0), now })).then(
      (step) => this.#answers.push(step as Step),
      recover,
    );
  }
}

export function openSession(_: unknown, onLost: (reason: unknown) => void): RemoteSession {
  lose = onLost;
  return new RemoteSession();
}

export function recover(error: unknown): void {
  warnOnce('an internal error lost the reports in progress. Later requests are measured again.', error);
  lose?.(error);
}

export async function loadWasm(): Promise<void> {}
export function warmUp(): void {}
export function closeSession(): void {}
export const isSwollen = (): boolean => false;
