// Each finding in words: what it is, what was seen, and what to do. `docs/diagnosis.md` has the long form.
import type { Finding, FindingCode } from '../generated/report.js';
import { formatCount, formatMs, formatNumber } from './format.js';

export interface FindingText {
  title: string;
  evidence: string;
  /** Empty for a symptom of another finding, which has the remedy for both. */
  remedy: string;
}

interface Evidence {
  number(key: string): number | undefined;
  ms(key: string): string;
  text(key: string): string | undefined;
}

function bursts({ number, ms }: Evidence): string {
  const events = formatCount(number('eventsPerBurst'), 'event');
  return number('bursts') === 1
    ? `All ${events} came at once, after ${ms('longestSilenceMs')} of silence.`
    : `${formatCount(number('bursts'), 'burst')} of about ${events}, after silences of up to ${ms('longestSilenceMs')}.`;
}

/** A line and a column come from the place where the page reads the stream, and a position from the browser. */
function longestScript({ text, number }: Evidence): string {
  const [script, line, position] = [text('script'), number('line'), number('position')];
  const file = script && line ? `${script}:${line}:${number('column') ?? 1}` : script;
  const place = [text('function'), file].filter(Boolean).join(' in ');
  // A symptom leaves that to its cause.
  if (!place || text('cause')) return '';
  if (line) return ` The work follows each read of the stream, which begins at ${place}`;
  return ` The longest script: ${place}${script && position !== undefined ? `, at character ${position}` : ''}`;
}

function busyThread(evidence: Evidence): FindingText {
  const { number, ms, text } = evidence;
  const first = `The first updates, with little of the answer to draw, each blocked it for ${ms('firstUpdatesMs')}`;
  const [growth, remedy] =
    text('growsWith') === 'conversation'
      ? [
          ` ${first}. That is at least twice an earlier answer’s, so the cost grows with the conversation.`,
          'Stop redrawing old messages: memoize each one, and update only the message that is streaming.',
        ]
      : number('firstUpdatesMs')
        ? [
            ` ${first}, so the answer’s length is not the cause.`,
            'Look for work that is repeated for every chunk, such as redrawing the old messages of the conversation.',
          ]
        : ['', 'Render once a frame, parse only the new text, and move highlighting to a worker.'];
  return {
    title: 'The main thread was busy',
    evidence: `Blocked for ${ms('blockedMs')} in all, up to ${ms('longestBlockMs')} at a time.${growth}${longestScript(evidence)}`,
    remedy,
  };
}

const FREEZE_REMEDIES: Record<string, string> = {
  busy: 'Parse only the last Markdown block again, and highlight code in a worker or once its block has closed.',
  idle: 'Look for a debounce, a deferred render that new text keeps restarting, or a block held until it closes.',
};

function freeze(evidence: Evidence): FindingText {
  const { number, ms, text } = evidence;
  const thread = text('thread');
  const lead =
    number('count') === 1 ? 'Text' : `${formatCount(number('count'), 'freeze')}. In the longest, text`;
  return {
    title: 'The answer froze on screen',
    evidence:
      `${lead} that had arrived waited ${ms('longestMs')} to be shown, from ${ms('atMs')} after the request.` +
      (thread ? ` The main thread was ${thread}.` : '') +
      longestScript(evidence),
    remedy:
      FREEZE_REMEDIES[thread ?? ''] ??
      'Record a performance profile of that moment. A long task means slow rendering; none means a debounce.',
  };
}

