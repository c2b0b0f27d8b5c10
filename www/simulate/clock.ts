/** One clock for all lanes. It reads real time each frame, so slow frames and hidden tabs do not slow it. */
export class Clock {
  durationMs = 0;
  atMs = 0;
  #startedAt = 0;
  #frame: number | undefined;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get playing(): boolean {
    return this.#frame !== undefined;
  }

  get ended(): boolean {
    return this.atMs >= this.durationMs;
  }

  play(fromMs = this.ended ? 0 : this.atMs): void {
    this.#stop();
    this.#startedAt = performance.now() - fromMs;
    this.#tick();
  }

  pause(atMs = this.atMs): void {
    this.#stop();
    this.atMs = Math.max(0, Math.min(atMs, this.durationMs));
    this.#onChange();
  }

  #stop(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
  }

  #tick = (): void => {
    this.atMs = Math.min(performance.now() - this.#startedAt, this.durationMs);
    this.#frame = this.ended ? undefined : requestAnimationFrame(this.#tick);
    this.#onChange();
  };
}
