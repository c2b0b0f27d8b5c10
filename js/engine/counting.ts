// Whether the exact tokenizer is worth its download, and asking it.
import type { Stream } from '../../build/wasm/engine.js';
import type { WidgetOptions } from '../tap/capture.js';
import { warnOnce } from './warnings.js';

export interface NetworkHints {
  connection?: { saveData?: boolean; effectiveType?: string };
  userAgent?: string;
  userAgentData?: { mobile?: boolean };
}

/** The texts of the answer, the reasoning and the tool calls come first. */
const OUTPUT_TEXTS = 3;

let isDownloaded = false;

function costsTheUser(hasWidget?: boolean): boolean {
  const { connection, userAgent = '', userAgentData } = (globalThis.navigator ?? {}) as NetworkHints;
  const isPhone = userAgentData?.mobile ?? /Mobi/.test(userAgent);
  return (
    Boolean(connection?.saveData) || /[23]g/.test(connection?.effectiveType ?? '') || (isPhone && !hasWidget)
  );
}

function wantsExact({ tokenizer = 'auto', widget }: WidgetOptions): boolean {
  if (tokenizer === 'auto') return isDownloaded || !costsTheUser(widget);
  if (tokenizer !== 'exact' && tokenizer !== 'estimate') {
    warnOnce("tokenizer must be 'auto', 'exact' or 'estimate'. Tokens are estimated.");
  }
  return tokenizer === 'exact';
}

/** The token ends for `stream.counted`; none where the counts stay estimates. It never rejects. */
export function countExactly(stream: Stream, settings: WidgetOptions): Promise<Uint32Array[]> {
  const texts = wantsExact(settings) ? stream.textsToCount() : [];
  const hasOutput = texts.slice(0, OUTPUT_TEXTS).some((text) => text.length > 0);
  // A failed request is no reason to fetch a megabyte.
  const isWorthIt = hasOutput || (texts.length > 0 && (isDownloaded || settings.tokenizer === 'exact'));
  if (!isWorthIt) return Promise.resolve([]);
  return import('../tokenizer.js')
    .then(({ tokenEnds }) => tokenEnds(texts, settings.assetsUrl))
    .then(
      (ends) => {
        isDownloaded = true;
        return ends;
      },
      (error: unknown) => {
        warnOnce('the tokenizer is not available, so tokens are estimated.', error);
        return [];
      },
    );
}
