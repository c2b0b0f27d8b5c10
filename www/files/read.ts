// The one way in for saved files. It tells their kind by their content, never by their name.
import { type Recording, type Report, type Trace, analyze } from 'streamgauge';
import { type BenchmarkResult, readResult } from 'streamgauge/benchmark';
import { readReports } from 'streamgauge/export';
import { readTrace } from 'streamgauge/simulate';
import { fileText } from '../../js/common/file-text.js';
import { isObject, parseJson, withoutComments } from '../../js/common/json-records.js';
import type { SavedReport } from '../../js/common/saved.js';
import { InputError, clauseOf } from '../input/error.js';
import { check, refuseNewer } from './check.js';
import { recordingSchema, reportSchema } from './schemas.js';

const MAX_FILE_MB = 200;
const KINDS = 'This page opens reports, beacons, traces, recordings and benchmark results.';

export type SavedFile =
  | { kind: 'report'; report: Report }
  | { kind: 'trace'; trace: Trace }
  | { kind: 'reports'; reports: SavedReport[] }
  | { kind: 'benchmark'; result: BenchmarkResult };

function checkTrace(value: unknown, place: string): Trace {
  try {
    return readTrace(value);
  } catch (error) {
    throw new InputError(`In ${place}, ${clauseOf(error)}.`);
  }
}

function checkReport(value: { trace?: unknown }, place: string): SavedReport {
  const report = check(reportSchema, value, place);
  return value.trace == null
    ? report
    : { ...report, trace: checkTrace(value.trace, `the trace of ${place}`) };
}

const checkReports = (values: SavedReport[]): SavedReport[] =>
  values.map((value, index) => checkReport(value, `report ${index + 1}`));

/** A recording has the answer's bytes. Only its report is kept. */
async function analyzeRecording(recording: Recording): Promise<SavedFile> {
  const late = recording.chunks.findIndex(([atMs], index) => atMs < (recording.chunks[index - 1]?.[0] ?? 0));
  if (late >= 0)
    throw new InputError(`In the recording, chunks[${late}] is earlier than the chunk before it.`);
  return { kind: 'report', report: await analyze(recording) };
}

async function readDocument(document: Record<string, unknown>, text: string): Promise<SavedFile> {
  const has = (...keys: string[]): boolean => keys.some((key) => key in document);
  refuseNewer(document, 'this file');
  if (has('steps', 'workload')) {
    const result = await readResult(text);
    return { kind: 'benchmark', result: { ...result, reports: checkReports(result.reports) as Report[] } };
  }
  if (has('timing', 'speed', 'diagnosis')) {
    const { trace, ...report } = checkReport(document, 'the report');
    return trace ? { kind: 'report', report: { ...report, trace } } : { kind: 'reports', reports: [report] };
  }
  if (has('contentType', 'endAtMs'))
    return analyzeRecording(check(recordingSchema, document, 'the recording'));
  if (has('chunks')) return { kind: 'trace', trace: checkTrace(document, 'the trace') };
  if (has('reports')) return readList(text);
  throw new InputError(`It is JSON of another kind: it has no timing, chunks or reports field. ${KINDS}`);
}

function readList(text: string): SavedFile {
  const reports = checkReports(readReports(text));
  if (reports.length === 0) throw new InputError('Its list of reports is empty.');
  return { kind: 'reports', reports };
}

export async function readFile(file: Blob): Promise<SavedFile> {
  if (file.size > MAX_FILE_MB * 1e6)
    throw new InputError(`It is over ${MAX_FILE_MB} MB. Split it, or query it in a database.`);
  const text = withoutComments(fileText(await file.arrayBuffer()));
  const document = /^\s*\{/.test(text) ? parseJson(text) : undefined;
  return isObject(document) ? readDocument(document, text) : readList(text);
}
