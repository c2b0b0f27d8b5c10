import { Ending, Kind } from './capture.js';
import { measure, stamp } from './engine-link.js';
import { patch } from './patch.js';
import { capture, isStreaming } from './requests.js';

interface Opened {
  args: unknown[];
  headers: [string, string][];
  /** Set once it is sent. The page's own listener may end the request before ours has read the last text. */
  abandon?: () => void;
}

const ENDINGS: Record<string, Ending | undefined> = {
  load: Ending.Closed,
  timeout: Ending.TimedOut,
  error: Ending.Failed,
};

const opened = new WeakMap<XMLHttpRequest, Opened>();

function listen(xhr: XMLHttpRequest, request: Opened, body: unknown): void {
  const captured = capture('xhr', request.args[1], request.args[0] as string);
  if (!captured) return;
  captured.body = body;
  captured.headers = request.headers;
  const types = ['readystatechange', 'progress', ...Object.keys(ENDINGS)];
  let read = -1;

  const onEvent = ({ type, timeStamp }: Partial<Event>, ending = ENDINGS[type as string]): void => {
    // Any other response type gives no text until the end.
    if (xhr.responseType && xhr.responseType !== 'text') captured.dropped = true;
    else if (xhr.status) {
      if (read < 0) {
        // Asking for a header that another origin hides would log an error.
        const all = xhr.getAllResponseHeaders();
        const header = (name: string): string | null => RegExp(`^${name}: (.*)`, 'im').exec(all)?.[1] ?? null;
        stamp(captured, [Kind.Headers, xhr.status, header], timeStamp);
        if (!captured.interest && !(captured.dropped = !isStreaming(header))) measure(captured);
        read = 0;
      }
      if (!captured.dropped) {
        const text = xhr.responseText;
        stamp(captured, [Kind.Bytes, text.slice(read)], timeStamp);
        read = text.length;
      }
    }
    if (ending !== undefined) stamp(captured, [Kind.End, ending], timeStamp);
    if (ending !== undefined || captured.dropped) {
      for (const type of types) xhr.removeEventListener(type, onEvent);
      request.abandon = Object;
    }
  };
  request.abandon = () => onEvent({}, xhr.readyState === 4 && xhr.status ? Ending.Closed : Ending.Aborted);
  for (const type of types) xhr.addEventListener(type, onEvent);
  if (captured.interest) measure(captured);
}

export function tapXhr(): void {
  const prototype = (globalThis.XMLHttpRequest as typeof XMLHttpRequest | undefined)?.prototype;
  for (const key of ['open', 'abort', 'setRequestHeader', 'send']) {
    patch<XMLHttpRequest>(prototype, key, (call, xhr, args) => {
      const request = opened.get(xhr);
      if (key === 'setRequestHeader') request?.headers.push(args as [string, string]);
      else if (key !== 'send') request?.abandon?.();
      else if (request && !request.abandon) listen(xhr, request, args[0]);
      if (key === 'open') opened.set(xhr, { args, headers: [] });
      return call();
    });
  }
}
