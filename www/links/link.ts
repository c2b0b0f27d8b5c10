// A link is `#view?name=value&…&v=1`. A fragment reaches no server, and the version comes last so that
// a link that was cut short is noticed: "rate=300" must not open as "rate=30".
import { InputError, quoted } from '../input/error.js';

const LINK_VERSION = 1;
export const MAX_LINK_LENGTH = 100_000;

export function writeLink(view: string, params: URLSearchParams): string {
  const query = params.toString();
  return query ? `#${view}?${query}&v=${LINK_VERSION}` : `#${view}`;
}

export function viewOfLink(hash: string): string {
  return /^#?\/?(\w*)/.exec(hash)?.[1]?.toLowerCase() ?? '';
}

/** The link's settings, or null where it only names a view. */
export function paramsOfLink(hash: string): URLSearchParams | null {
  if (hash.length > MAX_LINK_LENGTH) {
    throw new InputError(`It is longer than ${MAX_LINK_LENGTH.toLocaleString('en')} characters.`);
  }
  const start = hash.indexOf('?');
  if (start < 0 || start === hash.length - 1) return null;
  // Mail and chat programs escape the ampersands, wrap lines, and take in the sentence's punctuation.
  const query = hash.slice(start + 1).replaceAll('&amp;', '&');
  const params = new URLSearchParams(query.replace(/%0[AD]|\s/gi, ''));
  const version = params.get('v');
  const [, number] = /^(\d+)[.,;:!?)\]>'"]*$/.exec(version ?? '') ?? [];
  if (!version) throw new InputError(`It is cut short: it should end in “v=${LINK_VERSION}”.`);
  if (Number(number) > LINK_VERSION) {
    throw new InputError(`Its version (v) is ${number}, and this page reads up to ${LINK_VERSION}.`);
  }
  if (Number(number) !== LINK_VERSION) throw new InputError(`Its version (v) cannot be ${quoted(version)}.`);
  params.delete('v');
  return params;
}
