// One request, from its capture to its report.
import type { Stream } from '../../build/wasm/engine.js';
import { OPEN_STREAMS, REMEMBERED_ROUTES } from '../common/limits.js';
import { routeOf } from '../common/route.js';
import type { LiveState, Report } from '../generated/report.js';
import { AnswerWatch, Unseen } from '../paint/answer-watch.js';
import type { Scenes } from '../paint/scene.js';
import { type Capture, Ending, Interest, Kind, type Stamp, type WidgetOptions } from '../tap/capture.js';
import { countExactly } from './counting.js';
import { deliver } from './deliver.js';
import { Feed, Relevance } from './feed.js';
import { type Identity, identify } from './identity.js';
import { type Resident, hasScreen, moveIn, pageTimeZone, residents, wasPrerendered } from './lifecycle.js';
import {
  type BusyListener,
  type ScriptTiming,
  catchUp,
  unwatchMainThread,
  watchMainThread,
} from './main-thread.js';
import { bodyText } from './prompt.js';
import { ResourceWatch } from './resource.js';
import { type Tenant, guarded, release, tenants } from './runtime.js';
import { openStream, settingsOf } from './settings.js';
import { type Seat, takeSeat } from './turns.js';
import { keepUpdating, update } from './updates.js';

/** After the stream's end: for the last paint and the tokenizer. */
const LONGEST_WAIT_MS = 10_000;
/** A Resource Timing entry comes a moment after the response's end, or never. */
const RESOURCE_WAIT_MS = 60;
/** A connection that stays open this long after its format's end is taken as closed. */
const LINGER_MS = 10_000;
const POLL_MS = 20;

/** What the requests of one copy of the library have in common. */
export interface Shared {
  modelRoutes: Set<string>;
  assetsUrl: string | undefined;
  scenes: Scenes;
}

export class Gauge implements Tenant, Resident, BusyListener {
  readonly #capture: Capture;
  readonly #shared: Shared;
  readonly #settings: WidgetOptions;
  readonly #stream: Stream;
  readonly #feed: Feed;
  #identity: Identity | undefined;
  #seat: Seat | undefined;
  #watch: AnswerWatch | undefined;
  #resource: ResourceWatch | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pendingWork = 0;
  #wasHidden: boolean;
  #isConfirmed = false;
  #isDraining = false;
  #isSettling = false;
  #isGone = false;

