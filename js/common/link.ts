// What the three parts of measuring share. The tap notes what the page does, the recorder chooses what of that to
// keep and adds the screen, and the engine judges it. Each is loaded by the one before.
import type { Report, Transport } from '../generated/report.js';
import type { ChannelFact, Fact, Interest } from '../generated/session.js';
import type * as Stats from '../stats.js';
import type { Extracted, Options, Recording as RecordedResponse } from './options.js';
import type { SeenChannel, WidgetOptions } from './widget-options.js';

export interface Observer {
  /** Unset once it has stopped. */
  onReport?: (report: Report) => void;
  options: WidgetOptions;
  /** Called if the report can never come. */
  onLost?: (reason: unknown) => void;
}

/** One request or socket. */
export interface Channel {
  transport: Transport;
  url: string;
  method: string;
  openedAt: number;
  interest: Interest;
  observers: Observer[];
  /** The event whose handler made the request. */
  event?: Event;
  isInAction?: boolean;
  body?: unknown;
  headers?: HeadersInit;
  signal?: AbortSignal | null;
  /** Rejects as a read of the native body does after an abort. */
  refuse?: () => Promise<unknown>;
  /** What the response's body failed with. */
  error?: unknown;
  /** Its stack says where the response's body was taken. */
  reader?: Error;
  /** XHR gives its headers as lines of text. */
  response?: {
    at: number;
    status: number;
    headers: Headers | string;
    type: string | null;
    isStream: boolean;
  };
  /** Asks an EventSource for the events of one name. */
  listen?: (type: string) => void;
  /** The engine knows of it, and wants all that happens to it. */
  isRecorded?: boolean;
  /** It has carried something that was not recorded. */
  isStanding?: boolean;
  /** It was made by a form that holds a password or a payment detail. */
  isSecret?: boolean;
  /** The request holds what the user asked. */
  hasQuestion?: boolean;
  /** The page sends its microphone's sound over it. */
  isVoice?: boolean;
  /** Nobody wants to hear any more of it. */
  isDropped?: boolean;
}

/** What the engine must still convert, since that would cost the page's own call time, or the tap bytes. */
export type RawFact =
  | 'opened'
  | 'headers'
  | { text: string; isPart?: boolean }
  | { parsed: unknown }
  | { binary: ArrayBuffer | ArrayBufferView | Blob; isSent?: boolean }
  | { told: Extracted };

/** A time by `performance.now()`, and what was so. */
export type Entry = [at: number, fact: Fact] | [at: number, fact: ChannelFact | RawFact, channel: Channel];

/** What the tap notes: something of a channel, an event with its path, or a call of the page's. */
export type TapEntry =
  | [at: number, fact: ChannelFact | RawFact, channel: Channel]
  | [at: number, fact: { event: Event; path: EventTarget[] } | 'declared' | 'observed' | 'stopped'];

/** A part of ours that loads later, and what waits for it. */
export interface Late<Item> {
  waiting: Item[];
  /** Begins to load, unless it has. It is false while the last failure is too recent to try again. */
  start(): boolean;
  take(item: Item): void;
}

/** Runs in place of one of the browser's functions. */
export type Handler<Self> = (callOriginal: () => unknown, self: Self, args: unknown[]) => unknown;

/** What the tap gives the recorder. */
export interface Tap {
  /** Those who observe the whole page. */
  observers: Set<Observer>;
  /** Those of them who want to hear of a request to this URL. */
  observersOf(url: string): Observer[];
  /** The addresses that the page has had. */
  pageAddresses: Set<string>;
  /** Replaces one of the browser's functions until the last observer stops. */
  patch<Self>(owner: object, key: string, handler: Handler<Self>): void;
  /** About how many bytes an entry keeps in memory. */
  sizeOf(entry: Entry): number;
  /** Routes that have streamed a model's output, as `routeOf` names them. */
  modelRoutes: Set<string>;
  /** Where the first observer that says so has the wasm files. */
  assetsUrl?: string;
  /** As it was when we loaded, so that a mock or a wrapper that comes later never sees our download. */
  fetch: typeof fetch;
  /** The script tag and the module find the other files in different ways. */
  importers: {
    engine(failures?: number): Promise<{
      connect(link: Link, tap: Tap): Promise<Engine>;
      functions(assetsUrl?: string): Functions;
    }>;
    recorder(failures?: number): Promise<{ startRecording(tap: Tap): Recording }>;
  };
  lateEntries(load: (failures: number) => Promise<Late<Entry>['take'] | undefined>): Late<Entry>;
  recording?: Recording;
}

/** The main module's functions that need wasm. */
export interface Functions extends Pick<typeof Stats, 'summarize' | 'compare'> {
  analyze: (recording: RecordedResponse, options?: Options) => Promise<Report>;
  countTokens: (text: string) => Promise<number>;
}

/** What the recorder gives the tap. */
export interface Recording {
  take: (entry: TapEntry) => void;
  /** Whether what the channel carries now is to be copied. */
  wants(channel: Channel): boolean;
  /** Reads a response of unknown content from a copy, or says that it may go on for long and must be relayed. */
  mustRelay(response: Response, channel: Channel): boolean;
  elementOf(id: string): Element | undefined;
}

/** A block in which the page drew text. */
export interface DrawnPlace {
  block: Element;
  /** The node within which the page drew it. That outlasts a re-render, which the block may not. */
  around?: Node;
}

/** The watch on the screen. */
export interface Screen {
  /** Says whether text is due, so that hidden text is looked at in every frame. */
  awaitText(isAwaited: boolean): void;
  placeOf(id: number): DrawnPlace | undefined;
}

export interface Engine {
  take(entry: Entry): void;
  /** The last observer of the whole page has stopped. */
  stop(): void;
  elementOf(id: string): Element | undefined;
}

/** What the recorder gives the engine. */
export interface Link {
  /** Whether the screen is watched, and channels of unknown content are recorded. */
  isFollowing: boolean;
  follow(observers: Observer[]): void;
  unfollow(): void;
  record(...entry: Entry): Entry;
  /** There is one while the screen is watched. */
  screenWatch?: Screen;
  engine?: Engine;
}

/** What names a route: the method, and the URL without its query. */
export const routeOf = ({ method, url }: Pick<Channel, 'method' | 'url'>): string =>
  `${method} ${url.split(/[?#]/)[0] as string}`;

/** Whether it is a model's by its URL alone. */
export const isExpected = (channel: SeenChannel): boolean => channel.interest !== 'streamingType';

/** A worker, Node and a test's imitation of a DOM paint nothing. */
export const hasScreen = (): boolean => 'document' in globalThis && 'ResizeObserver' in globalThis;
