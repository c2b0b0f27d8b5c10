// What a report says of the page load that it is from.
import type { PageState } from '../generated/session.js';
import type { NetworkHints } from './counting.js';

type Visit = Pick<PageState, 'visit' | 'device' | 'browser'>;

const NO_VISIT: Visit = { visit: '', device: null, browser: null };

let visit: Visit | undefined;

export function isPhone(): boolean {
  const { userAgent = '', userAgentData } = (globalThis.navigator ?? {}) as NetworkHints;
  return userAgentData?.mobile ?? /Mobi/.test(userAgent);
}

/** Chrome and Firefox on iOS are WebKit, and call themselves CriOS and FxiOS. */
function browserOf(userAgent: string): Visit['browser'] {
  if (/Firefox\//.test(userAgent)) return 'firefox';
  if (/Chrom(e|ium)\//.test(userAgent)) return 'chromium';
  return /AppleWebKit\//.test(userAgent) ? 'webkit' : null;
}

function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function visitOf(isPage: boolean): Visit {
  if (!isPage) return NO_VISIT;
  visit ??= {
    visit: randomId(),
    device: isPhone() ? 'phone' : 'desktop',
    browser: browserOf(navigator.userAgent),
  };
  return visit;
}
