// EventSource and WebSocket: the browser frames their messages, and we only listen.
import { type Channel, isExpected } from '../common/link.js';
import { quietly } from '../common/zone.js';
import { builtIn, listen } from './builtins.js';
import { isCopied, openChannel, respond, tell } from './channels.js';
import { intercept, patch, replace } from './patch.js';

type Listen = EventTarget['addEventListener'];

/** A WebSocket's state, and an EventSource's. */
const OPEN = 1;
const CLOSED = 2;

const channels = new WeakMap<EventTarget, Channel>();
let lastHeard: Event | undefined;

function takeMessage(channel: Channel, { data, type, lastEventId, timeStamp }: MessageEvent<unknown>): void {
  if (typeof data === 'string') tell(channel, { message: [data, type, lastEventId] }, timeStamp);
  // The page may transfer a buffer, so we take a copy.
  else if (data instanceof Blob || data instanceof ArrayBuffer)
    tell(channel, { binary: data.slice(0) }, timeStamp);
}

function takeEvent(event: Event, socket: EventSource, channel: Channel): void {
  const { type, timeStamp } = event;
  if (event instanceof MessageEvent) {
    if (isCopied(channel)) takeMessage(channel, event);
  } else if (channel.transport === 'websocket') {
    if (type === 'close') tell(channel, { ended: (event as CloseEvent).wasClean ? 'closed' : 'failed' });
  } else if (type === 'open') {
    if (!channel.response) respond(channel, 200, '', 'text/event-stream', timeStamp);
  } else if (builtIn(EventSource.prototype, socket, 'readyState') === CLOSED) {
    tell(channel, { ended: channel.response ? 'closed' : 'failed' });
  } else if (type === 'error') tell(channel, 'interrupted', timeStamp);
}

function hear(event: Event | undefined): void {
  const socket = event?.target as EventSource;
  const channel = channels.get(socket);
  if (!event || !channel || event === lastHeard) return;
  lastHeard = event;
  quietly(() => takeEvent(event, socket, channel));
}

/**
 * A named event reaches only those who ask for it by name, so we ask for each that the page does. The method is
 * looked up at each call, since a subclass or a library may have one of its own.
 */
function hearNamedEvents(socket: EventSource): void {
  // Another copy of ours may have been here first.
  const own = Object.getOwnPropertyDescriptor(socket, 'addEventListener')?.value as Listen | undefined;
  const value = intercept(EventTarget.prototype.addEventListener, (_, self, args) => {
    const [type] = args;
    if (typeof type === 'string') quietly(() => listen(socket, type, hear));
    const add = own ?? (Object.getPrototypeOf(socket) as EventTarget).addEventListener;
    return Reflect.apply(add, self, args) as unknown;
  });
  Object.defineProperty(socket, 'addEventListener', { value, configurable: true, writable: true });
}

/** Taps the page's `EventSource` or `WebSocket`. */
export function tapSockets(name: 'EventSource' | 'WebSocket'): void {
  const isWebSocket = name === 'WebSocket';
  const prototype = globalThis[name]?.prototype as EventSource;
  // A polyfill is measured through the fetch or XHR beneath it.
  if (!(prototype instanceof EventTarget)) return;

  /** `at` is read before the browser's call, since the thread may lose the processor to what that call wakes. */
  function adopt(socket: EventSource, at: number): Channel {
    const known = channels.get(socket);
    const channel = openChannel(isWebSocket ? 'websocket' : 'eventsource', builtIn(prototype, socket, 'url'));
    // A `match` may come after the socket that it names.
    if (known && (isExpected(known) || !isExpected(channel))) return known;
    if (known) tell(known, 'dropped');
    channels.set(socket, channel);
    channel.openedAt = at;
    channel.listen = (type) => listen(socket, type, hear);
    ['open', 'message', 'error', 'close'].forEach(channel.listen);
    if (!isWebSocket) hearNamedEvents(socket);
    tell(channel, 'opened');
    return channel;
  }

  patch(globalThis, name, (construct) => {
    const at = performance.now();
    const socket = construct() as EventSource;
    quietly(() => adopt(socket, at));
    return socket;
  });
  replace(prototype, 'constructor', () => globalThis[name]);
  patch<EventSource>(prototype, 'close', (close, socket) => {
    const result = close();
    const channel = channels.get(socket);
    if (channel) tell(channel, { ended: 'aborted' });
    return result;
  });
  patch<EventSource>(prototype, 'send', (send, socket, [data]) => {
    const at = performance.now();
    const result = send();
    quietly(() => {
      if (builtIn(prototype, socket, 'readyState') !== OPEN) return;
      // Socket.IO keeps the constructor that it found when it was imported, so a socket may be new to us.
      const channel = adopt(socket, at);
      // Such a page hears each message before we do, and may be answering one.
      hear(globalThis.event);
      tell(channel, typeof data === 'string' ? { sent: data } : { binary: data as Blob, isSent: true }, at);
    });
    return result;
  });
}
