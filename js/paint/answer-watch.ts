// Finds the frames that show the start and the end of one answer. src/screen judges the text.
import type { Stream } from '../../build/wasm/engine.js';
import { Progress } from './progress.js';
import { type Frame, type Root, Scene, type Scenes, type Viewer } from './scene.js';
import { Sighting } from './sighting.js';
import { Visibility, visibilityOf } from './visibility.js';

/** The numbers are also read in src/web/engine/screen.rs. */
export const enum Unseen {
  NotFound,
  Offscreen,
  Hidden,
  EngineLate,
}

/** The numbers of `Resemblance` in src/screen/opening.rs. */
const enum Resemblance {
  None,
  Opening,
  OpeningOrEcho,
  Excerpt,
}

/** After the stream's end. */
const FIRST_PAINT_WAIT_MS = 3000;
/** How long a page must leave the text alone before an uncertain end counts as the end. */
const QUIET_MS = 400;
const MOST_SIGHTINGS = 24;

export interface Host {
  /** Reads what has arrived and is still waiting to be read. */
  catchUp(): void;
  /** NaN takes it back, and -Infinity means "at some unknown time". */
  shown(at: number): void;
}

/** Text that has been given to one of two answers that read the same. */
const taken = new WeakSet<Node>();

export class AnswerWatch implements Viewer {
  hasAnswer = false;
  /** Its text may have been shown at a time that is not known, so no later answer may claim to be first. */
  mayHaveBeenShown = false;
  readonly #stream: Stream;
  readonly #startedAt: number;
  readonly #scene: Scene;
  readonly #host: Host;
  readonly #progress: Progress;
  #sightings: Sighting[] = [];
  #firstFrame: Frame | undefined;
  #isFollowing = false;
  #isFirstKnown = false;
  #isStopped = false;
  #endedAt: number | undefined;

  constructor(stream: Stream, startedAt: number, scenes: Scenes, root: Root, host: Host) {
    this.#stream = stream;
    this.#startedAt = startedAt;
    this.#host = host;
    this.#progress = new Progress(stream, startedAt);
    this.#scene = Scene.join(scenes, root, this);
  }

  get seeksOpening(): boolean {
    return !this.#firstFrame;
  }

  get needsFrames(): boolean {
    return !this.#firstFrame || (this.#endedAt !== undefined && this.#stream.endShownAt() === undefined);
  }

