// One request, from sending it to its report.
import type { Report } from '../generated/report.js';
import { wrapFetch } from '../index.js';
import type { Target } from './target.js';

const ERROR_BODY_CHARS = 16_384;
/** The engine reports within 10 s of a stream's end. */
const REPORT_WAIT_MS = 15_000;

/** What was seen beside the report. `errorBody` is the provider's, and goes into no result. */
export interface Exchange {
  /** `null` if the response was not one that gives a report. */
  report: Report | null;
  status: number | null;
  redirected: boolean;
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
  /** The stream is over, and its place is free. Counting its tokens takes a moment more. */
  ended: Promise<void>;
  finished: Promise<Exchange>;
}

/** Reads to the end and keeps nothing, or else reads and keeps only the start of an error. */
async function drain(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    if (!response.ok) text += decoder.decode(read.value, { stream: true });
    if (text.length > ERROR_BODY_CHARS) await reader?.cancel();
  }
  return text.slice(0, ERROR_BODY_CHARS);
}

export function exchange(target: Target, init: RequestInit, options: ExchangeOptions): Running {
  const { labels, timeoutMs, assetsUrl } = options;
  const { fetch: send = fetch, extract } = target.endpoint;
  const seen: Exchange = {
    report: null,
    status: null,
    redirected: false,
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

  let deliver: (report: Report | null) => void;
  const reported = new Promise<Report | null>((resolve) => (deliver = resolve));
  const measured = wrapFetch(sendOnce, (report) => deliver(report), {
    match: () => true,
    root: null,
    tokenizer: 'exact',
    labels,
    extract,
    assetsUrl,
  });

  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new DOMException('Timed out', 'TimeoutError')), timeoutMs);

  async function run(): Promise<void> {
    try {
      const response = await measured(target.url.href, {
        ...init,
        keepalive: false,
        signal: controller.signal,
      });
      seen.status = response.status;
      seen.retryAfter = response.headers.get('retry-after');
      seen.errorBody = await drain(response);
    } catch (error) {
      // The report says how it failed.
      seen.systemCode = (error as { cause?: { code?: string } } | undefined)?.cause?.code;
    } finally {
      clearTimeout(timer);
    }
  }

  const ended = run();
  const finished = ended.then(async () => {
    const patience = setTimeout(() => deliver(null), REPORT_WAIT_MS);
    seen.report = await reported;
    clearTimeout(patience);
    return seen;
  });
  return { cancel: () => controller.abort(), ended, finished };
}
