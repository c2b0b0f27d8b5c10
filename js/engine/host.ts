// Feeds the page's session in batches, and carries out what it asks for.
import type { Call } from '../common/debugging.js';
import { REMEMBERED_ROUTES } from '../common/limits.js';
import {
  type Engine,
  type Entry,
  type Link,
  type Observer,
  type Tap,
  hasScreen,
  routeOf,
} from '../common/link.js';
import { outsideZone } from '../common/zone.js';
import type { Observation, Step, Update } from '../generated/session.js';
import { Channels } from './channels.js';
import { countExactly, releaseTokenizer } from './counting.js';
import { deliverLive, deliverNotice, deliverReport } from './deliver.js';
import { Elements } from './elements.js';
import { Measurements } from './measurements.js';
import { pageStateOf } from './observations.js';
import { type Session, closeSession, isSwollen, openSession, recover } from './runtime.js';
import { optionsOf } from './settings.js';
import { warmUp } from './warm-up.js';

const BATCH_MS = 250;
/** A flood is fed sooner, so that little of it waits in memory. */
const BATCH_BYTES = 512 << 10;
const SLICE_OBSERVATIONS = 16;
const LONGEST_TASK_MS = 4;
const LIVE_WITHOUT_FRAMES_MS = 50;

const isRunning = (observer: Observer): boolean => observer.onReport !== undefined;
/** Our own views show no more than a batch's figures, so they cost the page no frames. */
const isView = (observer: Observer): boolean | undefined => observer.options.widget;

export class Host implements Engine {
  readonly #link: Link;
  readonly #tap: Tap;
  readonly #channels = new Channels((observation) => this.#enqueue(observation));
  readonly #elements = new Elements();
  readonly #measurements: Measurements;
  #session: Session | undefined;
  #queue: Observation[] = [];
  #queuedBytes = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #timerAt = Infinity;
  #isPageStateStale = true;
  #isFrameRequested = false;
  #isFeeding = false;

  constructor(link: Link, tap: Tap) {
    this.#link = link;
    this.#tap = tap;
    this.#measurements = new Measurements(link);
    // This listener does not keep the page out of the back/forward cache.
    const noteClosing = (): unknown => link.record(performance.now(), 'closing');
    if (hasScreen()) outsideZone(() => addEventListener('pagehide', noteClosing, true));
    warmUp(tap);
  }

  take(entry: Entry): void {
    try {
      if (entry.length === 3) this.#channels.take(...entry);
      else this.#enqueue(entry as Observation);
    } catch (error) {
      recover(error);
    }
  }

