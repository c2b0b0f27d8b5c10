// Watches what goes on around one request: the screen, the main thread, the connection and the turn.
import type { Stream } from '../../build/wasm/engine.js';
import type { Report } from '../generated/report.js';
import { AnswerWatch, Unseen } from '../paint/answer-watch.js';
import type { Scenes } from '../paint/scene.js';
import type { Capture, WidgetOptions } from '../tap/capture.js';
import { hasScreen, pageTimeZone, wasPrerendered } from './lifecycle.js';
import {
  type BusyListener,
  type ScriptTiming,
  flushMainThread,
  unwatchMainThread,
  watchMainThread,
} from './main-thread.js';
import { ResourceWatch } from './resource.js';
import { type Seat, takeSeat } from './turns.js';

/** A Resource Timing entry comes a moment after the response's end, or never. */
const RESOURCE_WAIT_MS = 60;

export const looksAtScreen = (settings: WidgetOptions): boolean => hasScreen && settings.root !== null;

export class Surroundings implements BusyListener {
  readonly paint: AnswerWatch | undefined;
  readonly beat: () => void;
  readonly #stream: Stream;
  readonly #capture: Capture;
  readonly #resource: ResourceWatch | undefined;
  #seat: Seat | undefined;
  #wasHidden = false;

  constructor(
    stream: Stream,
    capture: Capture,
    settings: WidgetOptions,
    scenes: Scenes,
    catchUp: () => void,
  ) {
    const { startedAt, url, transport } = capture;
    this.#stream = stream;
    this.#capture = capture;
    this.beat = catchUp;
    stream.watchedFrom(performance.now() - startedAt);
    watchMainThread(this);
    if (hasScreen && transport !== 'manual' && transport !== 'websocket') {
      this.#resource = new ResourceWatch(url, startedAt);
    }
    if (looksAtScreen(settings)) {
      this.paint = new AnswerWatch(stream, startedAt, scenes, settings.root ?? undefined, {
        catchUp,
        shown: (at) => this.#seat?.shown(at),
      });
    }
    if (capture.hidden || (hasScreen && document.hidden)) this.pageHidden();
  }

  /** Only a request that has proved to be a model's takes part in a turn. */
  joinTurn(): void {
    this.#seat = takeSeat(this.#capture.action, this.#capture.startedAt);
    if (this.paint?.mayHaveBeenShown) this.#seat?.shown(-Infinity);
  }

  updateTurn(): void {
    this.#seat?.place(this.#stream);
  }

  pageHidden(): void {
    this.#wasHidden = true;
    this.paint?.abandon(Unseen.Hidden);
  }

  blocked(start: number, end: number): void {
    this.#stream.blocked(start - this.#capture.startedAt, end - this.#capture.startedAt);
  }

  suspect({ startTime, duration, sourceURL, sourceFunctionName }: ScriptTiming): void {
    if (startTime >= this.#capture.startedAt) this.#stream.suspect(sourceURL, sourceFunctionName, duration);
  }

  streamEnded(at: number): void {
    this.#seat?.ended(at);
    this.paint?.streamEnded(at);
  }

  isSettled(endedAt: number): boolean {
    const isResourceDue =
      performance.now() - endedAt < RESOURCE_WAIT_MS && this.#resource && !this.#resource.entry(endedAt);
    return !isResourceDue && (this.paint?.isSettled() ?? true);
  }

  /** The stream's report, with all that was seen around it. */
  report(endedAt: number, closed: boolean): Report {
    flushMainThread();
    this.updateTurn();
    const network = this.#resource?.read(this.#stream, endedAt);
    const report = JSON.parse(this.#stream.report()) as Report;
    Object.assign(report.network, network);
    const prerendered = wasPrerendered(this.#capture.startedAt);
    report.page = { hidden: this.#wasHidden, prerendered, closed, timeZone: pageTimeZone() };
    if (report.turn && this.#seat) report.turn.id = this.#seat.turnId;
    return report;
  }

  stop(): void {
    unwatchMainThread(this);
    this.paint?.stop();
    this.#resource?.stop();
  }
}
