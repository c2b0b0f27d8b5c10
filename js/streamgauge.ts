// The script tag: it taps at once, and loads the rest from beside itself.
import type { Options } from './common/options.js';
import type { WidgetOptions } from './common/widget-options.js';
import type * as Attributes from './attributes.js';
import type { Report } from './generated/report.js';
import {
  analyze,
  compare,
  countTokens,
  elementOf,
  observe,
  start,
  startTurn,
  summarize,
  wrapFetch,
} from './tap/api.js';
import { warnOnce } from './common/warn-once.js';
import { late } from './tap/late.js';
import { tap } from './tap/log.js';
import { isVisitDrawn } from './tap/observers.js';

/** About what a report with its trace takes. */
const REPORT_BYTES = 40_000;

const page = globalThis as { streamgauge?: { observe?: unknown } };
// A module script has no `currentScript`.
const script = document.currentScript ?? document.querySelector('[src*="streamgauge.js"]');
const { src = '', dataset = {} } = (script ?? {}) as Partial<HTMLScriptElement>;
const stopping = new AbortController();

const library = {
  analyze,
  compare,
  countTokens,
  elementOf,
  observe,
  start,
  startTurn,
  stop: (): void => stopping.abort(),
  summarize,
  wrapFetch,
};

/** A browser remembers an import that failed, so another try needs another URL. */
const beside = <Module>(name: string, failures?: number): Promise<Module> =>
  import(new URL(`${name}.js${failures ? `?try=${failures}` : ''}`, src || location.href).href);

/** An attribute lists its values with spaces between. */
const anyOf = (attribute?: string): Options['match'] =>
  attribute && ((url) => attribute.match(/\S+/g)?.some((part) => url.includes(part)) === true);

/** The other attributes are options that take text as it is. */
function optionsOf({ match, ignore, sampleRate, ...others }: DOMStringMap): WidgetOptions {
  return {
    ...others,
    // The attribute shows the widget, where the option would say that the observer is one.
    widget: undefined,
    match: anyOf(match),
    ignore: anyOf(ignore),
    sampleRate: sampleRate ? Number(sampleRate.replace(',', '.')) : undefined,
  };
}

/** What the attributes ask for is loaded at once, since a page that closes has no time for it. */
function loadExtras({
  beacon,
  widget,
  captions,
  debug,
}: DOMStringMap): ((report: Report) => void) | undefined {
  if ((beacon ?? widget ?? captions ?? debug) === undefined) return;
  const load = async (failures: number): Promise<(report: Report) => void> => {
    const { startExtras } = await beside<typeof Attributes>('attributes', failures);
    return startExtras(dataset, library, stopping.signal);
  };
  const extras = late(
    load,
    () => REPORT_BYTES,
    (error) => warnOnce('attributes.js did not load.', error),
  );
  extras.start();
  return extras.take;
}

// An element with this id is a global too.
if (!page.streamgauge?.observe) {
  page.streamgauge = library;
  tap.importers = {
    engine: (failures) => beside('engine', failures),
    recorder: (failures) => beside('recorder', failures),
  };
  const options = optionsOf(dataset);
  const giveToExtras = isVisitDrawn(options) ? loadExtras(dataset) : undefined;
  stopping.signal.onabort = observe((report) => {
    giveToExtras?.(report);
    dispatchEvent(new CustomEvent('streamgauge:report', { detail: report }));
  }, options);
}
