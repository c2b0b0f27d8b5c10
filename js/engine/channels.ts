// The channels that the session knows, by the numbers that it knows them by.
import { type Channel, type RawFact, isExpected } from '../common/link.js';
import type { WidgetOptions } from '../common/widget-options.js';
import type { ChannelFact, Observation } from '../generated/session.js';
import { type Described, describeChannel } from './describing.js';
import { callExtract } from './extract.js';
import { bodyText, factOf, openingOf } from './observations.js';
import { Redaction, bytesWithoutCredentials, withoutCredentials } from './redaction.js';
import type { Callbacks } from './runtime.js';
import { optionsOf } from './settings.js';

const OUTCOME = /^(complete|aborted|truncated|error)$/;
/** Socket.IO's long polling has the same path as its WebSocket, which a `match` may name. */
const POLLING = /[?&]EIO=\d.*transport=polling/;

export interface OpenChannel {
  id: number;
  channel: Channel;
  options: WidgetOptions;
  described?: Described;
  /** Facts that wait for a Blob before them to be read. */
  reading?: Promise<void>;
}

/** The page may pass anything to the `end` of `start()`. */
const hasUnknownOutcome = (fact: ChannelFact | RawFact): boolean =>
  typeof fact === 'object' &&
  'ended' in fact &&
  typeof fact.ended === 'object' &&
  !OUTCOME.test(fact.ended.declared);

const isForModel = (channel: Channel): boolean => isExpected(channel) || channel.response?.isStream === true;

export class Channels implements Callbacks {
  readonly byId = new Map<number, OpenChannel>();
  readonly redaction = new Redaction();
  readonly #open = new WeakMap<Channel, OpenChannel>();
  readonly #observe: (observation: Observation) => void;
  #count = 0;

  constructor(observe: (observation: Observation) => void) {
    this.#observe = observe;
  }

  take(at: number, raw: ChannelFact | RawFact, channel: Channel): void {
    if (raw === 'opened') return this.#begin(at, channel);
    const open = this.#open.get(channel);
    const fact = open && factOf(raw, channel, open.options);
    if (!fact) return;
    if (hasUnknownOutcome(raw)) {
      channel.observers[0]?.onLost?.(
        new TypeError('streamgauge: an outcome is complete, aborted, truncated or error'),
      );
      channel.isDropped = true;
      return this.take(at, 'dropped', channel);
    }
    const observe = (fact: ChannelFact): void =>
      this.#observe([at, { channel: [open.id, this.#redacted(fact, channel)] }]);
    if (!open.reading && !(fact instanceof Promise)) return observe(fact);
    open.reading = Promise.resolve(open.reading)
      .then(() => fact)
      .then(observe, String)
      .then(() => undefined);
  }

  /** The session has forgotten it. The tap opens it again if it is of use later. */
  release(id: number): void {
    const channel = this.byId.get(id)?.channel;
    if (!channel) return;
    this.byId.delete(id);
    this.#open.delete(channel);
    Object.assign(channel, { isRecorded: false, isStanding: true });
  }

  /** The session is gone, and its reports with it. */
  lose(reason: unknown): void {
    for (const { id, channel } of this.byId.values()) {
      this.release(id);
      channel.isDropped ||= channel.transport !== 'websocket' && channel.transport !== 'eventsource';
      for (const { onLost } of channel.observers) onLost?.(reason);
    }
  }

  extract(
    id: number,
    data: string,
    event: string | undefined,
    isIncoming: boolean,
  ): ReturnType<Callbacks['extract']> {
    const open = this.byId.get(id);
    if (!open?.channel.observers.some(({ onReport }) => onReport)) return;
    return callExtract(open.options, data, {
      url: open.channel.url,
      event: event ?? null,
      direction: isIncoming ? 'in' : 'out',
    });
  }

  describe(id: number): string | undefined {
    const open = this.byId.get(id);
    return open && (open.described ??= describeChannel(open.channel)).url;
  }

  /** What a model's route or a stream carries is read as it is. */
  #redacted(fact: ChannelFact, channel: Channel): ChannelFact {
    if (typeof fact === 'string' || isForModel(channel)) return fact;
    if ('sent' in fact) return { sent: this.redaction.ofSentMessage(fact.sent) };
    if ('whole' in fact) return { whole: bytesWithoutCredentials(fact.whole) };
    if ('bytes' in fact) return { bytes: bytesWithoutCredentials(fact.bytes) };
    if (!('message' in fact)) return fact;
    const [data, event, id] = fact.message;
    return { message: [withoutCredentials(data), event, id] };
  }

  #begin(at: number, channel: Channel): void {
    const open: OpenChannel = { id: ++this.#count, channel, options: optionsOf(channel.observers) };
    this.byId.set(open.id, open);
    this.#open.set(channel, open);
    if (POLLING.test(channel.url)) channel.interest = 'streamingType';
    // What `describe` reads, such as the active trace, is the request's only now.
    if (channel.interest !== 'streamingType') this.describe(open.id);

    const body = bodyText(channel.body);
    // The page may keep the Response, and with it the channel, for as long as it likes.
    channel.body = undefined;
    const redacted = (text: string): string => this.redaction.ofBody(text, isForModel(channel));
    this.#observe([
      at,
      {
        opened: [open.id, openingOf(channel, open.options, typeof body === 'string' ? redacted(body) : null)],
      },
    ]);
    if (body instanceof Promise)
      body.then((text) => this.#observe([at, { channel: [open.id, { body: redacted(text) }] }]), String);
  }
}
