// What `streamgauge/playwright` and `streamgauge audit` both judge replies by. It runs in Node.
export * from './gate/budget.js';
export * from './gate/figures.js';
export * from './gate/holding.js';
export * from './gate/replies.js';
export * from './gate/statistics.js';
