// The pieces that the widget is built from, for a page that shows reports in a view of its own.
import chartStyles from './views/chart.css';
import waterfallStyles from './views/waterfall.css';

export * from './views/chart.js';
export * from './views/comparison.js';
export * from './views/dom.js';
export * from './views/findings.js';
export * from './views/format.js';
export * from './views/rate.js';
export * from './views/waterfall.js';
export * from './views/wording.js';

/** The CSS that these pieces need. Add it to the document or the shadow root that holds them. */
export const viewStyles: string = chartStyles + waterfallStyles;
