// One request, from its capture to its report.
import type { Stream } from '../../build/wasm/engine.js';
import { OPEN_STREAMS, REMEMBERED_ROUTES } from '../common/limits.js';
import { routeOf } from '../common/route.js';
import type { LiveState } from '../generated/report.js';
import type { Scenes } from '../paint/scene.js';
import { type Capture, Ending, Interest, Kind, type Stamp, type WidgetOptions } from '../tap/capture.js';
import { countExactly } from './counting.js';
import { deliver } from './deliver.js';
import { Feed, Relevance } from './feed.js';
import { type Identity, identify } from './identity.js';
import { type Resident, hasScreen, moveIn, residents } from './lifecycle.js';
import { bodyText } from './prompt.js';
import { type Tenant, guarded, release, tenants } from './runtime.js';
import { openStream, settingsOf } from './settings.js';
import { Surroundings, looksAtScreen } from './surroundings.js';
import { keepUpdating, update } from './updates.js';

/** After the stream's end: for the last paint and the tokenizer. */
const LONGEST_WAIT_MS = 10_000;
/** A browser breaks a page's connections a moment before it says that the page is closing. */
const LEAVING_MS = 1000;
/** A connection that stays open this long after its format's end is taken as closed. */
const LINGER_MS = 30_000;
const POLL_MS = 20;

/** What the requests of one copy of the library have in common. */
export interface Shared {
  modelRoutes: Set<string>;
  assetsUrl: string | undefined;
  scenes: Scenes;
}

export class Gauge implements Tenant, Resident {
  readonly #capture: Capture;
  readonly #shared: Shared;
  readonly #settings: WidgetOptions;
  readonly #stream: Stream;
  readonly #feed: Feed;
  /** Both are set once the request is expected, or known, to be a model's. */
  #identity: Identity | undefined;
  #around: Surroundings | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pendingWork = 0;
  #hasBroken = false;
  #isConfirmed = false;
  #isAnswering = false;
  #isDraining = false;
  #isSettling = false;
  #isGone = false;

  constructor(capture: Capture, shared: Shared) {
    this.#capture = capture;
    this.#shared = shared;
    this.#settings = { assetsUrl: shared.assetsUrl, ...settingsOf(capture.observers) };
    tenants.add(this);
    this.#stream = openStream(capture.interest, capture.url, this.#settings, () =>
      capture.queue.push([this.#feed.lastStampAt, [Kind.End, Ending.DeclaredAborted]]),
    );
    this.#feed = new Feed(this.#stream, capture, residents.size < OPEN_STREAMS);
    if (looksAtScreen(this.#settings)) this.#stream.watchScreen();
    moveIn(this);

    capture.take = guarded((stamp: Stamp) => {
      capture.queue.push(stamp);
      // Once the answer is under way its bytes wait for the next frame or beat, and never hold up the page's read.
      if (stamp[1][0] !== Kind.Bytes || !this.#isAnswering) this.#drain(false);
    });
    this.#drain(true);
  }

  pageHidden(): void {
    this.#capture.hidden = true;
    this.#around?.pageHidden();
    // A phone may kill a hidden page without another event.
    if (this.#isSettling && this.#around?.paint) this.#report(false);
  }

  pageClosing(): void {
    const now = performance.now();
    this.#catchUp();
    this.#feed.end(now, Ending.Aborted);
    if (now - (this.#feed.endedAt as number) < LEAVING_MS) this.#stream.excuseFailure();
    if (this.#around && this.#feed.relevance() === Relevance.Reported) this.#report(true);
    else this.#discard();
  }

  evict(reason: unknown): void {
    this.#detach();
    for (const observer of this.#capture.observers) observer.onLost?.(reason);
  }

  #catchUp(): void {
    if (this.#capture.queue.length > 0) this.#drain(false);
  }

  /** The user's `extract` may itself abort the request, so a stamp can come while another is being read. */
  #drain(isBacklog: boolean): void {
    if (this.#isDraining || this.#isGone) return;
    const capture = this.#capture;
    this.#isDraining = true;
    while (capture.queue.length > 0) {
      for (const stamp of capture.queue.splice(0)) {
        this.#hasBroken ||= stamp[1][0] === Kind.End && stamp[1][1] === Ending.Failed;
        this.#feed.take(stamp);
      }
    }
    this.#isDraining = false;

    const relevance = this.#isConfirmed ? Relevance.Reported : this.#feed.relevance();
    if (relevance === Relevance.Ignored || this.#feed.isStandingChannel()) return this.#discard();
    // A feed of unknown content costs nothing until it proves to be a model's. With XHR that would be too
    // late, since the page hears of the text first.
    const isWorthWatching =
      relevance === Relevance.Reported || capture.interest || capture.transport === 'xhr';
    if (!this.#identity && isWorthWatching) this.#beginWatching(isBacklog);
    if (!this.#isConfirmed && relevance === Relevance.Reported) this.#confirm();
    this.#isAnswering = this.#isConfirmed && this.#stream.hasAnswer();
    this.#around?.paint?.textArrived();

    if (this.#isSettling) return;
    if (this.#feed.endedAt !== undefined) this.#settle(this.#feed.endedAt);
    else if (this.#stream.isOver()) this.#after(LINGER_MS, () => this.#closeLingering());
  }

  #beginWatching(isBacklog: boolean): void {
    const { observers, body } = this.#capture;
    this.#identity = identify(this.#capture, this.#settings);
    this.#around = new Surroundings(this.#stream, this.#capture, this.#settings, this.#shared.scenes, () =>
      this.#catchUp(),
    );
    if (isBacklog) this.#around.paint?.checkAlreadyShown();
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
    const { method, url } = this.#capture;
    this.#isConfirmed = true;
    this.#around?.joinTurn();
    const routes = this.#shared.modelRoutes;
    if (
      this.#capture.interest === Interest.StreamingType &&
      routes.add(routeOf(method, url)).size > REMEMBERED_ROUTES
    ) {
      routes.delete(routes.values().next().value as string);
    }
  }

  #closeLingering(): void {
    if (!this.#stream.isOver()) return;
    this.#feed.end(this.#feed.lastStampAt, Ending.Closed);
    this.#drain(false);
  }

  #settle(endedAt: number): void {
    this.#isSettling = true;
    this.#around?.streamEnded(endedAt);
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
      const mayBeLeaving = this.#hasBroken && hasScreen && waited < LEAVING_MS;
      const isReady = this.#pendingWork === 0 && !mayBeLeaving && this.#around?.isSettled(endedAt);
      if (isReady || waited >= LONGEST_WAIT_MS || (this.#around?.paint && document.hidden))
        this.#report(false);
      else this.#after(POLL_MS, check);
    };
    // Never inside the page's own call, which may be on its way to showing the text.
    this.#after(0, check);
  }

  #report(closed: boolean): void {
    const capture = this.#capture;
    if (capture.dropped || !this.#around) return this.#discard();
    const report = this.#around.report(this.#feed.endedAt as number, closed);
    report.simulated = this.#feed.simulated;
    this.#free();
    deliver(report, capture, this.#identity as Identity);
  }

  #live(): LiveState {
    this.#around?.updateTurn();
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
    this.#around?.stop();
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
