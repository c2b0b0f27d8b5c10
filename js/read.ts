// Reading saved files. It is a file of its own so that a page which only exports does not bundle it.
export type { StreamedFile } from './read/bytes.js';
export { type IdentifiedFile, identifyFile } from './read/identify.js';
export { type LoadOptions, type LoadedReports, loadReports } from './read/load.js';
export { readReports } from './read/reports.js';
