// Decides when a request or a socket is recorded: if it may be a model's, or while a Send is followed.
import { type Channel, type RawFact, type Tap, isExpected } from '../common/link.js';
import type { ChannelFact } from '../generated/session.js';
import type { Actions } from './actions.js';
import type { Log } from './log.js';

/** Where nobody has typed or asked, only a stream that opens like a model's is worth loading the engine for. */
const MODEL_EVENT = /"(choices|delta|candidates|model)":/;
const PEEKS = 4;
const ACTION_TO_REQUEST_MS = 10_000;
const IGNORED_NOTE_MS = 100;
/** Socket.IO's long polling has the same path as its WebSocket, which a `match` may name. */
const POLLING = /[?&]EIO=\d.*transport=polling/;

type Fact = ChannelFact | RawFact;

function textOf(fact: Exclude<Fact, string>): string | undefined {
  if ('bytes' in fact) return new TextDecoder().decode(fact.bytes);
  return 'message' in fact ? fact.message[0] : 'text' in fact ? fact.text : undefined;
}

export class Channels {
  readonly #tap: Tap;
  readonly #log: Log;
  readonly #actions: Actions;
  /** How many more reads of a stream are looked at. */
  readonly #peeks = new WeakMap<Channel, number>();
  #ignoredAt = -Infinity;

  constructor(tap: Tap, log: Log, actions: Actions) {
    [this.#tap, this.#log, this.#actions] = [tap, log, actions];
  }

  take(at: number, fact: Fact, channel: Channel): void {
    const wasRecorded = channel.isRecorded;
    if (typeof fact === 'string') this.#takeStep(fact, channel);
    else this.#takeContent(fact, channel);
    const isToldAlready = !wasRecorded && (fact === 'opened' || fact === 'headers');
    if (channel.isRecorded && !channel.isDropped && !isToldAlready) this.#log.record(at, fact, channel);
    channel.isDropped ||= fact === 'dropped';
  }

  wants(channel: Channel): boolean {
    if (this.#peeks.get(channel)) return true;
    channel.isStanding ||= !channel.isRecorded;
    return this.adopt(channel);
  }

  /** Any channel is recorded while a Send is followed. Says whether this one is. */
  adopt(channel: Channel): boolean {
    if (this.#log.isFollowing && !channel.isRecorded && !channel.isDropped) {
      const observers = this.#tap.notIgnoring(channel.url);
      if (channel.isStanding || !channel.observers[0]) channel.observers = this.#tap.sampled(observers);
      if (channel.observers[0]) this.#begin(channel);
      else if (!observers[0] && performance.now() - this.#ignoredAt > IGNORED_NOTE_MS)
        this.#log.record((this.#ignoredAt = performance.now()), 'ignored');
    }
    return channel.isRecorded === true && !channel.isDropped;
  }

  #takeStep(step: Extract<Fact, string>, channel: Channel): void {
    if (step === 'opened') {
      if (POLLING.test(channel.url)) channel.interest = 'streamingType';
      if (isExpected(channel)) this.#measure(channel);
      else this.adopt(channel);
    } else if (step === 'headers' && channel.response?.isStream && !isExpected(channel)) {
      const followsAction = channel.openedAt - this.#actions.lastAt < ACTION_TO_REQUEST_MS;
      if (this.#log.isAwake || channel.method !== 'GET' || followsAction) this.#measure(channel);
      else this.#peeks.set(channel, PEEKS);
    }
  }

  #takeContent(fact: Exclude<Fact, string>, channel: Channel): void {
    const peeks = this.#peeks.get(channel);
    if ('sent' in fact || 'isSent' in fact) {
      if (isExpected(channel)) this.#measure(channel);
      this.wants(channel);
    } else if (peeks && !('ended' in fact)) {
      if (MODEL_EVENT.test(textOf(fact) ?? '')) this.#measure(channel);
      this.#peeks.set(channel, this.adopt(channel) ? 0 : peeks - 1);
    }
  }

  /** Records a channel that may be a model's, and watches the screen for its answer. */
  #measure(channel: Channel): void {
    if (!channel.observers.some(({ onReport }) => onReport) || channel.isDropped) return;
    if (this.#log.wake()) this.#actions.follow(channel.observers);
    if (!channel.isRecorded) this.#begin(channel);
  }

  #begin(channel: Channel): void {
    channel.isRecorded = true;
    channel.isInAction = channel.event !== undefined && channel.event === this.#actions.lastEvent;
    channel.event = undefined;
    this.#log.record(channel.openedAt, 'opened', channel);
    if (channel.response) this.#log.record(channel.response.at, 'headers', channel);
  }
}
