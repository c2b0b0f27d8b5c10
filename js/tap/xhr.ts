import { Ending, Kind } from './capture.js';
import { drop, measure, stamp } from './engine-link.js';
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
  abort: Ending.Aborted,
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
    if (xhr.responseType && xhr.responseType !== 'text') drop(captured);
    else if (xhr.status) {
      if (read < 0) {
        // All at once, since asking for a header that another origin hides would log an error.
        stamp(captured, [Kind.Headers, xhr.status, xhr.getAllResponseHeaders()], timeStamp);
        if (!captured.interest)
          (isStreaming(xhr.getResponseHeader('content-type')) ? measure : drop)(captured);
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
  request.abandon = () =>
    onEvent({}, xhr.readyState < 4 ? Ending.Aborted : xhr.status ? Ending.Closed : Ending.Failed);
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
      if (key === 'open') opened.set(Object(xhr) as XMLHttpRequest, { args, headers: [] });
      try {
        return call();
      } finally {
        // A synchronous request that fails has no events.
        if (key === 'send' && xhr?.readyState === 4) request?.abandon?.();
      }
    });
  }
}
