// The one way in for saved files. The library tells their kind, and this gets each ready for its view.
import { type Report, type SavedReport, type Trace, analyze } from 'streamgauge';
import type { BenchmarkResult } from 'streamgauge/benchmark';
import { identifyFile } from 'streamgauge/export';
import { readTrace } from 'streamgauge/simulate';
import { InputError, clauseOf } from '../input/error.js';

export type SavedFile =
  | { kind: 'report'; report: Report }
  | { kind: 'trace'; trace: Trace }
  /** These may be very large, so the Field view reads them itself, off the page's thread. */
  | { kind: 'reports'; files: File[] }
  | { kind: 'benchmark'; result: BenchmarkResult };

function checkTrace(value: unknown, place: string): Trace {
  try {
    return readTrace(value);
  } catch (error) {
    throw new InputError(`In ${place}, ${clauseOf(error)}.`);
  }
}

export function withCheckedTrace(report: SavedReport, place: string): Report {
  return { ...report, trace: checkTrace(report.trace, `the trace of ${place}`) };
}

/** With `amongOthers`, a report counts as one of many and is not replayed. */
export async function readFile(file: Blob, amongOthers = false): Promise<SavedFile> {
  const found = await identifyFile(file);
  switch (found.kind) {
    case 'trace':
      return { kind: 'trace', trace: checkTrace(found.json, 'the trace') };
    case 'recording':
      // A recording has the answer's bytes. Only its report is kept.
      return { kind: 'report', report: await analyze(found.recording) };
    case 'observations':
      throw new InputError('This file holds observations. Replay them with the command streamgauge analyze.');
    case 'benchmark': {
      const { readResult } = await import('streamgauge/benchmark');
      const result = await readResult(found.json);
      const reports = result.reports.map((report, index) =>
        report.trace ? withCheckedTrace(report, `report ${index + 1}`) : report,
      );
      return { kind: 'benchmark', result: { ...result, reports } };
    }
    default:
      if (found.kind === 'report' && found.report.trace && !amongOthers) {
        return { kind: 'report', report: withCheckedTrace(found.report, 'the report') };
      }
      return { kind: 'reports', files: [file instanceof File ? file : new File([file], 'reports')] };
  }
}