const FINDINGS: Record<FindingCode, (evidence: Evidence) => FindingText> = {
  'proxy-buffering': (evidence) => ({
    title: 'A proxy buffers the stream',
    evidence: bursts(evidence),
    remedy: 'Send X-Accel-Buffering: no with the stream, or turn off response buffering for this route.',
  }),
  'proxy-compression': (evidence) => ({
    title: 'Compression holds the stream back',
    evidence: bursts(evidence),
    remedy: 'Leave this content type uncompressed, or flush the compressor after each event.',
  }),
  'busy-main-thread': busyThread,
  'slow-render': (evidence) => ({
    title: 'The first text was slow to appear',
    evidence: `It was painted ${evidence.ms('renderMs')} after it arrived.${longestScript(evidence)}`,
    remedy: 'Show the first chunk at once, and load the renderer before the answer comes.',
  }),
  'text-held-back': ({ ms }) => ({
    title: 'The page holds text back',
    evidence: `The end of the answer was painted ${ms('heldMs')} after it arrived.`,
    remedy: 'Let a typewriter effect speed up with its backlog, and finish when the stream does.',
  }),
  'long-reasoning': ({ number, ms }) => {
    const tokens = number('reasoningTokens');
    return {
      title: 'The model reasoned at length',
      evidence: `${ms('reasoningMs')}${tokens ? ` and ${formatCount(tokens, 'token')}` : ''} before the answer began.`,
      remedy: 'Lower the reasoning effort or budget, or show the reasoning as it streams.',
    };
  },
  'cold-connection': ({ number, ms }) => {
    const parts = Object.entries({ DNS: 'dnsMs', TLS: 'tlsMs' })
      .filter(([, key]) => number(key))
      .map(([name, key]) => `${name} ${ms(key)}`);
    return {
      title: 'The connection was cold',
      evidence: `Connecting took ${ms('connectMs')}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}.`,
      remedy: 'Preconnect when the user starts typing, or serve the stream from the page’s own origin.',
    };
  },
  'slow-backend-step': ({ text, ms }) => ({
    title: 'A step of the backend is slow',
    evidence: `${text('name') ? `The step “${text('name')}”` : 'One step'} took ${ms('durationMs')} before the answer began.`,
    remedy: 'Cache its result, run it beside the other steps, or start it while the user types.',
  }),
  'long-prompt': ({ number, ms }) => ({
    title: 'The prompt is long',
    evidence: `The server took ${ms('serverMs')} to start on ${formatCount(number('promptTokens'), 'token')}.`,
    remedy: 'Trim or summarize the history, retrieve fewer passages, and cache the prefix.',
  }),
  'uncached-prompt': ({ number, ms }) => ({
    title: 'The prompt missed the cache',
    evidence:
      `${formatNumber(number('cachedTokens'))} of ${formatCount(number('promptTokens'), 'token')} were cached, ` +
      `and the server took ${ms('serverMs')} to start.`,
    remedy: 'Keep the start of the prompt the same from turn to turn, and put what changes last.',
  }),
  'page-work': (evidence) => ({
    title: 'The page was slow to ask',
    evidence: `The request left ${evidence.ms('pageMs')} after the user acted.${longestScript(evidence)}`,
    remedy: 'Send first. Fetch tokens and context while the user types, and save or log afterwards.',
  }),
  stall: ({ number, ms }) => ({
    title: 'The stream stalled',
    evidence:
      number('count') === 1
        ? `Nothing came for ${ms('longestMs')}, from ${ms('atMs')} after the request.`
        : `${formatCount(number('count'), 'stall')}; the longest was ${ms('longestMs')}, from ${ms('atMs')} after the request.`,
    remedy: 'Look in the server’s log at that moment for preemption, a guardrail or an unannounced tool.',
  }),
  'screen-freeze': freeze,
  flicker: ({ number }) => ({
    title: 'The answer flickered',
    evidence: `Text that had been shown vanished and came back ${formatCount(number('count'), 'time')}.`,
    remedy: 'Keep the old content until the new is ready, and give the message a key that does not change.',
  }),
  'layout-shift': ({ number }) => ({
    title: 'The page jumped about',
    evidence: `Layout shifts scored ${formatNumber(number('score'), 2)} while the answer appeared. Core Web Vitals call up to 0.1 good.`,
    remedy: 'Reserve space for images and tool cards, and keep what is below the answer out of its flow.',
  }),
  'slow-input': (evidence) => ({
    title: 'The page was slow to respond',
    evidence: `A key press or a click waited ${evidence.ms('delayMs')} for the next frame. Core Web Vitals call up to 200 ms good.${longestScript(evidence)}`,
    remedy:
      'Render the answer in short tasks, and keep the text box and old messages from rendering again with it.',
  }),
  'count-mismatch': ({ number }) => ({
    title: 'The token counts disagree',
    evidence: `${formatCount(number('tokens'), 'token')} were read, but the provider reports ${formatCount(number('providerTokens'), 'token')}.`,
    remedy:
      'Check that the stream holds the whole answer once, and that an extract reads only the model’s text.',
  }),
};

export function describeFinding({ code, evidence }: Finding): FindingText {
  // A saved report may come from a later version, with codes that this one lacks.
  if (!Object.hasOwn(FINDINGS, code)) {
    const pairs = Object.entries(evidence).map(([key, value]) => `${key} ${value}`);
    return { title: code, evidence: pairs.join(', '), remedy: '' };
  }
  const number = (key: string) => (typeof evidence[key] === 'number' ? evidence[key] : undefined);
  const text = (key: string) => (typeof evidence[key] === 'string' ? evidence[key] : undefined);
  const described = FINDINGS[code]({ number, text, ms: (key) => formatMs(number(key)) });
  const cause = text('cause') as FindingCode | undefined;
  if (!cause) return described;
  return {
    ...described,
    evidence: `${described.evidence} It follows from “${findingTitle(cause)}”.`,
    remedy: '',
  };
}

/** What a kind of finding is called, whatever its evidence. */
export const findingTitle = (code: FindingCode): string => describeFinding({ code, evidence: {} }).title;

export const FINDING_CODES = Object.keys(FINDINGS) as FindingCode[];
