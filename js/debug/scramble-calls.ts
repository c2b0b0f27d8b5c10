// Takes the text out of a session's calls. Every string is scrambled, unless it is known to be none of the page's.
import type { SavedCall } from '../common/debugging.js';
import { Scrambler } from './scramble-text.js';
import { WireScrambler } from './scramble-wire.js';

/** These hold one of the session's own words, or HTTP's, or the browser's name. */
const KEPT =
  /^(transport|method|interest|ended|declared|contentLength|contentEncoding|nextHopProtocol|connectionType|userAgent)$/;
const ADDRESS = /^(url|name|sourceURL|ownUrl)$/;
const SCHEME = /^(https?|wss?):/;
/** A packet of Socket.IO's that has no content. */
const HEARTBEAT = /^([1-6]|[23]probe|40)$/;
const THINKING_TAGS = ['think', 'thinking'].map((name) => [`<${name}>`, `</${name}>`]);
const BINARY = /[^\t\n\r\u001e -\uffff]/; // eslint-disable-line no-control-regex -- Text has no other control characters.

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type Holder = Record<string, Json>;

const factsIn = (calls: SavedCall[]): Holder[] =>
  calls.flatMap(([kind, , fact]) => (kind === 'observe' && typeof fact === 'object' ? [fact as Holder] : []));

/** Bytes that are no text may be anything, such as speech, so only their number is kept. */
function scrambleBytes(binary: string, wire: WireScrambler): string {
  const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  if (BINARY.test(text)) return '\0'.repeat(binary.length);
  return Array.from(new TextEncoder().encode(wire.scramble(text)), (byte) => String.fromCharCode(byte)).join(
    '',
  );
}

/** A stream is scrambled whole, since a read may end anywhere. It gives the function that takes each read back out. */
function scrambleStreams(facts: Holder[], wire: WireScrambler): (channel: number, length: number) => string {
  const streams = new Map<number, string>();
  for (const [id, told] of facts.flatMap(({ channel }) => (channel ? [channel as [number, Holder]] : [])))
    if (typeof told.bytes === 'string') streams.set(id, (streams.get(id) ?? '') + told.bytes);
  for (const [id, stream] of streams) streams.set(id, scrambleBytes(stream, wire));
  return (id, length) => {
    const rest = streams.get(id) ?? '';
    streams.set(id, rest.slice(length));
    return rest.slice(0, length);
  };
}

function scrambleOnce(calls: SavedCall[], scrambler: Scrambler, wire: WireScrambler): SavedCall[] {
  const nextRead = scrambleStreams(factsIn(calls), wire);
  const socketIo = new Set<number>();
  let channel = 0;

  function address(url: string): string {
    const [scheme = ''] = SCHEME.exec(url) ?? [];
    const [, path = '', query = ''] = /([^?#]*)([^]*)/.exec(url.slice(scheme.length)) ?? [];
    const isSocketIo = /[?&]EIO=/.test(query);
    if (isSocketIo) socketIo.add(channel);
    return scheme + scrambler.name(path) + scrambler[isSocketIo ? 'name' : 'text'](query);
  }

  function string(text: string, key: string, index?: number): string {
    const isMessage = key === 'message' ? index === 0 : /^(body|sent|whole)$/.test(key);
    if (KEPT.test(key) || (index === 0 && key === 'acted') || (index === 1 && key === 'channel')) return text;
    if (key === 'bytes') return nextRead(channel, text.length);
    if (isMessage && (text === '[DONE]' || (socketIo.has(channel) && HEARTBEAT.test(text)))) return text;
    if (isMessage) return key === 'whole' ? scrambleBytes(text, wire) : wire.scramble(text);
    if (key === 'contentType') return text.replace(/;.*/, '');
    if (key === 'serverTiming')
      return text.replace(/(\bdur=[\d.]+)|[^]/gu, (all, kept?: string) => kept ?? scrambler.text(all));
    if (key === 'urls') return address(text.replace(/(?<=\/\/[^/]*\/)[^]*/, (path) => scrambler.text(path)));
    if (ADDRESS.test(key)) return address(text);
    return key === 'message' ? scrambler.name(text) : scrambler.text(text);
  }

  function walk(value: Json, key: string, index?: number): Json {
    if (typeof value === 'string') return string(value, key, index);
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, walk(member, key)]));
    if (key === 'opened' || key === 'channel') channel = value[0] as number;
    // The usual tags are scrambled in the text, so the session must be told what they have become.
    const items = key === 'reasoningTags' && index === undefined ? [...value, ...THINKING_TAGS] : value;
    return items.map((item, index) => walk(item, key, index));
  }

  return calls.map((call) =>
    call[0] === 'observe' && typeof call[2] === 'object'
      ? (['observe', call[1], walk(call[2] as Json, '')] as SavedCall)
      : call,
  );
}

export function scrambleCalls(calls: SavedCall[]): SavedCall[] {
  const changes = factsIn(calls).flatMap(({ frame = [] }) => frame as { text: string }[]);
  const scrambler = new Scrambler();
  const wire = new WireScrambler(
    scrambler,
    changes.map(({ text }) => text),
  );
  // The first pass shows `wire` which keys hold text.
  scrambleOnce(calls, scrambler, wire);
  return scrambleOnce(calls, scrambler, wire);
}
