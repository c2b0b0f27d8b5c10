// EventSource and WebSocket: the browser frames their messages, and we only listen.
import { lastAction } from './actions.js';
import { type Capture, Ending, Interest, Kind } from './capture.js';
import { measure, stamp } from './engine-link.js';
import { intercept, patch, replace } from './patch.js';
import { capture } from './requests.js';

/** A socket is judged once, or each `send` would be another draw for `sampleRate`. */
const tapped = new WeakMap<EventTarget, Capture | undefined>();

/** Taps the page's `EventSource` or `WebSocket`. */
export function tapSockets(name: 'EventSource' | 'WebSocket'): void {
  const isWebSocket = name === 'WebSocket';
  const prototype = (globalThis[name] as typeof EventSource | undefined)?.prototype;
  // A polyfill is measured through the fetch or XHR beneath it.
  if (!(prototype instanceof EventTarget)) return;

  function adopt(socket: EventSource): EventSource {
    if (tapped.has(socket)) return socket;
    tapped.set(socket, undefined);
    const captured = capture(isWebSocket ? 'websocket' : 'eventsource', socket.url);
    if (!captured || (isWebSocket && captured.interest !== Interest.Requested)) return socket;
    const listener = ({ type, data, timeStamp }: Partial<MessageEvent>): void =>
      stamp(captured, [Kind.Message, data, type, lastAction], timeStamp);
    const add = socket.addEventListener;
    const listen = (captured.listen = (type: string) => add.call(socket, type, listener));
    ['open', 'message', 'error', 'close'].forEach(listen);
    // A named event reaches only those who ask for it by name. On the prototype, ours would hide the wrappers
    // that others put on EventTarget later.
    if (!isWebSocket) {
      const value = intercept(add, (call, _, [type]) => (listen(type as string), call()));
      Object.defineProperty(socket, 'addEventListener', { value, configurable: true, writable: true });
    }
    tapped.set(socket, captured);
    measure(captured);
    return socket;
  }

  patch(globalThis, name, (construct) => adopt(construct() as EventSource));
  replace(prototype, 'constructor', () => globalThis[name]);
  for (const key of ['close', 'send']) {
    patch<EventSource>(prototype, key, (call, socket, [data]) => {
      const result = call();
      // Socket.IO keeps the constructor that it found when it was imported, so a socket may be new to us.
      const captured = tapped.get(key === 'send' && socket.readyState === 1 ? adopt(socket) : socket);
      if (captured)
        stamp(
          captured,
          key === 'send' ? [Kind.Message, data, undefined, lastAction] : [Kind.End, Ending.Aborted],
        );
      return result;
    });
  }
}
