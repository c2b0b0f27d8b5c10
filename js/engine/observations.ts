// Turns what the tap noted of a channel into the session's observations.
import { BODY_BYTES, MESSAGE_BYTES } from '../common/limits.js';
import { type Channel, type RawFact, type Tap, hasScreen } from '../common/link.js';
import { SIMULATED_HEADER } from '../common/simulated.js';
import type { WidgetOptions } from '../common/widget-options.js';
import type { ChannelFact, Headers as ResponseHeaders, Opening, PageState } from '../generated/session.js';
import { OWN_URL, scriptOf } from './callers.js';
import type { NetworkHints } from './counting.js';
import { callExtract, checked } from './extract.js';
import { optionsOf, settingsOf } from './settings.js';

/** A request's body as text, where that takes nothing from the request. A stream is never read. */
export function bodyText(body: unknown): string | Promise<string> | undefined {
  if (typeof body === 'string') return body.length <= BODY_BYTES ? body : undefined;
  if (body instanceof URLSearchParams || body instanceof FormData)
    return [...body.values()].filter((value) => typeof value === 'string').join('\n');
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body))
    return body.byteLength <= BODY_BYTES ? new TextDecoder().decode(body) : undefined;
  if (body instanceof Blob)
    return /json/.test(body.type) && body.size <= BODY_BYTES ? body.text() : undefined;
  return body instanceof Promise ? (body as Promise<string>) : undefined;
}

export function openingOf(channel: Channel, options: WidgetOptions, body: string | null): Opening {
  const { transport, url, method, interest, isInAction = false, isStanding = false, headers = [] } = channel;
  // Any other iterable would run the page's code, and is taken to hold some.
  const hasHeaders =
    headers instanceof Headers
      ? !headers.keys().next().done
      : Object.keys(headers).length > 0 || (Symbol.iterator in headers && !Array.isArray(headers));
  return {
    transport,
    url,
    method,
    interest,
    body,
    hasHeaders,
    isInAction,
    isStanding,
    settings: settingsOf(options, hasScreen()),
  };
}

function headersOf(
  { status, headers, type, isStream }: NonNullable<Channel['response']>,
  channel: Channel,
): ResponseHeaders {
  const header = (name: string): string | null =>
    typeof headers === 'string'
      ? (RegExp(`^${name}: (.*)`, 'im').exec(headers)?.[1] ?? null)
      : headers.get(name);
  return {
    status,
    contentType: type ?? '',
    contentLength: header('content-length'),
    contentEncoding: header('content-encoding'),
    serverTiming: header('server-timing'),
    // The page takes the body a moment after this, and before the session is next fed.
    get reader() {
      return scriptOf(channel.reader, 1);
    },
    isStream,
    isSimulated: header(SIMULATED_HEADER) !== null,
  };
}

function bytesFact(channel: Channel, bytes: Uint8Array, isSent?: boolean): ChannelFact {
  if (isSent) return { sent: new TextDecoder().decode(bytes) };
  const isResponse =
    channel.transport === 'xhr' && (channel.interest !== 'streamingType' || channel.response?.isStream);
  return isResponse ? { bytes } : { whole: bytes };
}

/** Undefined for what is of no use. A Blob takes a moment to read. */
export function factOf(
  raw: Exclude<RawFact, 'opened'> | ChannelFact,
  channel: Channel,
  options: WidgetOptions,
): ChannelFact | Promise<ChannelFact> | undefined {
  if (raw === 'headers') return channel.response && { headers: headersOf(channel.response, channel) };
  if (typeof raw === 'string') return raw;
  if ('told' in raw) return { extracted: [checked(raw.told), true] };
  const isExpected = channel.interest !== 'streamingType';
  if ('parsed' in raw) {
    const { parsed } = raw;
    if (parsed instanceof Blob || parsed instanceof ArrayBuffer)
      return factOf({ binary: parsed.slice(0) }, channel, options);
    return factOf(
      { text: (parsed as Document).documentElement?.outerHTML ?? JSON.stringify(parsed) },
      channel,
      options,
    );
  }
  if ('text' in raw && raw.isPart) return { bytes: new TextEncoder().encode(raw.text) };
  if ('text' in raw)
    return isExpected || raw.text.length <= MESSAGE_BYTES
      ? bytesFact(channel, new TextEncoder().encode(raw.text))
      : undefined;
  if (!('binary' in raw))
    return 'message' in raw && !isExpected && raw.message[0].length > MESSAGE_BYTES ? undefined : raw;

  const { binary, isSent } = raw;
  if (channel.transport === 'websocket' && isExpected && options.extract) {
    const message = callExtract(options, binary, {
      url: channel.url,
      event: null,
      direction: isSent ? 'out' : 'in',
    });
    return message && { extracted: [message, !isSent] };
  }
  if (binary instanceof Blob) {
    const read = async (): Promise<ChannelFact> =>
      bytesFact(channel, new Uint8Array(await binary.arrayBuffer()), isSent);
    return isExpected || binary.size <= MESSAGE_BYTES ? read() : undefined;
  }
  // A page may send anything, and may have given a buffer away since.
  if (!binary?.byteLength || (!isExpected && binary.byteLength > MESSAGE_BYTES)) return;
  const bytes = ArrayBuffer.isView(binary)
    ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength)
    : new Uint8Array(binary);
  return bytesFact(channel, bytes, isSent);
}

/** An address without its query, or any fragment but a route such as `#/inbox`. */
const withoutQuery = (url: string): string => url.replace(/\?[^#]*|#(?!\/).*/g, '');

function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

let visit: string | undefined;
let timeZone: string | null | undefined;

export function pageStateOf(tap: Tap): PageState {
  const isPage = hasScreen();
  const [navigation] = isPage
    ? (performance.getEntriesByType('navigation') as { name: string; activationStart?: number }[])
    : [];
  const isPrerendering = isPage && (document as { prerendering?: boolean }).prerendering;
  const entryTypes = isPage ? PerformanceObserver.supportedEntryTypes : [];
  // A page's first formatter loads locale data, which is a long task on a phone.
  const { Temporal } = globalThis as { Temporal?: { Now: { timeZoneId(): string } } };
  const observers = [...tap.observers];
  return {
    urls: isPage
      ? [navigation?.name ?? location.href, ...tap.pageAddresses, location.href].map(withoutQuery)
      : [],
    // Not `performance.timeOrigin`, which falls behind while a computer sleeps.
    clockOrigin: Date.now() - performance.now(),
    activatedAt: isPrerendering ? performance.now() : (navigation?.activationStart ?? 0),
    timeZone: (timeZone ??=
      Temporal?.Now.timeZoneId() ?? (Intl.DateTimeFormat().resolvedOptions().timeZone || null)),
    connectionType: (globalThis.navigator as NetworkHints | undefined)?.connection?.effectiveType ?? null,
    visit: isPage ? (visit ??= randomId()) : '',
    userAgent: isPage ? navigator.userAgent : null,
    reportsWork: entryTypes.includes('long-animation-frame'),
    reportsShifts: entryTypes.includes('layout-shift'),
    ownUrl: OWN_URL,
    settings: settingsOf(optionsOf(observers), isPage && observers.length > 0),
  };
}