  constructor(capture: Capture, shared: Shared) {
    this.#capture = capture;
    this.#shared = shared;
    this.#wasHidden = Boolean(capture.hidden);
    this.#settings = { assetsUrl: shared.assetsUrl, ...settingsOf(capture.observers) };
    tenants.add(this);
    this.#stream = openStream(capture.interest, capture.url, this.#settings, () =>
      capture.queue.push([this.#feed.lastStampAt, [Kind.End, Ending.DeclaredAborted]]),
    );
    this.#feed = new Feed(this.#stream, capture, residents.size < OPEN_STREAMS);
    if (hasScreen && this.#settings.root !== null) this.#stream.watchScreen();
    moveIn(this);

    capture.take = guarded((stamp: Stamp) => {
      capture.queue.push(stamp);
      this.#drain(false);
    });
    this.#drain(true);
  }

  pageHidden(): void {
    this.#wasHidden = true;
    if (!this.#watch) return;
    this.#watch.abandon(Unseen.Hidden);
    // A phone may kill a hidden page without another event.
    if (this.#isSettling) this.#report(false);
  }

  pageClosing(): void {
    this.#feed.end(performance.now(), Ending.Aborted);
    if (this.#identity && this.#feed.relevance() === Relevance.Reported) this.#report(true);
    else this.#discard();
  }

  blocked(start: number, end: number): void {
    this.#stream.blocked(start - this.#capture.startedAt, end - this.#capture.startedAt);
  }

  suspect({ startTime, duration, sourceURL, sourceFunctionName }: ScriptTiming): void {
    if (startTime >= this.#capture.startedAt) this.#stream.suspect(sourceURL, sourceFunctionName, duration);
  }

  evict(reason: unknown): void {
    this.#detach();
    for (const observer of this.#capture.observers) observer.onLost?.(reason);
  }

  /** The user's `extract` may itself abort the request, so a stamp can come while another is being read. */
  #drain(isBacklog: boolean): void {
    if (this.#isDraining || this.#isGone) return;
    const capture = this.#capture;
    this.#isDraining = true;
    while (capture.queue.length > 0) for (const stamp of capture.queue.splice(0)) this.#feed.take(stamp);
    this.#isDraining = false;

    const relevance = this.#isConfirmed ? Relevance.Reported : this.#feed.relevance();
    if (relevance === Relevance.Ignored || this.#feed.isStandingChannel()) return this.#discard();
    // A feed of unknown content costs nothing until it proves to be a model's.
    if (!this.#identity && (relevance === Relevance.Reported || capture.interest))
      this.#beginWatching(isBacklog);
    if (!this.#isConfirmed && relevance === Relevance.Reported) this.#confirm();
    this.#watch?.textArrived();

    if (this.#isSettling) return;
    if (this.#feed.endedAt !== undefined) this.#settle(this.#feed.endedAt);
    else if (this.#stream.isOver()) this.#after(LINGER_MS, () => this.#closeLingering());
  }

  #beginWatching(isBacklog: boolean): void {
    const { startedAt, url, transport, observers, body } = this.#capture;
    this.#identity = identify(this.#capture, this.#settings);
    this.#stream.watchedFrom(performance.now() - startedAt);
    watchMainThread(this);
    if (hasScreen && transport !== 'manual' && transport !== 'websocket')
      this.#resource = new ResourceWatch(url, startedAt);
    if (hasScreen && this.#settings.root !== null) {
      const onShown = (at: number): void => this.#seat?.shown(at);
      this.#watch = new AnswerWatch(
        this.#stream,
        startedAt,
        this.#shared.scenes,
        this.#settings.root,
        onShown,
      );
      if (this.#wasHidden || document.hidden) this.pageHidden();
      else if (isBacklog) this.#watch.checkAlreadyShown();
    }
    // In a task of its own, so that a long prompt holds up neither the request nor a chunk.
    if (body) {
      const text = new Promise((later) => setTimeout(later))
        .then(() => bodyText(body))
        .catch(() => undefined);
      this.#await(text, (prompt) => prompt && this.#stream.requestBody(prompt));
    }
    keepUpdating(observers, () => (this.#isGone ? undefined : this.#live()));
  }

  #confirm(): void {
    const { action, startedAt, method, url } = this.#capture;
    this.#isConfirmed = true;
    this.#seat = takeSeat(action, startedAt);
    if (this.#watch?.mayHaveBeenShown) this.#seat?.shown(-Infinity);
    const routes = this.#shared.modelRoutes;
    if (
      this.#capture.interest === Interest.StreamingType &&
      routes.add(routeOf(method, url)).size > REMEMBERED_ROUTES
    ) {
      routes.delete(routes.values().next().value as string);
    }
  }

  #closeLingering(): void {
    this.#feed.end(this.#feed.lastStampAt, Ending.Closed);
    this.#drain(false);
  }

  #settle(endedAt: number): void {
    this.#isSettling = true;
    this.#seat?.ended(endedAt);
    this.#watch?.streamEnded(endedAt);
    let isCounting = false;
    const check = (): void => {
      const waited = performance.now() - endedAt;
      // The prompt is read first, since it is counted too.
      if (!isCounting && this.#pendingWork === 0) {
        isCounting = true;
        this.#await(countExactly(this.#stream, this.#settings), (all) =>
          all.forEach((ends) => this.#stream.counted(ends)),
        );
      }
      const isResourceDue = this.#resource && waited < RESOURCE_WAIT_MS && !this.#resource.entry(endedAt);
      const isReady = this.#pendingWork === 0 && !isResourceDue && (this.#watch?.isSettled() ?? true);
      if (isReady || waited >= LONGEST_WAIT_MS || (this.#watch && document.hidden)) this.#report(false);
      else this.#after(POLL_MS, check);
    };
    // Never inside the page's own call, which may be on its way to showing the text.
    this.#after(0, check);
  }

  #report(closed: boolean): void {
    const capture = this.#capture;
    if (capture.dropped) return this.#discard();
    catchUp();
    const network = this.#resource?.read(this.#stream, this.#feed.endedAt as number);
    this.#seat?.place(this.#stream);
    const report = JSON.parse(this.#stream.report()) as Report;
    this.#free();

    Object.assign(report.network, network);
    report.simulated = this.#feed.simulated;
    report.page = {
      hidden: this.#wasHidden,
      prerendered: wasPrerendered(capture.startedAt),
      closed,
      timeZone: pageTimeZone(),
    };
    if (report.turn && this.#seat) report.turn.id = this.#seat.turnId;
    deliver(report, capture, this.#identity as Identity);
  }

  #live(): LiveState {
    this.#seat?.place(this.#stream);
    const live = JSON.parse(this.#stream.live(performance.now() - this.#capture.startedAt)) as LiveState;
    return { ...live, id: (this.#identity as Identity).id, simulated: this.#feed.simulated };
  }

  #discard(): void {
    const live = this.#identity && this.#live();
    this.#free();
    if (live) update(this.#capture.observers, { ...live, stage: 'dropped' });
  }

  #free(): void {
    this.#detach();
    this.#stream.free();
    release(this);
  }

  #detach(): void {
    this.#isGone = true;
    // The page may keep the Response, and with it the capture, for as long as it likes.
    Object.assign(this.#capture, { dropped: true, take: undefined, body: undefined, headers: undefined });
    clearTimeout(this.#timer);
    residents.delete(this);
    unwatchMainThread(this);
    this.#watch?.stop();
    this.#resource?.stop();
  }

  #after(delay: number, work: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(guarded(work), delay);
  }

  #await<T>(work: Promise<T>, use: (result: T) => unknown): void {
    this.#pendingWork++;
    void work.then(
      guarded((result: T) => {
        this.#pendingWork--;
        if (!this.#isGone) use(result);
      }),
    );
  }
}
