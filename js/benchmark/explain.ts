// Why a request failed, in words of our own: a provider's may quote the prompt or the key.
import type { Exchange } from './exchange.js';
import type { Target } from './target.js';
import type { Problem, Workload } from './types.js';

export type Explanation = Pick<Problem, 'code' | 'message'>;

const PROBE_MS = 3000;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** Pages and workers both have an origin. Node has none. */
export const inBrowser = (): boolean => typeof location !== 'undefined';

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

async function explainNoResponse(target: Target, systemCode?: string): Promise<Explanation> {
  const { origin, protocol, hostname } = target.url;
  const isForeign = inBrowser() && origin !== location.origin;
  if (isForeign && location.protocol === 'https:' && protocol === 'http:' && !LOOPBACK.test(hostname)) {
    const message = `The browser blocks requests from this https page to ${origin}, which is plain http (mixed content). Use an https URL, open this page over http, or run the benchmark in Node.`;
    return { code: 'mixed-content', message };
  }
  if (isForeign && !target.endpoint.fetch && (await answersAtAll(target))) {
    const remedy =
      target.api === 'ollama'
        ? 'Add that origin to OLLAMA_ORIGINS'
        : "Allow that origin and the request's headers there";
    const message = `${origin} is up, but the browser got no answer that a page from ${location.origin} may read (CORS). ${remedy}, or run the benchmark in Node. Some providers leave CORS headers off their errors, so check the key too.`;
    return { code: 'cors', message };
  }
  const cause = /^[A-Z_]+$/.test(systemCode ?? '') ? ` (${systemCode})` : '';
  const blocked = inBrowser()
    ? " The browser's console says if CORS or the page's Content-Security-Policy stopped it."
    : '';
  const message = `${origin} could not be reached${cause}. Check the URL, the certificate, and that the server is running.${blocked}`;
  return { code: 'unreachable', message };
}

function explainStatus({ url }: Target, status: number, { errorBody, retryAfter }: Exchange): Explanation {
  const said = (code: Problem['code'], words: string) => ({ code, message: `HTTP ${status}: ${words}` });
  // Gemini and xAI answer a wrong key with 400.
  if (status === 401 || status === 403 || (status === 400 && /api[ _-]?key/i.test(errorBody))) {
    return said('key', 'the key is missing, wrong, or not allowed to use this model.');
  }
  if (status === 402) return said('key', "the key's account has no credit.");
  if (status === 429) {
    const wait = /^\d{1,6}$/.test(retryAfter ?? '') ? ` The server asks for a wait of ${retryAfter} s.` : '';
    return said(
      'rate-limit',
      `a rate limit or a quota was reached. Lower the load or the prompt length.${wait}`,
    );
  }
  if (status === 404 || status === 405) {
    return said(
      'not-found',
      `${url.origin}${url.pathname} is not a path that takes this request, or the model is unknown.`,
    );
  }
  if (status >= 500) return said('server-error', 'the server failed or is overloaded.');
  return status === 413 || /context|too (long|large)/i.test(errorBody)
    ? said('bad-request', 'the prompt and the output are too long for this model.')
    : said(
        'bad-request',
        "the server refused the request. Check the model's name, the kind of API and any extra fields.",
      );
}

/** `undefined` for a request that went well, or was stopped. */
export async function explain(
  target: Target,
  seen: Exchange,
  workload: Workload,
): Promise<Explanation | undefined> {
  const { report, status } = seen;
  if (seen.redirected) {
    const message =
      'The server redirects this URL. That is not followed, so that the key goes nowhere else. Give the final URL.';
    return { code: 'redirect', message };
  }
  if (status !== null && status >= 400) return explainStatus(target, status, seen);
  if (report?.errorKind === 'timeout') {
    return {
      code: 'timeout',
      message: `The answer had not ended after the time-out of ${workload.timeoutMs / 1000} s.`,
    };
  }
  if (report?.outcome === 'aborted') return undefined;
  if (status === null) return explainNoResponse(target, seen.systemCode);
  if (report && report.outcome !== 'complete') {
    const how =
      report.errorKind === 'in-stream' ? 'The server sent an error in the stream' : 'The connection closed';
    return { code: 'broken-stream', message: `${how} before the answer's end.` };
  }
  if (report?.tokens.output) return undefined;
  const message =
    'The response held no output that could be read. Check the URL and the kind of API, give `extract` for a house format, or raise the output length for a model that reasons unseen.';
  return { code: 'no-output', message };
}
