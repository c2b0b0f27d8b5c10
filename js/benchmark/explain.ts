// Why a request failed, in words of our own: a provider's may quote the prompt or the key.
import type { Exchange } from './exchange.js';
import { explainDropped, explainNoResponse, permissionHint } from './explain-network.js';
import type { Explanation } from './problems.js';
import { hasEndedWell } from './steps.js';
import type { Target } from './target.js';
import type { ProblemCode, Workload } from './types.js';

type Cause = [code: ProblemCode, words: string];

const UNKNOWN_FIELD = /unsupported|not supported|unrecogni[sz]ed|unknown|not (permitted|allowed)/i;
const TOKEN_LIMIT = /tokens per (min|hour|day)|\bTP[MD]\b|rate.limit/i;

/** The change to the request's body that gets past a field which the server does not take. */
function fieldRemedy(errorBody: string, outputTokens: number): string | undefined {
  if (!UNKNOWN_FIELD.test(errorBody)) return undefined;
  // An error names the refused field before the one that it suggests.
  const [refused] = /\b(max_tokens|max_completion_tokens|stream_options)\b/.exec(errorBody) ?? [];
  if (!refused) return undefined;
  const other = refused === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  const replacement = refused === 'stream_options' ? '' : `, "${other}": ${outputTokens}`;
  const who = refused === 'max_tokens' ? ", like OpenAI's reasoning models there and on Azure," : '';
  return `the server${who} refuses "${refused}". Give the endpoint the extra body fields { "${refused}": null${replacement} }.`;
}

function causeOfRefusal(status: number, errorBody: string, { outputTokens }: Workload): Cause {
  // Groq answers 413 where one request asks for more than a minute's allowance.
  if (status === 413 && TOKEN_LIMIT.test(errorBody)) {
    return [
      'rate-limit',
      "the prompt and the output limit together are over the account's limit of tokens a minute, so waiting will not help. Shorten them, or raise that limit.",
    ];
  }
  const remedy = fieldRemedy(errorBody, outputTokens);
  if (remedy) return ['bad-request', remedy];
  if (status === 413 || /context|too (long|large)/i.test(errorBody)) {
    return ['bad-request', 'the prompt and the output are too long for this model.'];
  }
  if (/max_?(completion_|output_?)?tokens/i.test(errorBody)) {
    return ['bad-request', `this model does not take an output limit of ${outputTokens} tokens.`];
  }
  return [
    'bad-request',
    "the server refused the request. Check the model's name, the kind of API and any extra fields.",
  ];
}

function causeOfStatus({ address }: Target, status: number, seen: Exchange, workload: Workload): Cause {
  const { errorBody, retryAfter } = seen;
  // Gemini and xAI answer a wrong key with 400.
  if (status === 401 || status === 403 || (status === 400 && /api[ _-]?\[?key/i.test(errorBody))) {
    return ['key', 'the key is missing, wrong, or not allowed to use this model.'];
  }
  if (status === 402) return ['key', "the key's account has no credit."];
  if (status === 429) {
    const wait = /^\d{1,6}$/.test(retryAfter ?? '') ? ` The server asks for a wait of ${retryAfter} s.` : '';
    return ['rate-limit', `a rate limit or a quota was reached. Lower the load or the prompt length.${wait}`];
  }
  if (status === 404 || status === 405) {
    return ['not-found', `${address} is not a path that takes this request, or the model is unknown.`];
  }
  if (status >= 500) return ['server-error', 'the server failed or is overloaded.'];
  return causeOfRefusal(status, errorBody, workload);
}

function whyNoOutput({ contentType, report }: Exchange): string {
  if (/html/i.test(contentType)) {
    return 'The server sent a web page, such as a sign-in page, and not an answer. Check the URL and any proxy before it.';
  }
  return report?.tokens.provider?.reasoning
    ? 'The model spent the whole output limit on reasoning that it does not stream. Raise the output length.'
    : 'No output could be read in the response. Check the URL and the kind of API. Plain text needs a request of your own, and a house format needs an extract function.';
}

/** `undefined` for a request that was answered. `hasResponded` says that another request got a response. */
export async function explain(
  target: Target,
  seen: Exchange,
  workload: Workload,
  hasResponded: boolean,
): Promise<Explanation | undefined> {
  const { report, status } = seen;
  if (seen.redirected) {
    const message =
      'The server redirects this URL. That is not followed, so that the key goes nowhere else. Give the final URL.';
    return { code: 'redirect', message };
  }
  if (status !== null && status >= 400) {
    const [code, words] = causeOfStatus(target, status, seen, workload);
    return { code, message: `HTTP ${status}: ${words}` };
  }
  if (report?.errorKind === 'timeout') {
    const limit = `the time-out of ${workload.timeoutMs / 1000} s`;
    const message =
      status === null
        ? `No response had come after ${limit}.${permissionHint(target)}`
        : `The answer had not ended after ${limit}.`;
    return { code: 'timeout', message };
  }
  if (status === null) return (hasResponded ? explainDropped : explainNoResponse)(target, seen.systemCode);
  if (!report || seen.hadNoOutput) return { code: 'no-output', message: whyNoOutput(seen) };
  if (hasEndedWell(report)) return undefined;
  const how =
    report.errorKind === 'in-stream' ? 'The server sent an error in the stream' : 'The stream stopped';
  return { code: 'broken-stream', message: `${how} before the answer's end.` };
}
