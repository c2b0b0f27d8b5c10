import type { Channel } from '../common/link.js';
import { quietly } from '../common/zone.js';
import type { Ending } from '../generated/session.js';
import { builtIn, listen, stopListening, urlText } from './builtins.js';
import { isCandidate, isCopied, isObserved, openChannel, respond, tell } from './channels.js';
import { patch } from './patch.js';

interface Opened {
  method: string;
  url: unknown;
  headers: [string, string][];
  isSent?: boolean;
  /** The page's own listener may end the request, or open it again, before ours has read the last text. */
  finish?: () => void;
}

const DONE = 4;
const ENDINGS: Record<string, Ending | undefined> = {
  load: 'closed',
  timeout: 'timedOut',
  error: 'failed',
  abort: 'aborted',
};
const EVENTS = ['readystatechange', 'progress', ...Object.keys(ENDINGS)];

const opened = new WeakMap<XMLHttpRequest, Opened>();

const read = <Key extends keyof XMLHttpRequest>(xhr: XMLHttpRequest, key: Key): XMLHttpRequest[Key] =>
  builtIn(XMLHttpRequest.prototype, xhr, key);

/** Records a request that is being sent, to its end. */
function follow(xhr: XMLHttpRequest, request: Opened, channel: Channel): void {
  /** Its text is noted as it comes, and not at the end. */
  let isPart = false;
  let notedLength = 0;

  function noteHeaders(status: number, at?: number): void {
    // All at once, since asking for a header that another origin hides would log an error.
    const headers = read(xhr, 'getAllResponseHeaders').call(xhr);
    respond(channel, status, headers, read(xhr, 'getResponseHeader').call(xhr, 'content-type'), at);
    isPart = isCandidate(channel) || !/^content-length/im.test(headers);
  }

  function noteBody(isOver: boolean, at?: number): void {
    const type = read(xhr, 'responseType');
    if (type === '' || type === 'text') {
      const text = read(xhr, 'responseText').slice(notedLength);
      notedLength += text.length;
      if (text) tell(channel, { text, isPart }, at);
    } else if (isOver) tell(channel, { parsed: read(xhr, 'response') ?? '' }, at);
  }

  function note(ending?: Ending, at?: number): void {
    const status = read(xhr, 'status');
    if (status && !channel.response) noteHeaders(status, at);
    if (status && (isPart || ending) && isCopied(channel)) noteBody(ending !== undefined, at);
    if (!ending) return;
    tell(channel, { ended: ending }, at);
    for (const type of EVENTS) stopListening(xhr, type, onEvent);
    request.finish = undefined;
  }

  const onEvent = ({ type, timeStamp }: Event): void => quietly(() => note(ENDINGS[type], timeStamp));
  for (const type of EVENTS) listen(xhr, type, onEvent);
  request.finish = () => {
    if (read(xhr, 'readyState') < DONE) note('aborted');
    else note(read(xhr, 'status') ? 'closed' : 'failed');
  };
}

function noteSend(xhr: XMLHttpRequest, body: unknown): void {
  const request = opened.get(xhr);
  if (!request || request.isSent) return;
  request.isSent = true;
  const channel = openChannel('xhr', urlText(request.url), request.method);
  channel.body = body;
  channel.headers = request.headers;
  tell(channel, 'opened');
  if (isObserved(channel)) follow(xhr, request, channel);
}

const finish = (xhr: XMLHttpRequest): void => quietly(() => opened.get(xhr)?.finish?.());

export function tapXhr(): void {
  const prototype = (globalThis.XMLHttpRequest as typeof XMLHttpRequest | undefined)?.prototype;
  patch<XMLHttpRequest>(prototype, 'open', (open, xhr, [method, url]) => {
    finish(xhr);
    quietly(() => opened.set(xhr, { method: method as string, url, headers: [] }));
    return open();
  });
  patch<XMLHttpRequest>(prototype, 'setRequestHeader', (setRequestHeader, xhr, header) => {
    opened.get(xhr)?.headers.push(header as [string, string]);
    return setRequestHeader();
  });
  patch<XMLHttpRequest>(prototype, 'abort', (abort, xhr) => {
    finish(xhr);
    return abort();
  });
  patch<XMLHttpRequest>(prototype, 'send', (send, xhr, [body]) => {
    quietly(() => noteSend(xhr, body));
    try {
      return send();
    } catch (error) {
      // A synchronous request that fails has no events.
      if (quietly(() => read(xhr, 'readyState')) === DONE) finish(xhr);
      throw error;
    }
  });
}
