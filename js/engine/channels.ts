// The channels that the session knows, by the numbers that it knows them by.
import type { Channel, RawFact } from '../common/link.js';
import type { WidgetOptions } from '../common/widget-options.js';
import type { ChannelFact, Observation } from '../generated/session.js';
import { type Described, describeChannel } from './describing.js';
import { callExtract } from './extract.js';
import { CLOSING_EVENTS, bodyText, factOf, openingOf } from './observations.js';
import type { Callbacks } from './runtime.js';
import { optionsOf } from './settings.js';

const OUTCOME = /^(complete|aborted|truncated|error)$/;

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

export class Channels implements Callbacks {
  readonly byId = new Map<number, OpenChannel>();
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
    const observe = (fact: ChannelFact): void => this.#observe([at, { channel: [open.id, fact] }]);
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

  #begin(at: number, channel: Channel): void {
    const open: OpenChannel = { id: ++this.#count, channel, options: optionsOf(channel.observers) };
    this.byId.set(open.id, open);
    this.#open.set(channel, open);
    // What `describe` reads, such as the active trace, is the request's only now.
    if (channel.interest !== 'streamingType') this.describe(open.id);
    if (channel.transport === 'eventsource') CLOSING_EVENTS.forEach((name) => channel.listen?.(name));

    const body = bodyText(channel.body);
    // The page may keep the Response, and with it the channel, for as long as it likes.
    channel.body = undefined;
    this.#observe([
      at,
      { opened: [open.id, openingOf(channel, open.options, typeof body === 'string' ? body : null)] },
    ]);
    if (body instanceof Promise)
      body.then((text) => this.#observe([at, { channel: [open.id, { body: text }] }]), String);
  }
}
