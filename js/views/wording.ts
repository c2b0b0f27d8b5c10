// A report's codes in words.
import { withTotals } from '../common/older-reports.js';
import type {
  Delivery,
  ErrorKind,
  Limit,
  Phase,
  Report,
  SpeedUnavailable,
  VisibleUnavailable,
} from '../generated/report.js';
import { formatCount, formatPercent } from './format.js';

export interface Term {
  label: string;
  meaning: string;
}

export const PHASES: Record<Phase, Term> = {
  page: { label: 'Page', meaning: 'the page’s own work before it sent a request' },
  'earlier-requests': { label: 'Earlier requests', meaning: 'earlier requests of the same turn' },
  connect: { label: 'Connect', meaning: 'getting a connection' },
  server: { label: 'Server', meaning: 'the network, the gateway, the queue and prefill' },
  reasoning: { label: 'Reasoning', meaning: 'the model’s reasoning before its answer' },
  tool: { label: 'Tools', meaning: 'tools that the server ran' },
  'first-render': { label: 'First render', meaning: 'the page, which had the text but had not shown it' },
  streaming: { label: 'Streaming', meaning: 'the rest of the answer arriving' },
  'final-render': { label: 'Final render', meaning: 'the page showing the end of the answer' },
};

export const DELIVERIES: Record<Delivery, Term> = {
  smooth: { label: 'smooth', meaning: 'Nothing on the path bunched them.' },
  batched: { label: 'batched', meaning: 'The server sends many tokens in each event.' },
  buffered: { label: 'buffered', meaning: 'Something on the path held events and let them go together.' },
  'main-thread': { label: 'main thread', meaning: 'The page was too busy to read the text as it came.' },
  unknown: { label: 'unknown', meaning: 'Too little arrived to judge the delivery.' },
};

/** Why there is no rate. */
export const SPEED_UNAVAILABLE: Record<SpeedUnavailable, Term> = {
  'no-output': { label: 'no output', meaning: 'There is no rate, because no output was read.' },
  'one-chunk': { label: 'one chunk', meaning: 'There is no rate, because all the output came at once.' },
  'too-short': { label: 'too short', meaning: 'There is no rate, because the output was too short to time.' },
  buffered: {
    label: 'withheld',
    meaning: 'A rate would describe the bursts and not the model.',
  },
  'hidden-reasoning': {
    label: 'withheld',
    meaning: 'There is no rate, because the model may have been reasoning unseen while the answer stalled.',
  },
  'screen-only': {
    label: 'screen only',
    meaning: 'The model’s rate is not known, because only the screen could be measured.',
  },
  'count-mismatch': {
    label: 'withheld',
    meaning: 'There is no rate, because the token count disagrees with the one that the provider gave.',
  },
};

/** Why there is no time for the first visible text. */
export const VISIBLE_UNAVAILABLE: Record<VisibleUnavailable, Term> = {
  'no-answer': { label: 'no answer', meaning: 'This request brought no answer text to show.' },
  hidden: { label: 'tab hidden', meaning: 'The tab was hidden, so nothing was painted.' },
  offscreen: { label: 'off screen', meaning: 'The answer was in the page but not in view.' },
  'not-found': {
    label: 'not found',
    meaning:
      'The answer’s text was not found in the page. If it is in a closed shadow root, set the root option.',
  },
  'engine-late': {
    label: 'not timed',
    meaning: 'The answer began before streamgauge could look for it, so its first paint was missed.',
  },
  away: { label: 'user away', meaning: 'The user had turned to something else when the answer came.' },
  overflow: { label: 'not timed', meaning: 'The page changed in too many places at once to follow.' },
  'no-page': { label: 'no page', meaning: 'This stream was measured outside a page.' },
};

export const LIMITS: Record<Limit, string> = {
  'event-size': 'An event was too large to read, so output may be missing.',
  'json-depth': 'An event was nested too deeply to read, so output may be missing.',
  text: 'The output was too long to keep: tokens are estimated and the last paint is unknown.',
  'read-ahead': 'The page fell so far behind that later arrivals were timed at its pace.',
  streams: 'Too many streams were open at once, so this one was timed but not read.',
  trace: 'The chart is coarser than the stream was.',
};

const ERRORS: Record<ErrorKind, string> = {
  network: 'network error',
  http: 'HTTP error',
  'in-stream': 'error in the stream',
  timeout: 'timed out',
};

/** How a request went wrong, such as "HTTP 429", or `null` if it completed. */
export function describeOutcome({ outcome, errorKind, request }: Report): string | null {
  if (outcome === 'complete' || outcome === 'unknown') return null;
  if (outcome === 'aborted') return 'stopped';
  if (outcome === 'truncated') return 'cut short';
  if (errorKind === 'http' && request.status) return `HTTP ${request.status}`;
  return errorKind ? ERRORS[errorKind] : 'failed';
}

/** A time to first token means little without this: "prompt 1,200 tokens, 80% cached". */
export function describePrompt(report: Report): string {
  const { tokens } = withTotals(report);
  // The provider's count comes first: it has what a backend added, and the cached share is a share of it.
  const total = tokens.provider?.totalInput ?? 0;
  const cachedInput = tokens.provider?.cachedInput;
  // No prompt is empty: a server that does not count says 0.
  if (total > 0) {
    const cached = cachedInput == null ? '' : `, ${formatPercent(cachedInput / total)}\u00a0cached`;
    return `prompt ${formatCount(total, 'token')}${cached}`;
  }
  if (!tokens.prompt) return 'prompt length unknown';
  return `prompt ${tokens.source === 'estimate' ? '≈' : ''}${formatCount(tokens.prompt, 'token')}`;
}
