// An endpoint that has been checked, and the requests to it.
import { isObject } from '../common/json-records.js';
import { formatAddress } from '../views/format.js';
import { APIS } from './apis.js';
import { refuse } from './refuse.js';
import type { Api, Endpoint, Message, Workload } from './types.js';

export interface Target {
  name: string;
  api: Api | 'custom';
  url: URL;
  /** All that a result says of the URL. */
  address: string;
  endpoint: Endpoint;
  request(messages: Message[]): RequestInit;
}

/** Errors here never quote a URL or a header, either of which may hold a key. */
export function targetsOf(endpoints: Endpoint[], workload: Workload): Target[] {
  if (!Array.isArray(endpoints) || endpoints.length === 0)
    refuse('endpoints must list at least one endpoint');
  const names = new Set<string>();
  return endpoints.map((endpoint, index) => {
    const target = targetOf(endpoint, `endpoints[${index}]`, workload);
    let { name } = target;
    for (let copy = 2; names.has(name); copy++) name = `${target.name} (${copy})`;
    names.add(name);
    return { ...target, name };
  });
}

function targetOf(endpoint: Endpoint, place: string, { outputTokens, cache }: Workload): Target {
  if (!isObject(endpoint as unknown)) refuse(`${place} must be an object with a url`);
  const { api = 'openai', request } = endpoint;
  if (!Object.hasOwn(APIS, api)) refuse(`${place}.api must be one of ${Object.keys(APIS).join(', ')}`);
  const model = endpoint.model?.trim() || undefined;
  const url = httpUrl(endpoint.url, place);

  if (!request) {
    const namesModel = url.pathname.endsWith(':streamGenerateContent');
    if (api !== 'openai' && !model && !namesModel) refuse(`${place}.model is needed for the ${api} API`);
    url.pathname = APIS[api].path(url.pathname.replace(/\/+$/, ''), model ?? '');
    if (api === 'gemini') url.searchParams.set('alt', 'sse');
  }
  const headers = headersOf(endpoint, api, place);

  return {
    name: endpoint.name?.trim() || model || url.host,
    api: request ? 'custom' : api,
    url,
    address: formatAddress(url, { model, key: endpoint.apiKey?.trim() }),
    endpoint,
    request(messages) {
      const input = { prompt: messages.map(({ content }) => content).join('\n\n'), messages, outputTokens };
      if (!request) {
        const body = APIS[api].body({ ...input, url, model, warm: cache === 'warm' });
        return { method: 'POST', headers, body: JSON.stringify(merged(body, endpoint.body ?? {})) };
      }
      const own = request(input);
      const all = new Headers(headers);
      new Headers(own.headers).forEach((value, name) => all.set(name, value));
      const isJson = typeof own.body === 'string' && /^\s*[[{]/.test(own.body);
      if (isJson && !all.has('content-type')) all.set('content-type', 'application/json');
      return { method: 'POST', ...own, headers: all };
    },
  };
}

function httpUrl(given: string, place: string): URL {
  const text = String(given ?? '').trim();
  let url: URL | undefined;
  try {
    // `api.example.com/v1` is a forgotten scheme, not a path on this page.
    url = new URL(text, /^\.{0,2}\//.test(text) ? globalThis.location?.href : undefined);
  } catch {
    // Refused below.
  }
  if (!url || !/^https?:$/.test(url.protocol)) refuse(`${place}.url must start with http:// or https://`);
  if (url.username || url.password) refuse(`${place}.url must not hold a user name or password: use headers`);
  return url;
}

function headersOf(endpoint: Endpoint, api: Api, place: string): Headers {
  const standard = {
    ...(!endpoint.request && { 'content-type': 'application/json' }),
    ...APIS[api].headers(endpoint.apiKey?.trim() || undefined),
  };
  const headers = new Headers();
  try {
    for (const [name, value] of [...Object.entries(standard), ...Object.entries(endpoint.headers ?? {})]) {
      if (value !== undefined) headers.set(name, value);
    }
  } catch {
    refuse(`${place} has a key or a header with a character that HTTP does not allow`);
  }
  return headers;
}

function merged(base: Record<string, unknown>, changes: Record<string, unknown>): Record<string, unknown> {
  const changed = Object.entries(changes).map(([name, value]) => {
    const old = base[name];
    return [name, isObject(old) && isObject(value) ? merged(old, value) : (value ?? undefined)];
  });
  return { ...base, ...Object.fromEntries(changed) };
}
