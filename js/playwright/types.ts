import type { Options } from '../common/options.js';
import type { Report } from '../generated/report.js';

/** A `Page` of any version of Playwright. Only a few members are named, so that two versions' types need not agree. */
export interface PlaywrightPage {
  addInitScript(script: string): Promise<unknown>;
  mainFrame(): unknown;
}

export interface MeasureOptions extends Pick<
  Options,
  'labels' | 'reasoningTags' | 'stallMs' | 'stallFactor' | 'readerTokensPerSecond'
> {
  /** Also measure these URLs, whatever their content type. A string matches any URL that contains it. */
  match?: string | RegExp | (string | RegExp)[];
  /** Never measure these URLs. */
  ignore?: string | RegExp | (string | RegExp)[];
  /** A CSS selector for where answers appear: the document by default. */
  root?: string;
  /** How long `nextReply` waits while the page's text does not change: 20,000 by default. */
  timeoutMs?: number;
  /** Draws each answer in a profile that Chrome is recording, as `toDevTools()` does. */
  devTools?: boolean;
}

export interface Gauge {
  /** Every report so far, with tool rounds and titles. The list grows as the page runs. */
  readonly reports: Report[];
  /** The next Send's reply, also one that failed. It rejects, saying what happened, if none comes. */
  nextReply(): Promise<Report>;
}
