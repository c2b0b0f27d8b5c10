// What the observers' `describe` functions make of a request, and the trace that it is in.
import type { Channel, Observer } from '../common/link.js';
import type { Description } from '../common/options.js';
import { type TraceParent, traceParentIn } from '../common/trace-parent.js';
import { callUser, warnOnce } from './warnings.js';

type Labels = Record<string, string>;

export interface Described {
  /** Undefined where nobody changed it. */
  url?: string;
  labels: Map<Observer, Labels>;
  traceParent?: TraceParent;
}

/** The script tag's attribute lists them with spaces between. */
function pairsIn(attribute: string): string[][] {
  const pairs = (attribute.match(/\S+/g) ?? []).map((pair) => /^([^=]+)=(.*)/.exec(pair)?.slice(1));
  if (pairs.includes(undefined)) warnOnce('data-labels takes pairs, such as "release=2.4 tenant=acme".');
  return pairs.filter((pair) => pair !== undefined);
}

export function textLabels(labels: object | string | undefined): Labels {
  const pairs = typeof labels === 'string' ? pairsIn(labels) : Object.entries(labels ?? {});
  const given = (pairs as [string, unknown][]).filter(([, value]) => value != null);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

export function describeChannel({ url, method, headers, observers }: Channel): Described {
  const described: Described = { labels: new Map(), traceParent: traceParentIn(headers) };
  for (const observer of url ? observers : []) {
    const ask = (url: string): Description | undefined =>
      callUser('describe', () => observer.options.describe?.({ url, method, headers: new Headers(headers) }));
    const own = ask(url);
    described.labels.set(observer, textLabels(own?.labels));
    if (typeof own?.url !== 'string' || own.url === url) continue;
    // What one observer hides stays hidden from all, so the next gets what that one left.
    const further = described.url === undefined ? own.url : ask(described.url)?.url;
    described.url = typeof further === 'string' ? further : described.url;
  }
  return described;
}

/** Everyone's labels, with an observer's own above the others'. */
export function labelsFor(own: Observer, observers: Observer[], described?: Described): Labels {
  const labels = [...observers, own].map((observer) => textLabels(observer.options.labels));
  const others = observers.map((observer) => described?.labels.get(observer));
  const ownDescribed = described?.labels.get(own);
  const layers = own.options.describe ? [...others, ...labels, ownDescribed] : [...labels, ...others];
  return Object.assign({}, ...layers) as Labels;
}
