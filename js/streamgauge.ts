// The classic script: it taps at once, and loads the rest from beside itself.
import type { Options } from './common/options.js';
import type * as Engine from './engine.js';
import type { Report } from './generated/report.js';
import { analyze, compare, countTokens, observe, start, startTurn, summarize, wrapFetch } from './tap/api.js';
import { findEngineWith, warn } from './tap/engine-link.js';

const page = globalThis as { streamgauge?: { observe?: unknown } };
const { src, dataset } = document.currentScript as HTMLScriptElement;
const { match, ignore, root, tokenizer, sampleRate, assetsUrl, beacon, widget } = dataset;

const beside = <Module>(name: string): Promise<Module> =>
  import(new URL(`${name}.js`, src || location.href).href);

/** An attribute may list several parts of URLs, with spaces between. */
const anyOf = (parts?: string): Options['match'] =>
  parts && ((url) => parts.match(/\S+/g)?.some((part) => url.includes(part)) === true);

// An element with this id is a global too.
if (!page.streamgauge?.observe) {
  findEngineWith(() => beside<typeof Engine>('engine'));
  page.streamgauge = { observe, wrapFetch, start, startTurn, analyze, countTokens, summarize, compare } as {
    observe: unknown;
  };

  // Loaded at once, since a page that closes has no time for it.
  const sender =
    beacon &&
    beside<{ toBeacon(url: string): (report: Report) => void }>('export')
      .then(({ toBeacon }) => toBeacon(beacon))
      .catch(warn);
  observe(
    (detail) => {
      if (sender) void sender.then((send) => send?.(detail));
      dispatchEvent(new CustomEvent('streamgauge:report', { detail }));
    },
    {
      match: anyOf(match),
      ignore: anyOf(ignore),
      root,
      tokenizer: tokenizer as Options['tokenizer'],
      sampleRate: sampleRate ? +sampleRate.replace(',', '.') : undefined,
      assetsUrl,
    },
  );
  if (widget !== undefined) {
    const show = (): unknown => document.body.append(document.createElement('streamgauge-widget'));
    beside('widget').then(() => (document.body ? show() : addEventListener('DOMContentLoaded', show)), warn);
  }
}
