// One request, from sending it to its report.
import type { Options } from '../common/options.js';
import type { Report } from '../generated/report.js';
import { analyze, wrapFetch } from '../index.js';
import { keysOf, maskKeys } from './mask-keys.js';
import { readBody } from './read-body.js';
import { hasEndedWell } from './steps.js';
import type { Target } from './target.js';
import { untimedFetch } from './untimed-fetch.js';

/** The engine reports within 10 s of a stream's end. */
const REPORT_WAIT_MS = 15_000;

/** A request's report, and what was seen beside it. */
export interface Exchange {
  /** `null` if the response was not one that gives a report. */
  report: Report | null;
  /** The run was stopped before the request had ended. */
  cancelled: boolean;
  status: number | null;
  contentType: string;
  redirected: boolean;
  /** The response ended in good order, but held no model's output. */
  hadNoOutput: boolean;
  /** The provider's words, with keys masked. They go into no result. */
  errorBody: string;
  retryAfter: string | null;
  /** Node's code for a network failure, such as `ECONNREFUSED`. */
  systemCode: string | undefined;
}

export interface ExchangeOptions {
  labels: Record<string, string>;
  timeoutMs: number;
  assetsUrl: string | undefined;
}

export interface Running {
  cancel(): void;
  /** For how long nothing has come, and whether the headers had. It is 0 once the stream is over. */
  silence(): { ms: number; hasResponse: boolean };
  /** The stream is over, and its place is free: true if it was read to its end. Its report takes a moment more. */
  ended: Promise<boolean>;
  finished: Promise<Exchange>;
}

/** None of the four APIs answers in plain text, so there it is some other server's greeting. */
const hasOutput = ({ tokens, request }: Report, { api }: Target): boolean =>
  Boolean(tokens.output) && (request.format !== 'text' || api === 'custom');

/** The report of a failure that took as long, so that a quick sign-in page is not a quick answer. */
async function asFailure(report: Report, assetsUrl?: string): Promise<Report> {
  const headersAtMs = report.timing.headersMs ?? 0;
  const endAtMs = Math.max(headersAtMs, report.timing.endMs ?? 0);
  const { timing, tokens, speed, cadence, diagnosis, trace } = await analyze(
    { status: 200, contentType: 'text/event-stream', headersAtMs, endAtMs, chunks: [] },
    { assetsUrl, tokenizer: 'estimate' },
  );
  return {
    ...report,
    outcome: 'error',
    errorKind: 'in-stream',
    timing,
    tokens: { ...tokens, prompt: report.tokens.prompt, provider: report.tokens.provider },
    speed,
    cadence,
    diagnosis,
    trace: { ...trace, outcome: 'error' },
  };
}

/** Our wait for a close that never came is not the endpoint's time. Two formulas rest on that close. */
function endingAt(report: Report, lastBytesMs: number): Report {
  const { timing, trace, speed } = report;
  const endMs = Math.max(Math.round(lastBytesMs), timing.lastOutputMs ?? 0, timing.firstByteMs ?? 0);
  if (timing.endMs === null || timing.endMs <= endMs) return report;
  return {
    ...report,
    timing: { ...timing, endMs },
    trace: { ...trace, endMs },
    speed: { ...speed, formulas: { ...speed.formulas, aiSdk: null, guidellm: null } },
  };
}

export function exchange(target: Target, init: RequestInit, options: ExchangeOptions): Running {
  const { labels, timeoutMs, assetsUrl } = options;
  const { fetch: send = untimedFetch, extract, body: ownFields } = target.endpoint;
  const seen: Exchange = {
    report: null,
    cancelled: false,
    status: null,
    contentType: '',
    redirected: false,
    hadNoOutput: false,
    errorBody: '',
    retryAfter: null,
    systemCode: undefined,
  };

  // Following a redirect would hand a key in any header but Authorization to the other host.
  const sendOnce: typeof fetch = async (url, request) => {
    const response = await send(url, { ...request, redirect: 'manual' });
    seen.redirected = response.type === 'opaqueredirect' || (response.status >= 300 && response.status < 400);
    if (!seen.redirected) return response;
    await response.body?.cancel();
    throw new TypeError('redirected');
  };

  let hasExtractedEnd = false;
  const extractAndNoteEnd: Options['extract'] = (data, from) => {
    const extracted = extract?.(data, from);
    hasExtractedEnd ||= Boolean(extracted?.done || extracted?.error);
    return extracted;
  };

  let deliver: (report: Report | null) => void;
  const reported = new Promise<Report | null>((resolve) => (deliver = resolve));
  const measured = wrapFetch(sendOnce, (report) => deliver(report), {
    match: () => true,
    root: null,
    tokenizer: 'exact',
    labels,
    extract: extract && extractAndNoteEnd,
    assetsUrl,
  });

  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new DOMException('Timed out', 'TimeoutError')), timeoutMs);
  let lastBytesMs: number | undefined;
  let heardAt: number | undefined = performance.now();
  const onData = () => void (heardAt = performance.now());

  async function run(): Promise<boolean> {
    const { signal } = controller;
    const startedAt = performance.now();
    try {
      const response = await measured(target.url.href, { ...init, keepalive: false, signal });
      seen.status = response.status;
      seen.contentType = response.headers.get('content-type') ?? '';
      seen.retryAfter = response.headers.get('retry-after');
      const hasHouseFormatEnded = extract && (() => hasExtractedEnd);
      const { errorText, leftOpenAt } = await readBody(response, { assetsUrl, hasHouseFormatEnded, onData });
      if (errorText) seen.errorBody = maskKeys(errorText, keysOf(target.url, init, ownFields));
      if (leftOpenAt !== undefined) lastBytesMs = leftOpenAt - startedAt;
      return response.ok;
    } catch (error) {
      // The report says how it failed.
      seen.cancelled = signal.aborted && (signal.reason as Error).name !== 'TimeoutError';
      seen.systemCode = (error as { cause?: { code?: string } } | undefined)?.cause?.code;
      return false;
    } finally {
      clearTimeout(timer);
      heardAt = undefined;
    }
  }

  async function finish(): Promise<Exchange> {
    if (seen.cancelled) return seen;
    const giveUp = setTimeout(() => deliver(null), REPORT_WAIT_MS);
    let report = await reported;
    clearTimeout(giveUp);
    // A comparison takes the answers of one visit as alike, but these requests are unrelated.
    report &&= {
      ...report,
      request: { ...report.request, url: target.address },
      page: { ...report.page, visit: '' },
    };
    if (report && lastBytesMs !== undefined) report = endingAt(report, lastBytesMs);
    if (report && hasEndedWell(report) && !hasOutput(report, target)) {
      return { ...seen, hadNoOutput: true, report: await asFailure(report, assetsUrl) };
    }
    // We did not cancel it, so the server gave up.
    return { ...seen, report: report?.outcome === 'aborted' ? { ...report, outcome: 'truncated' } : report };
  }

  const ended = run();
  const silence = () => ({
    ms: heardAt === undefined ? 0 : performance.now() - heardAt,
    hasResponse: seen.status !== null,
  });
  return { cancel: () => controller.abort(), silence, ended, finished: ended.then(finish) };
}
