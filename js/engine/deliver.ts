// Hands reports, live states and notices to the observers.
import type { Observer } from '../common/link.js';
import { attachTraceParent } from '../common/trace-parent.js';
import type { LiveState, Report } from '../generated/report.js';
import type { Notice } from '../generated/session.js';
import { type Described, labelsFor } from './describing.js';
import { callUser, warnOnce } from './warnings.js';

const NO_REPORT = 'The last message gave no report.';
const USE_START = 'measure it with streamgauge.start()';

const NOTICES: Record<Notice, string> = {
  unknownFormat:
    'a stream has a format that is not known, and its text was not seen growing on the page, so only its bytes were ' +
    'timed. To read it, pass observe(onReport, { extract: (data) => ({ answer: data.text }) }), with your own field for "text".',
  noStart: 'an answer came on a socket with nothing to time it from. Return { start: true } from extract.',
  nothingHappened: `${NO_REPORT} In 10 s no message came and no text was drawn. If the chat is in an iframe, put the tag in there. If it draws on a canvas, ${USE_START}.`,
  nothingShown: `${NO_REPORT} Messages came in no known format, but no text was drawn. If the answer is in a closed shadow root, name that as root. If it is in an iframe or on a canvas, read it with match and extract.`,
  nothingGrew: `${NO_REPORT} The page drew text, but none of it grew word by word, and no known format came. If the answer is not streamed, name its URL in data-match, or ${USE_START}.`,
  ignored: `${NO_REPORT} Something came from a URL that ignore names, so the screen was not measured either. Narrow ignore if that was not the answer.`,
};

/** Each function is called once, however many observers share it. */
function distinct<Callback>(
  observers: Observer[],
  pick: (observer: Observer) => Callback | undefined,
): Map<Callback, Observer> {
  const running = observers.filter((observer) => observer.onReport && pick(observer));
  return new Map(
    running
      .reverse()
      .map((observer) => [pick(observer) as Callback, observer] as const)
      .reverse(),
  );
}

export function deliverReport(report: Report, observers: Observer[], described?: Described): void {
  for (const [onReport, observer] of distinct(observers, ({ onReport }) => onReport)) {
    const labels = labelsFor(observer, observers, described);
    const page = { ...report.page, sampleRate: Math.min(observer.options.sampleRate ?? 1, 1) };
    // An earlier callback may have stopped this one.
    if (observer.onReport)
      callUser('onReport', () =>
        onReport(attachTraceParent({ ...report, labels, page }, described?.traceParent)),
      );
  }
}

export function deliverLive(live: LiveState, observers: Observer[]): void {
  for (const onUpdate of distinct(observers, ({ options }) => options.onUpdate).keys())
    callUser('onUpdate', () => onUpdate(live));
}

export function deliverNotice(notice: Notice, observers: Observer[]): void {
  if (notice === 'unknownFormat' || notice === 'noStart') return warnOnce(NOTICES[notice]);
  for (const tell of distinct(observers, ({ options }) => options.onUnanswered).keys()) tell(NOTICES[notice]);
  if (observers.some(({ options }) => options.debug !== undefined))
    console.warn(`streamgauge: ${NOTICES[notice]}`);
}