  stop(): void {
    for (const { channel } of this.#channels.byId.values())
      if (!channel.observers.some(isRunning)) this.take([performance.now(), 'dropped', channel]);
    this.take([performance.now(), 'stopped']);
    if (!this.#everyObserver().some(isRunning)) releaseTokenizer();
  }

  elementOf(id: string): Element | undefined {
    return this.#elements.of(id);
  }

  #everyObserver(): Observer[] {
    return [
      ...this.#tap.observers,
      ...[...this.#channels.byId.values()].flatMap(({ channel }) => channel.observers),
    ];
  }

  #enqueue(observation: Observation): void {
    this.#queue.push(observation);
    const [at, fact] = observation;
    // The recorder begins each watch by saying whether the page is hidden.
    if (typeof fact === 'object' && 'hidden' in fact) this.#measurements.start(at);
    // A page that is hidden may be killed without another event.
    if (fact === 'closing' || (typeof fact === 'object' && 'hidden' in fact && fact.hidden && this.#session))
      return this.#feed(false, true);
    if (typeof fact === 'string') return this.#feedIn(fact === 'stopped' ? 0 : BATCH_MS);
    const told = 'channel' in fact ? fact.channel[1] : fact;
    if ('acted' in fact) fact.acted[1] = this.#channels.redaction.ofQuestion(fact.acted[1]);
    if ('opened' in fact || 'acted' in fact) {
      this.#isPageStateStale = true;
      this.#requestLiveFeed();
    }
    if (typeof told === 'object' && 'bytes' in told) this.#queuedBytes += told.bytes.length;
    if (typeof told === 'object' && 'message' in told) this.#queuedBytes += told.message[0].length;
    if (this.#queuedBytes > BATCH_BYTES || (typeof told === 'object' && 'ended' in told)) this.#feedIn(0);
    else if (this.#queue.length === 1) this.#feedIn(BATCH_MS);
  }

  #feedIn(delay: number): void {
    const at = performance.now() + delay;
    if (at >= this.#timerAt) return;
    clearTimeout(this.#timer);
    this.#timerAt = at;
    outsideZone(() => (this.#timer = setTimeout(() => this.#feed(false), delay)));
    // In Node only a report that is about to come may keep the process alive.
    if (delay > LIVE_WITHOUT_FRAMES_MS) (this.#timer as { unref?(): void }).unref?.();
  }

  #liveListeners(): Observer[] {
    return this.#everyObserver().filter((observer) => isRunning(observer) && observer.options.onUpdate);
  }

  #requestLiveFeed(): void {
    if (this.#isFrameRequested || this.#liveListeners().every(isView)) return;
    this.#isFrameRequested = true;
    const feed = (): void => {
      this.#isFrameRequested = false;
      this.#feed(true);
    };
    outsideZone(() => {
      if (hasScreen()) requestAnimationFrame(feed);
      else (setTimeout(feed, LIVE_WITHOUT_FRAMES_MS) as { unref?(): void }).unref?.();
    });
  }

  /** The user's `extract` may itself abort a request, so something can be recorded in the middle of this. */
  #feed(isLiveFrame: boolean, isUrgent = false): void {
    if (this.#isFeeding) return;
    this.#isFeeding = true;
    try {
      this.#measurements.flush();
      clearTimeout(this.#timer);
      [this.#timerAt, this.#queuedBytes] = [Infinity, 0];
      const session = (this.#session ??= openSession(this.#channels, (reason) => this.#lose(reason)));
      if (this.#isPageStateStale) this.#queue.unshift([0, { page: pageStateOf(this.#tap) }]);
      this.#isPageStateStale = false;

      const deadline = isUrgent ? Infinity : performance.now() + LONGEST_TASK_MS;
      do {
        const observations = this.#queue.splice(0, SLICE_OBSERVATIONS);
        session.observe(observations);
        this.#noteCall({ observations });
      } while (this.#queue.length > 0 && performance.now() < deadline);
      if (this.#queue.length > 0) return this.#feedIn(0);
      const at = performance.now();
      const step = session.step(at, this.#liveListeners().length > 0) as Step;
      this.#noteCall({ at, step });
      this.#carryOut(step, isLiveFrame);
    } catch (error) {
      recover(error);
    } finally {
      this.#isFeeding = false;
    }
  }

  #noteCall(call: Call): void {
    for (const { options } of this.#tap.observers) options.onCall?.(call);
  }

  #carryOut({ updates, isFollowing, awaitsText, wakeAt }: Step, isLiveFrame: boolean): void {
    for (const update of updates) this.#locate(update);
    // Before any callback of the page's, which may begin a request and so the watch.
    if (isFollowing && !this.#link.isFollowing && this.#tap.observers.size > 0)
      this.#link.follow([...this.#tap.observers]);
    if (isFollowing) this.#link.screenWatch?.awaitText(awaitsText);
    else this.#stopWatching();
    if (wakeAt !== null) this.#feedIn(wakeAt - performance.now());
    for (const update of updates) this.#apply(update, isLiveFrame);
    // Last, since a channel's observers are owed the word that its answer was dropped.
    for (const update of updates) if ('released' in update) this.#channels.release(update.released);

    if (wakeAt === null && this.#session && this.#channels.byId.size === 0 && isSwollen()) {
      closeSession(this.#session);
      [this.#session, this.#isPageStateStale] = [undefined, true];
    }
  }

  #locate(update: Update): void {
    if (!('report' in update || 'live' in update)) return;
    const [{ places, text }, { id }] = 'report' in update ? update.report : update.live;
    const drawn = places.flatMap((place) => this.#link.screenWatch?.placeOf(place) ?? []);
    const last = drawn.findLast(({ block }) => block.isConnected) ?? drawn.at(-1);
    if (last) this.#elements.follow(id, last, text);
    if ('report' in update || update.live[1].stage === 'dropped') this.#elements.end(id);
  }

  #apply(update: Update, isLiveFrame: boolean): void {
    const { byId } = this.#channels;
    const observersOf = (id: number | null): Observer[] =>
      id === null ? [...this.#tap.observers] : (byId.get(id)?.channel.observers ?? []);
    if ('report' in update) {
      const [{ channel }, report] = update.report;
      deliverReport(report, observersOf(channel), byId.get(channel as number)?.described);
    } else if ('live' in update) {
      const [{ channel }, live] = update.live;
      const isForAll = isLiveFrame || live.stage === 'dropped';
      deliverLive(live, isForAll ? observersOf(channel) : observersOf(channel).filter(isView));
      this.#requestLiveFeed();
      this.#feedIn(BATCH_MS);
    } else if ('count' in update) {
      const [channel, answer, texts] = update.count;
      void this.#count(answer, texts, observersOf(channel));
    } else if ('modelRoute' in update) this.#rememberRoute(update.modelRoute);
    else if ('notice' in update) deliverNotice(update.notice, [...this.#tap.observers]);
  }

  async #count(answer: number, texts: string[], observers: Observer[]): Promise<void> {
    const session = this.#session;
    const ends = await countExactly(texts, { assetsUrl: this.#tap.assetsUrl, ...optionsOf(observers) }, () =>
      observers.some(isRunning),
    );
    try {
      if (session === this.#session) session?.counted(answer, ends);
      this.#noteCall({ answer, tokenEnds: ends });
    } catch (error) {
      recover(error);
    }
    this.#feedIn(0);
  }

  #rememberRoute(id: number): void {
    const channel = this.#channels.byId.get(id)?.channel;
    const routes = this.#tap.modelRoutes;
    if (channel && routes.add(routeOf(channel)).size > REMEMBERED_ROUTES)
      routes.delete(routes.values().next().value as string);
  }

  #lose(reason: unknown): void {
    [this.#session, this.#queue, this.#isPageStateStale] = [undefined, [], true];
    this.#channels.lose(reason);
    this.#stopWatching();
  }

  #stopWatching(): void {
    this.#link.unfollow();
    this.#measurements.stop();
  }
}
