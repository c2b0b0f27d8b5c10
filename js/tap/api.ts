// The functions of the main module, which the script tag offers too.
import type { Measurement, Options, Recording } from '../common/options.js';
import type { Outcome, Report } from '../generated/report.js';
import type * as Stats from '../stats.js';
import { watchActions } from './actions.js';
import { type Capture, type Fact, Kind, type Observer } from './capture.js';
import { importEngine, loadEngine, measure, stamp, warn } from './engine-link.js';
import { tapFetch } from './fetch.js';
import { replace, restoreAll } from './patch.js';
import { capture, pageObservers } from './requests.js';
import { tapSockets } from './sockets.js';
import { tapXhr } from './xhr.js';

export { startTurn } from './actions.js';

function prepare(onReport: (report: Report) => void, options: Options): Observer {
  if (typeof onReport !== 'function') throw new TypeError('streamgauge: onReport must be a function');
  const { sampleRate = 1 } = options;
  if (!(sampleRate >= 0 && sampleRate <= 1)) warn('sampleRate must be from 0 to 1');
  watchActions();
  if (sampleRate !== 0) loadEngine(options.assetsUrl);
  return { onReport, options };
}

/** Measures the page's model requests until the function that it returns is called. */
export function observe(onReport: (report: Report) => void, options: Options = {}): () => void {
  const observer = prepare(onReport, options);
  pageObservers.add(observer);
  replace(globalThis, 'fetch', tapFetch);
  tapXhr();
  tapSockets('EventSource');
  if (options.match && options.extract) tapSockets('WebSocket');
  return () => {
    observer.onReport = undefined;
    pageObservers.delete(observer);
    if (!pageObservers.size) restoreAll();
  };
}

/** A `fetch` that measures its model requests, for an SDK's `fetch` option. No global is replaced. */
export function wrapFetch(
  inner: typeof fetch,
  onReport: (report: Report) => void,
  options: Options = {},
): typeof fetch {
  return tapFetch(inner, prepare(onReport, options));
}

/** Starts the clock for an answer that comes by any other way, such as a model that runs in the page. */
export function start(options: Options = {}): Measurement {
  let captured: Capture;
  const report = new Promise<Report>((resolve, onLost) => {
    captured = capture('manual', '', '', {
      ...prepare(resolve, { ...options, sampleRate: 1 }),
      onLost,
    }) as Capture;
    measure(captured);
  });
  // A page that does not wait for the report must not hear that it was lost.
  report.catch(String);
  const note = (...fact: Fact): void => stamp(captured, fact);
  return {
    answer: (answer) => note(Kind.Extracted, { answer }),
    reasoning: (reasoning) => note(Kind.Extracted, { reasoning }),
    toolCall: (toolCall) => note(Kind.Extracted, { toolCall }),
    mark: (name) => note(Kind.Mark, name),
    end(outcome?: Outcome) {
      note(Kind.Declared, outcome);
      return report;
    },
  };
}

/** The report for a response that was recorded earlier. */
export const analyze = (recording: Recording, options?: Options): Promise<Report> =>
  importEngine().then((engine) => engine.analyze(recording, options));

/** The number of o200k_base tokens in a text. */
export const countTokens = (text: string): Promise<number> =>
  importEngine().then((engine) => engine.countTokens(text));

/** Percentiles, failures and throughput over many reports. */
export const summarize: typeof Stats.summarize = (...args) =>
  importEngine().then((engine) => engine.summarize(...args));

/** How the medians moved from one set of reports to another, and whether that is more than chance. */
export const compare: typeof Stats.compare = (...args) =>
  importEngine().then((engine) => engine.compare(...args));
