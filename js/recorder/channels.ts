// Decides when a request or a socket is recorded: if it may be a model's, or while a Send is followed.
import {
  type Channel,
  type Observer,
  type RawFact,
  type Tap,
  hasScreen,
  isExpected,
} from '../common/link.js';
import type { ChannelFact } from '../generated/session.js';
import type { Actions } from './actions.js';
import type { Log } from './log.js';

/** An EventSource gives only the events that are asked for by name, and a page may not ask for these. */
const CLOSING_EVENTS =
  'message_start message_delta message_stop message-end response.completed response.incomplete response.failed done';

/** How a page begins a message with its microphone's sound, for OpenAI's Realtime API or Gemini Live. */
const MICROPHONE = /^.{0,99}(audio_buffer.append|realtime_?input\W+(audio|media))/is;

type Fact = ChannelFact | RawFact;

/** With no screen to give evidence, or with the owner's own reader, any stream is worth the engine. */
const wantsAnyStream = ({ options }: Observer): boolean =>
  !hasScreen() || options.root === null || options.extract !== undefined;

export class Channels {
  readonly #tap: Tap;
  readonly #log: Log;
  readonly #actions: Actions;

  constructor(tap: Tap, log: Log, actions: Actions) {
    this.#tap = tap;
    this.#log = log;
    this.#actions = actions;
  }

  take(at: number, fact: Fact, channel: Channel): void {
    // The sound is not kept. It only shows that the server may answer with no Send before.
    if (MICROPHONE.test((fact as { sent?: string }).sent ?? '')) {
      channel.isVoice = true;
      return;
    }
    const wasRecorded = channel.isRecorded;
    if (fact === 'opened') this.#takeOpening(channel);
    else if (fact === 'headers' && channel.response?.isStream)
      this.#measure(channel, channel.observers.some(wantsAnyStream));
    else if (typeof fact === 'object' && ('sent' in fact || 'isSent' in fact)) this.#takeSent(fact, channel);
    const isToldAlready = !wasRecorded && (fact === 'opened' || fact === 'headers');
    if (channel.isRecorded && !channel.isDropped && !isToldAlready) this.#log.record(at, fact, channel);
    channel.isDropped ||= fact === 'dropped';
  }

  wants(channel: Channel): boolean {
    channel.isStanding ||= !channel.isRecorded;
    if (channel.isVoice) this.#measure(channel, true);
    return this.recordIfFollowing(channel);
  }

  /** Any channel is recorded while a Send is followed, unless it may carry a secret. Says whether this one is. */
  recordIfFollowing(channel: Channel): boolean {
    const isSocket = channel.transport === 'websocket';
    const isSecret = isSocket ? this.#actions.isSecret : channel.isSecret && !channel.response?.isStream;
    if (isSecret && !isExpected(channel)) {
      // An answer with a gap in it would have wrong figures.
      if (channel.isRecorded) this.#log.record(performance.now(), 'dropped', channel);
      channel.isRecorded = false;
    } else if (this.#log.isFollowing && !channel.isRecorded && !channel.isDropped) {
      const isUnobserved = channel.observers.length === 0;
      if (channel.isStanding || isUnobserved) channel.observers = this.#tap.observersOf(channel.url);
      if (channel.observers.length > 0) this.#begin(channel);
      else this.#log.record(performance.now(), 'ignored');
    }
    return channel.isRecorded === true && !channel.isDropped;
  }

  #takeOpening(channel: Channel): void {
    channel.isSecret = this.#actions.isSecret;
    if (channel.isSecret) channel.body = undefined;
    const { url, body } = channel;
    channel.hasQuestion = this.#log.questions.markSent(typeof body === 'string' ? body : url);
    if (isExpected(channel)) this.#measure(channel, true);
    else this.recordIfFollowing(channel);
  }

  #takeSent(fact: Exclude<Fact, string>, channel: Channel): void {
    if ('sent' in fact && !this.#actions.isSecret) this.#log.questions.markSent(fact.sent);
    if (isExpected(channel)) this.#measure(channel, true);
    this.wants(channel);
  }

  /** Records a channel that may be a model's, and watches the screen for its answer. */
  #measure(channel: Channel, isEvidence: boolean): void {
    if (!channel.observers.some(({ onReport }) => onReport) || channel.isDropped) return;
    if (isEvidence) this.#log.loadEngine();
    this.#actions.follow(channel.observers);
    if (!channel.isRecorded) this.#begin(channel);
  }

  #begin(channel: Channel): void {
    channel.isRecorded = true;
    channel.isInAction = channel.event !== undefined && channel.event === this.#actions.lastEvent;
    channel.event = undefined;
    if (channel.transport === 'eventsource')
      for (const name of CLOSING_EVENTS.split(' ')) channel.listen?.(name);
    this.#log.record(channel.openedAt, 'opened', channel);
    if (channel.response) this.#log.record(channel.response.at, 'headers', channel);
  }
}
