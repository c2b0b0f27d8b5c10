import type { Report } from '../generated/report.js';
import type { Fact, Observation, Step } from '../generated/session.js';

/** What the script tag offers with `data-debug`. */
export interface Debugging {
  /** Sentences on why the report's Send, request and element were chosen. */
  explain(report: Pick<Report, 'id'>): string[] | undefined;
  /** Downloads the last turn's observations with their letters and digits replaced, for `streamgauge analyze`. */
  saveObservations(): void;
}

/** One thing that the host told its session. */
export type Call =
  { observations: Observation[] } | { at: number; step: Step } | { answer: number; tokenEnds: Uint32Array[] };

/** A call as a file holds it. Bytes are strings with one character for each, and counts are numbered as asked for. */
export type SavedCall =
  | ['observe', at: number, fact: Fact]
  | ['step', at: number]
  | ['count', index: number, tokenEnds: number[][]];
