// The attributes that the OpenTelemetry GenAI conventions put on every client metric and span.
import type { SavedReport } from '../common/saved.js';
import type { Format } from '../generated/report.js';

export type Attributes = Record<string, string | number>;

const PROVIDER_BY_HOST: [RegExp, string][] = [
  [/(^|\.)api\.openai\.com$/, 'openai'],
  [/^api\.anthropic\.com$/, 'anthropic'],
  [/^generativelanguage\.googleapis\.com$/, 'gcp.gemini'],
  [/(^|-)aiplatform\.googleapis\.com$/, 'gcp.vertex_ai'],
  [/\.openai\.azure\.com$/, 'azure.ai.openai'],
  [/\.(services|inference|models)\.ai\.azure\.com$/, 'azure.ai.inference'],
  [/^bedrock-runtime\b.*\.amazonaws\.com$/, 'aws.bedrock'],
  [/^api\.cohere\.(com|ai)$/, 'cohere'],
  [/^api\.deepseek\.com$/, 'deepseek'],
  [/^api\.groq\.com$/, 'groq'],
  [/^api\.mistral\.ai$/, 'mistral'],
  [/^api\.moonshot\.(ai|cn)$/, 'moonshot_ai'],
  [/^api\.perplexity\.ai$/, 'perplexity'],
  [/^api\.x\.ai$/, 'x_ai'],
];

/** Behind the page's own server the format is the best knowledge there is, which is all that is asked for. */
const PROVIDER_BY_FORMAT: Partial<Record<Format, string>> = {
  'openai-chat': 'openai',
  'openai-completions': 'openai',
  'openai-responses': 'openai',
  'openai-assistants': 'openai',
  'openai-realtime': 'openai',
  anthropic: 'anthropic',
  gemini: 'gcp.gen_ai',
  'gemini-interactions': 'gcp.gen_ai',
  'gemini-live': 'gcp.gen_ai',
  bedrock: 'aws.bedrock',
  cohere: 'cohere',
  ollama: 'ollama',
  'llama-cpp': 'llama.cpp',
};

const OPERATION_BY_FORMAT: Partial<Record<Format, string>> = {
  'openai-completions': 'text_completion',
  'llama-cpp': 'text_completion',
  gemini: 'generate_content',
};

function serverOf(url: string | null): { address: string; port: number } | undefined {
  try {
    const { hostname, port, protocol } = new URL(url ?? '');
    if (!hostname) return undefined;
    return {
      address: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || (/s:$/.test(protocol) ? 443 : 80)),
    };
  } catch {
    // `describe` may have named a route and no host.
    return undefined;
  }
}

export function commonAttributes({ request, outcome, timing }: SavedReport, provider?: string): Attributes {
  const requested = request.requestedModel ?? request.model;
  // Where nothing came back, the report's model is the request's.
  const responding =
    outcome === 'complete' || outcome === 'unknown' || timing.firstOutputMs != null ? request.model : null;
  const server = serverOf(request.url);
  const byHost = server && PROVIDER_BY_HOST.find(([host]) => host.test(server.address))?.[1];
  return {
    'gen_ai.operation.name': OPERATION_BY_FORMAT[request.format] ?? 'chat',
    'gen_ai.provider.name': provider ?? byHost ?? PROVIDER_BY_FORMAT[request.format] ?? 'unknown',
    ...(requested && { 'gen_ai.request.model': requested }),
    ...(responding && { 'gen_ai.response.model': responding }),
    ...(server && { 'server.address': server.address, 'server.port': server.port }),
  };
}

export function errorAttributes({ outcome, errorKind, request }: SavedReport): Attributes {
  if (outcome === 'truncated') return { 'error.type': 'truncated' };
  if (outcome !== 'error') return {};
  return {
    'error.type': errorKind === 'http' && request.status ? `${request.status}` : (errorKind ?? '_OTHER'),
  };
}

export const hasFailed = ({ outcome }: SavedReport): boolean =>
  outcome === 'error' || outcome === 'truncated';

/** A reply that was not streamed is one event. A stream that a proxy held is one chunk too, but of many events. */
export function wasStreamed({ cadence, trace }: SavedReport): boolean {
  return cadence.chunks > 1 || (trace?.chunks.some(([, , , events]) => events > 1) ?? false);
}
