// Measures endpoints under load, in a browser or in Node.
export { toMarkdown } from './benchmark/markdown.js';
export { promptLengths } from './benchmark/prompts.js';
export { type ReadPromptsOptions, readPrompts } from './benchmark/read-prompts.js';
export { readResult } from './benchmark/read-result.js';
export { benchmark } from './benchmark/run.js';
export type * from './benchmark/types.js';
