// The functions of the main module, which the script tag offers too.
import { type Channel, type Functions, type Observer, hasScreen } from '../common/link.js';
import type { Measurement, Options, Recording } from '../common/options.js';
import { quietly } from '../common/zone.js';
import type { Report } from '../generated/report.js';
import type * as Stats from '../stats.js';
import { openChannel, tell } from './channels.js';
import { watchActions } from './actions.js';
import { tapFetch } from './fetch.js';
import { recorder, tap } from './log.js';
import { isVisitDrawn, pageObservers } from './observers.js';
import { replace, restoreAll } from './patch.js';
import { tapSockets } from './sockets.js';
import { tapXhr } from './xhr.js';

export { startTurn } from './actions.js';

/** How long a busy page may put off loading the recorder. */
const IDLE_TIMEOUT_MS = 1000;

/** Gives nothing for a visit that `sampleRate` leaves out. */
function prepare(onReport: (report: Report) => void, options: Options): Observer | undefined {
  if (typeof onReport !== 'function') throw TypeError('streamgauge: onReport must be a function');
  if (!isVisitDrawn(options)) return;
  tap.assetsUrl ??= options.assetsUrl;
  quietly(watchActions);
  return { onReport, options };
}

function loadRecorderWhenIdle(observer: Observer): void {
  const load = (): void => {
    if (observer.onReport) recorder.take([0, 'observed']);
  };
  if (typeof requestIdleCallback === 'function') requestIdleCallback(load, { timeout: IDLE_TIMEOUT_MS });
  else setTimeout(load);
}

/** Measures the page's model requests until the function that it returns is called. */
export function observe(onReport: (report: Report) => void, options: Options = {}): () => void {
  const observer = prepare(onReport, options);
  if (!observer) return () => {};
  pageObservers.add(observer);
  replace(globalThis, 'fetch', tapFetch);
  tapXhr();
  tapSockets('EventSource');
  tapSockets('WebSocket');
  if (hasScreen()) quietly(() => loadRecorderWhenIdle(observer));
  return () => {
    observer.onReport = undefined;
    if (!pageObservers.delete(observer) || pageObservers.size > 0) return;
    restoreAll();
    if (tap.recording || recorder.waiting.length > 0) recorder.take([0, 'stopped']);
  };
}

/** A `fetch` that measures its model requests, for an SDK's `fetch` option. No global is replaced. */
export function wrapFetch(
  inner: typeof fetch,
  onReport: (report: Report) => void,
  options: Options = {},
): typeof fetch {
  const observer = prepare(onReport, options);
  return observer ? tapFetch(inner, observer) : inner;
}

/** Starts the clock for an answer that comes by any other way, such as a model that runs in the page. */
export function start(options: Options = {}): Measurement {
  let channel: Channel;
  const report = new Promise<Report>((resolve, onLost) => {
    const observer = prepare(resolve, { ...options, sampleRate: 1 }) as Observer;
    channel = openChannel('manual', '', '', { ...observer, onLost });
    tell(channel, 'opened');
  });
  // A page that does not wait for the report must not hear that it was lost.
  report.catch(String);
  return {
    answer: (answer) => tell(channel, { told: { answer } }),
    reasoning: (reasoning) => tell(channel, { told: { reasoning } }),
    toolCall: (toolCall) => tell(channel, { told: { toolCall } }),
    mark: (name) => tell(channel, { mark: `${name}` }),
    end(declared = 'complete') {
      tell(channel, { ended: { declared } });
      return report;
    },
  };
}

/** The element that holds an answer, for a report or a live state. It is undefined once that has left the page. */
export const elementOf = ({ id }: Pick<Report, 'id'>): Element | undefined => tap.recording?.elementOf(id);

/** A function that the engine has, which is loaded for it. */
const fromEngine = <Name extends keyof Functions>(name: Name): Functions[Name] =>
  (async (...args: unknown[]) => {
    const { functions } = await tap.importers.engine();
    return (functions(tap.assetsUrl)[name] as (...args: unknown[]) => unknown)(...args);
  }) as Functions[Name];

/** The report for a response that was recorded earlier. */
export const analyze: (recording: Recording, options?: Options) => Promise<Report> = fromEngine('analyze');

/** The number of o200k_base tokens in a text. */
export const countTokens: (text: string) => Promise<number> = fromEngine('countTokens');

/** Percentiles, failures and throughput over many reports. */
export const summarize: typeof Stats.summarize = fromEngine('summarize');

/** How the medians moved from one set of reports to another, and whether that is more than chance. */
export const compare: typeof Stats.compare = fromEngine('compare');
