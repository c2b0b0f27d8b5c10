import type { Report, Trace } from '../generated/report.js';

/** A report as it is exported and stored: with or without its trace. */
export type SavedReport = Omit<Report, 'trace'> & { trace?: Trace };
