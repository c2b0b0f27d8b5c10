export type * from './common/options.js';
export type * from './generated/report.js';
