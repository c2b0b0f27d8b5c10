// Whether the exact tokenizer is worth its download, and asking it.
import type { WidgetOptions } from '../common/widget-options.js';
import type * as Tokenizer from '../tokenizer.js';
import { warnOnce } from './warnings.js';

export interface NetworkHints {
  connection?: { saveData?: boolean; effectiveType?: string };
  userAgent?: string;
}

/** The texts of the answer, the reasoning and the tool calls come first. */
const OUTPUT_TEXTS = 3;

let tokenizer: typeof Tokenizer | undefined;
let isDownloaded = false;

function costsTheUser(hasWidget?: boolean): boolean {
  const { connection, userAgent = '' } = (globalThis.navigator ?? {}) as NetworkHints;
  return (
    Boolean(connection?.saveData) ||
    /[23]g/.test(connection?.effectiveType ?? '') ||
    (userAgent.includes('Mobi') && !hasWidget)
  );
}

function isWorthCounting(texts: string[], { tokenizer = 'auto', widget }: WidgetOptions): boolean {
  if (!['auto', 'exact', 'estimate'].includes(tokenizer))
    warnOnce("tokenizer must be 'auto', 'exact' or 'estimate'. Tokens are estimated.");
  // A failed request is no reason to fetch a megabyte.
  const hasOutput = texts.slice(0, OUTPUT_TEXTS).some((text) => text.length > 0);
  if (tokenizer === 'auto') return texts.length > 0 && (isDownloaded || (hasOutput && !costsTheUser(widget)));
  return texts.length > 0 && tokenizer === 'exact';
}

/** The token ends of each text; none where the counts stay estimates. It never rejects. */
export async function countExactly(
  texts: string[],
  options: WidgetOptions,
  isWanted = (): boolean => true,
): Promise<Uint32Array[]> {
  try {
    if (!isWanted() || !isWorthCounting(texts, options)) return [];
    tokenizer = await import('../tokenizer.js');
    if (!isWanted()) return [];
    const ends = await tokenizer.tokenEnds(texts, options.assetsUrl);
    isDownloaded = true;
    return ends;
  } catch (error) {
    warnOnce('the tokenizer is not available, so tokens are estimated.', error);
    return [];
  }
}

export const releaseTokenizer = (): void => tokenizer?.release();
