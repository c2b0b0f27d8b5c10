// EventSource and WebSocket: the browser frames their messages, and we only listen.
import { lastAction } from './actions.js';
import { type Capture, Ending, Interest, Kind } from './capture.js';
import { measure, stamp } from './engine-link.js';
import { patch } from './patch.js';
import { capture } from './requests.js';

const tapped = new WeakMap<EventTarget, [Capture, listener: (event: Event) => void]>();

/** Taps the page's `EventSource` or `WebSocket`. */
export function tapSockets(name: 'EventSource' | 'WebSocket'): void {
  const isWebSocket = name === 'WebSocket';
  const prototype = (globalThis[name] as typeof EventSource | undefined)?.prototype;

  patch(globalThis, name, (construct) => {
    const socket = construct() as EventSource;
    const captured = !tapped.has(socket) && capture(isWebSocket ? 'websocket' : 'eventsource', socket.url);
    if (!captured || (isWebSocket && captured.interest !== Interest.Requested)) return socket;
    let ending = Ending.Failed;
    const listener = ({ type, data, timeStamp }: Partial<MessageEvent>): void => {
      if (data !== undefined) stamp(captured, [Kind.Message, data, type, lastAction], timeStamp);
      else if (type === 'open') {
        ending = Ending.Closed;
        stamp(captured, [Kind.Headers, 200, () => null], timeStamp);
      } else stamp(captured, [Kind.End, ending], timeStamp);
    };
    tapped.set(socket, [captured, listener]);
    for (const type of ['open', 'message', isWebSocket ? 'close' : 'error'])
      socket.addEventListener(type, listener);
    measure(captured);
    return socket;
  });

  for (const key of ['close', isWebSocket ? 'send' : 'addEventListener']) {
    patch<EventTarget>(prototype, key, (call, socket, args) => {
      const [captured, listener] = tapped.get(socket) ?? [];
      if (key === 'addEventListener') {
        // A named event reaches only those who ask for it by name. The method is looked up now, because
        // others wrap it on EventTarget.
        const add = EventTarget.prototype.addEventListener;
        if (listener) add.call(socket, args[0] as string, listener);
        return add.apply(socket, args as Parameters<typeof add>);
      }
      const result = call();
      if (captured) {
        stamp(
          captured,
          key === 'send' ? [Kind.Message, args[0], undefined, lastAction] : [Kind.End, Ending.Aborted],
        );
      }
      return result;
    });
  }
}