  textArrived(): void {
    if (this.#isStopped || this.hasAnswer === this.#stream.hasAnswer()) return;
    this.hasAnswer = !this.hasAnswer;
    if (this.#stream.isBackdated()) return this.abandon(Unseen.EngineLate);
    if (this.hasAnswer) return this.#scene.requestFrame();
    // What was taken for the answer has turned out to be reasoning.
    this.#sightings = [];
    this.#firstFrame = undefined;
    this.#isFollowing = this.#isFirstKnown = false;
    this.#stream.unseen(Unseen.NotFound);
    this.#host.shown(NaN);
    this.#scene.requestFrame();
  }

  streamEnded(at: number): void {
    this.#endedAt = at;
    this.#progress.judge();
    if (this.hasAnswer && !this.#isStopped) this.#scene.requestFrame();
  }

  /** For an answer that began to arrive before anyone watched. */
  checkAlreadyShown(): void {
    if (!this.#stream.hasAnswer()) return;
    if (this.#scene.allTexts().some((node) => this.#stream.resemblance(node.data, '')))
      this.abandon(Unseen.EngineLate);
  }

  /** A first paint that is already known stands. */
  abandon(reason: Unseen): void {
    if (this.#isStopped) return;
    this.stop();
    if (this.#isFirstKnown) return;
    this.mayHaveBeenShown = true;
    this.#stream.unseen(reason);
    this.#host.shown(-Infinity);
  }

  stop(): void {
    this.#isStopped = true;
    this.#scene.leave(this);
  }

  /** Whether there is nothing left to wait for, once the stream has ended. */
  isSettled(): boolean {
    if (this.#isStopped || !this.hasAnswer) return true;
    const now = performance.now();
    const endedAt = this.#endedAt ?? now;
    if (!this.#isFirstKnown) return !this.#isFollowing && now - endedAt >= FIRST_PAINT_WAIT_MS;
    const shownAt = this.#startedAt + (this.#stream.endShownAt() ?? Infinity);
    return this.#stream.isEndCertain() || now - Math.max(shownAt, endedAt) >= QUIET_MS;
  }

  prepare(): void {
    this.#host.catchUp();
  }

  inspect(frame: Frame): () => void {
    const wasFollowing = this.#isFollowing;
    if (!this.#firstFrame) {
      this.#collectSightings(frame);
      this.#firstFrame = this.#sightings.find((sighting) => this.#isProven(sighting))?.shownIn;
    }

    const isRevealing = !wasFollowing || (this.#endedAt !== undefined && this.needsFrames);
    const notePainted = this.#isFollowing ? this.#progress.read(frame, isRevealing) : undefined;
    this.#progress.remember(frame);

    return () => {
      if (this.#isStopped) return;
      notePainted?.();
      if (this.#endedAt !== undefined) this.#progress.judge();
      const firstAt = this.#firstFrame?.paintedAt;
      if (this.#isFirstKnown || !firstAt) return;
      this.#isFirstKnown = true;
      this.#sightings = [];
      this.#stream.seen(firstAt - this.#startedAt);
      this.#host.shown(firstAt);
    };
  }

  #rivals(): AnswerWatch[] {
    return ([...this.#scene.viewers] as AnswerWatch[]).filter((other) => other !== this && other.hasAnswer);
  }

  #collectSightings(frame: Frame): void {
    const sightings = this.#sightings.filter((sighting) => sighting.shownIn ?? sighting.node.isConnected);
    for (const { node, before } of frame.fresh()) {
      const resemblance: Resemblance = this.#stream.resemblance(node.data, before);
      const isExcerpt = resemblance === Resemblance.Excerpt;
      if (!resemblance || sightings.some((known) => known.node === node && known.shownIn)) continue;
      if (isExcerpt && this.#rivals().some((rival) => rival.#stream.resemblance(node.data, ''))) continue;
      if (resemblance === Resemblance.OpeningOrEcho && !this.#hasTwin(node)) continue;
      sightings.push(new Sighting(node, isExcerpt, this.#stream));
    }
    sightings.splice(MOST_SIGHTINGS / 2, sightings.length - MOST_SIGHTINGS);
    this.#sightings = sightings;

    for (const sighting of sightings.filter(({ shownIn }) => !shownIn)) {
      const visibility = visibilityOf(sighting.node);
      if (visibility === Visibility.Offscreen) this.#stream.unseen(Unseen.Offscreen);
      if (visibility !== Visibility.Visible) continue;
      sighting.shownIn = frame;
      this.#isFollowing = true;
    }
  }

  /** Where the prompt's words are on the page twice, one of the two is the answer. */
  #hasTwin(node: Text): boolean {
    const text = node.data.trim();
    return this.#scene.allTexts().some((other) => other !== node && other.data.trim() === text);
  }

  /** An avatar's "A" begins many an answer, and two answers may both begin with "Sure". */
  #isProven(sighting: Sighting): boolean {
    if (!sighting.shownIn || taken.has(sighting.node)) return false;
    if (sighting.isExcerpt) return true;
    const hasEnded = this.#endedAt !== undefined;
    const agreement = sighting.agreementWith(this.#stream);
    if (!this.#stream.isConvincing(agreement, sighting.firstAgreement, hasEnded)) return false;
    const contenders = this.#rivals().map((rival) => [rival, sighting.agreementWith(rival.#stream)] as const);
    if (contenders.some(([, theirs]) => theirs > agreement)) return false;
    // Answers that read the same to the end get their places in the order of their requests.
    const equals = contenders.filter(([rival, theirs]) => theirs === agreement && !rival.#firstFrame);
    if (
      equals.some(
        ([rival]) => !hasEnded || rival.#endedAt === undefined || rival.#startedAt < this.#startedAt,
      )
    ) {
      return false;
    }
    if (contenders.length > 0) taken.add(sighting.node);
    return true;
  }
}
