// Why no response came. A browser tells a script nothing, so this goes by the two addresses and one probe.
import type { Explanation } from './problems.js';
import type { Target } from './target.js';

const PROBE_MS = 3000;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const LOCAL_NETWORK =
  /^((10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254)(\.\d+){2}|\[f[cde].*|.+\.local)$/;

/** Pages and workers both have an origin. Node has none. */
export const inBrowser = (): boolean => typeof location !== 'undefined';

const isLocal = (hostname: string): boolean => LOOPBACK.test(hostname) || LOCAL_NETWORK.test(hostname);

const probes = new WeakMap<Target, Promise<boolean>>();

/**
 * A script gets the same error from a refusal under CORS as from a server that is down. One request that CORS
 * does not apply to, with no key and no prompt, tells them apart.
 */
function answersAtAll(target: Target): Promise<boolean> {
  const probe =
    probes.get(target) ??
    fetch(target.url.origin, {
      method: 'HEAD',
      mode: 'no-cors',
      credentials: 'omit',
      cache: 'no-store',
      // The page's own tap leaves these alone.
      keepalive: true,
      signal: AbortSignal.timeout(PROBE_MS),
    }).then(
      () => true,
      () => false,
    );
  probes.set(target, probe);
  return probe;
}

/** While Chrome asks, the request waits. Once the user has refused, it fails. */
export function permissionHint({ url }: Target): string {
  return inBrowser() && isLocal(url.hostname) && !isLocal(location.hostname)
    ? " Chrome asks permission before a site may reach your computer or local network: allow that in the site's settings."
    : '';
}

const inBrackets = (systemCode = ''): string => (/^[A-Z_]+$/.test(systemCode) ? ` (${systemCode})` : '');

/** A server that gave this page one response allows it, and is at the right address. */
export function explainDropped({ url }: Target, systemCode?: string): Explanation {
  const unreadable = inBrowser() ? ', or a gateway sent an error that a page may not read' : '';
  const message = `${url.origin} dropped the connection${inBrackets(systemCode)}, though it responded to other requests. It may have crashed or be overloaded${unreadable}. Look in its log, and try a lower load.`;
  return { code: 'unreachable', message };
}

export async function explainNoResponse(target: Target, systemCode?: string): Promise<Explanation> {
  const { origin, protocol, hostname } = target.url;
  const isForeign = inBrowser() && origin !== location.origin;
  const isMixed = isForeign && location.protocol === 'https:' && protocol === 'http:';
  // The probe comes first, since some browsers let an https page call a local address.
  if (isForeign && !target.endpoint.fetch && (await answersAtAll(target))) {
    const remedy =
      target.api === 'ollama'
        ? 'Add that origin to OLLAMA_ORIGINS'
        : "Allow that origin and the request's headers there";
    const message = `${origin} is up, but the browser got no answer that a page from ${location.origin} may read (CORS). ${remedy}, or run the benchmark in Node. Some providers leave CORS headers off their errors, so check the key too. A server that drops each request looks the same.`;
    return { code: 'cors', message };
  }
  if (isMixed && !LOOPBACK.test(hostname)) {
    const message = `The browser blocks requests from this https page to ${origin}, which is plain http (mixed content). Use an https URL, open this page over http, or run the benchmark in Node.${permissionHint(target)}`;
    return { code: 'mixed-content', message };
  }
  const sentences = [
    `${origin} could not be reached${inBrackets(systemCode)}. Check the URL, the certificate, and that the server is running.`,
    isMixed &&
      ' Safari blocks an https page from plain http even on your own computer: use another browser, or run the benchmark in Node.',
    permissionHint(target),
    inBrowser() && " The browser's console says if CORS or the page's Content-Security-Policy stopped it.",
  ];
  return { code: 'unreachable', message: sentences.filter(Boolean).join('') };
}
