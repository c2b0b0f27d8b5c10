// Who is asking, and whether they may read.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];
const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const PRIVATE = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'];

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

function within(subnets: string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const [start = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(start, Number(bits), familyOf(start));
  return (address) => list.check(address, familyOf(address));
}

const isLoopback = within(LOOPBACK);
const isNearby = within([...LOOPBACK, ...PRIVATE]);

/** A proxy's address stands for all its users. It names the sender last in `X-Forwarded-For`, or not at all. */
export function senderOf({ socket: { remoteAddress = '' }, headers }: IncomingMessage): string | undefined {
  return isNearby(remoteAddress)
    ? headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim()
    : remoteAddress;
}

function isFromThisMachine({ socket, headers, httpVersion }: IncomingMessage): boolean {
  // An nginx that is not told otherwise adds no header, but speaks HTTP/1.0.
  const isProxied = httpVersion === '1.0' || PROXY_HEADERS.some((name) => name in headers);
  // Another site can point its own name at 127.0.0.1, but the browser still sends that name.
  const isOurName = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i.test(headers.host ?? '');
  return isLoopback(socket.remoteAddress ?? '') && isOurName && !isProxied;
}

/** Prometheus sends it as a bearer token. A browser asks for it, and sends it as the password of any user name. */
function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [, scheme = '', given = ''] = /^(\w+) +(.*)$/.exec(headers.authorization ?? '') ?? [];
  const secret = /^basic$/i.test(scheme)
    ? Buffer.from(given, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : given;
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(secret), digest(token));
}

/** Why this request may not read. Where there is a token, everyone needs it, since a proxy may pass for this machine. */
export function readingRefusal(
  request: IncomingMessage,
  token?: string,
): [status: number, reason: string] | undefined {
  const { 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = request.headers;
  if (site !== 'none' && site !== 'same-origin' && destination !== 'document')
    return [403, 'Another site may not read the collector.'];
  if (token)
    return hasToken(request, token) ? undefined : [401, "Give the collector's token as the password."];
  return isFromThisMachine(request)
    ? undefined
    : [403, 'Reading from another address needs a token. Start the collector with STREAMGAUGE_TOKEN set.'];
}
