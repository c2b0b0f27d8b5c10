// What apps ask before they chat: which models there are, and whether the server is up.

const NAME = 'simulated';
const CREATED = new Date(0).toISOString();

/** OpenAI, Anthropic and Gemini can share a path, so this has the fields of all three. */
const MODEL = {
  id: NAME,
  object: 'model',
  created: 0,
  owned_by: 'streamgauge',
  type: 'model',
  display_name: NAME,
  created_at: CREATED,
  name: `models/${NAME}`,
  displayName: NAME,
  supportedGenerationMethods: ['generateContent', 'countTokens', 'embedContent'],
};

const DETAILS = {
  format: 'gguf',
  family: NAME,
  families: [NAME],
  parameter_size: '',
  quantization_level: '',
};
const OLLAMA_MODEL = {
  name: NAME,
  model: NAME,
  modified_at: CREATED,
  size: 0,
  digest: NAME,
  details: DETAILS,
};

const PAGES: [path: RegExp, body: object][] = [
  [
    /\/models\/?$/,
    { object: 'list', data: [MODEL], has_more: false, first_id: NAME, last_id: NAME, models: [MODEL] },
  ],
  [/\/models\/[^:]+$/, MODEL],
  [/\/api\/(tags|ps)$/, { models: [OLLAMA_MODEL] }],
  [/\/api\/show$/, { details: DETAILS, model_info: {}, capabilities: ['completion', 'tools', 'embedding'] }],
  [/\/api\/version$/, { version: '0.0.0' }],
  [/^\/(health)?$/, { status: 'ok' }],
];

export const catalogueAt = (path: string): object | undefined =>
  PAGES.find(([pattern]) => pattern.test(path))?.[1];
