// Requests that the browser held back: it opens six HTTP/1.1 connections to a host, and no more HTTP/2 streams than
// the server allows. All reports here are those of one endpoint at one load.
import type { Report } from '../generated/report.js';
import { inBrowser } from './explain-network.js';
import type { CountedExplanation } from './problems.js';
import type { Target } from './target.js';

const HTTP1_CONNECTIONS = 6;
/** A stream's end may be noted a moment after the browser has given its place to the next request. */
const HANDOVER_MS = 50;
/** A shorter wait before sending is the browser's ordinary work. */
const SHORTEST_WAIT_MS = 50;

type Moment = (report: Report) => number | null;

const START: Moment = () => 0;
const HEADERS: Moment = ({ timing }) => timing.headersMs;
const SENT: Moment = (report) => report.network.requestSentMs ?? HEADERS(report);

/** By the browser's own record where there is one, since a busy page hears of an end long after it. */
const END = ({ timing, network }: Report): number | null =>
  timing.endMs && Math.min(timing.endMs, network.responseEndMs ?? Infinity);

/** For each report that reached the moment, how many were then between that moment and their end. */
function openAt(moment: Moment, reports: Report[]): Map<Report, number> {
  const edges = reports.flatMap((report) => {
    const [from, to] = [moment(report) ?? Infinity, END(report) ?? 0];
    if (from >= to) return [];
    const handoverMs = Math.min(HANDOVER_MS, (to - from) / 4);
    return [
      { report, at: report.startedAt + from, step: 1 },
      { report, at: report.startedAt + to - handoverMs, step: -1 },
    ];
  });
  const counts = new Map<Report, number>();
  let open = 0;
  for (const { report, step } of edges.sort((a, b) => a.at - b.at || a.step - b.step)) {
    open += step;
    if (step > 0) counts.set(report, open);
  }
  return counts;
}

const mostOpenAt = (moment: Moment, reports: Report[]): number =>
  [...openAt(moment, reports).values()].reduce((most, open) => Math.max(most, open), 0);

const startedBeyond = (limit: number, reports: Report[]): Report[] =>
  [...openAt(START, reports)].filter(([, open]) => open > limit).map(([report]) => report);

const usesHttp1 = (reports: Report[]): boolean =>
  reports.some(({ network }) => network.protocol?.startsWith('http/1'));

/** How long each request that found no place waited for one, where the browser says when it sent them. */
function measuredWaits(reports: Report[]): Map<Report, number> {
  // A slow machine may never fill the six connections, which is then no sign of a lower limit.
  const limit = usesHttp1(reports) ? HTTP1_CONNECTIONS : mostOpenAt(SENT, reports);
  // A wait ends only when another request does.
  const firstEndAt = reports.reduce(
    (first, report) => Math.min(first, report.startedAt + (END(report) ?? Infinity)),
    Infinity,
  );
  if (limit === 0 || mostOpenAt(START, reports) <= limit) return new Map();
  return new Map(
    reports.flatMap((report): [Report, number][] => {
      const { requestSentMs, dnsMs, connectMs } = report.network;
      const waitMs = (requestSentMs ?? 0) - (dnsMs ?? 0) - (connectMs ?? 0);
      const followsAnEnd = report.startedAt + waitMs + HANDOVER_MS > firstEndAt;
      const isWait = waitMs > SHORTEST_WAIT_MS && waitMs <= (HEADERS(report) ?? 0);
      return isWait && followsAnEnd ? [[report, waitMs]] : [];
    }),
  );
}

/** The reports, with the moments that a summary reads counted from when each request left the browser's queue. */
export function withoutBrowserWaits(reports: Report[]): Report[] {
  const waits = measuredWaits(reports);
  return reports.map((report) => {
    const waitMs = waits.get(report);
    if (!waitMs) return report;
    const timing = { ...report.timing };
    for (const moment of ['firstOutputMs', 'firstAnswerMs', 'lastOutputMs', 'endMs'] as const) {
      timing[moment] &&= Math.max(0, timing[moment] - waitMs);
    }
    return { ...report, startedAt: report.startedAt + waitMs, timing };
  });
}

function measuredQueue(reports: Report[]): CountedExplanation | undefined {
  const count = measuredWaits(reports).size;
  if (count === 0) return undefined;
  const [cause, remedy] = usesHttp1(reports)
    ? ['it opens six connections to a host over HTTP/1.1', 'Serve HTTP/2']
    : ['the server allows only so many HTTP/2 streams on a connection', "Raise the server's limit"];
  const message = `The browser held requests back, because ${cause}. That wait is left out of the figures, and the server saw at most ${mostOpenAt(SENT, reports)} at once. ${remedy}, or run the benchmark in Node.`;
  return { code: 'connection-limit', message, count };
}

/** Another origin hides when a request was sent, so a queue shows only in how many answers streamed at once. */
function inferredQueue({ url }: Target, reports: Report[]): CountedExplanation | undefined {
  const mostStreaming = mostOpenAt(HEADERS, reports);
  if (mostStreaming === 0) return undefined;
  const remedy = 'Have the server send Timing-Allow-Origin, or run the benchmark in Node.';
  // Browsers speak HTTP/2 only over TLS.
  if (url.protocol === 'http:') {
    const message = `The browser held requests back, because it opens six connections to a host over HTTP/1.1. The server saw at most six at once, and the wait is in the time to first token. ${remedy}`;
    return { code: 'connection-limit', message, count: startedBeyond(HTTP1_CONNECTIONS, reports).length };
  }
  // A server that sends its headers late also has few answers streaming, but makes all requests wait alike.
  const usualMs = reports.reduce((least, report) => Math.min(least, HEADERS(report) ?? Infinity), Infinity);
  const late = startedBeyond(mostStreaming, reports).filter(
    (report) => (HEADERS(report) ?? 0) > 1.5 * usualMs + SHORTEST_WAIT_MS,
  );
  const limit =
    mostStreaming === HTTP1_CONNECTIONS ? 'six HTTP/1.1 connections' : "the server's HTTP/2 streams";
  const message = `Requests waited in a queue, which is in the time to first token: at most ${mostStreaming} answers streamed at once. The queue may be the browser's, for ${limit}, or else the server's own. ${remedy}`;
  return { code: 'connection-limit', message, count: late.length };
}

export function browserQueue(target: Target, reports: Report[]): CountedExplanation | undefined {
  if (!inBrowser()) return undefined;
  if (reports.some(({ network }) => network.requestSentMs !== null)) return measuredQueue(reports);
  return target.endpoint.fetch ? undefined : inferredQueue(target, reports);
}
