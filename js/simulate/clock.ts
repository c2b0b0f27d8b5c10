// Waiting by the clock. A timer only says when to look, so one that fires late loses nothing.

/** A longer delay overflows and fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<Value>(work: Promise<Value>, signal?: AbortSignal | null): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.finally(() => signal.removeEventListener('abort', abort)).then(resolve, reject);
  });
}

/** Milliseconds since it was made. */
export class Stopwatch {
  readonly #startedAt = performance.now();

  get now(): number {
    return performance.now() - this.#startedAt;
  }

  async until(atMs: number, signal?: AbortSignal | null): Promise<void> {
    if (signal?.aborted) throw signal.reason;
    while (this.now < atMs) {
      let timer: number | undefined;
      const delay = Math.min(Math.ceil(atMs - this.now), LONGEST_TIMER_MS);
      try {
        await unlessAborted(new Promise((wake) => (timer = setTimeout(wake, delay))), signal);
      } finally {
        clearTimeout(timer);
      }
    }
  }
}
