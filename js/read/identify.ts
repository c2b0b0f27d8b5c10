// Tells what a saved file is by its content, never by its name.
import * as z from 'zod/mini';
import { check } from '../common/check.js';
import type { SavedCall } from '../common/debugging.js';
import { fileError } from '../common/file-text.js';
import { checkSchema, isObject, parseJson, withoutComments } from '../common/json-records.js';
import type { Recording } from '../common/options.js';
import { type SavedReport, readReport } from '../common/saved.js';
import { isJsonLines, open, textOf } from './bytes.js';
import { recordsIn } from './reports.js';

/** What a file holds. `json` is for `readTrace` or `readResult`, and a file of `reports` is for `loadReports`. */
export type IdentifiedFile =
  | { kind: 'reports' }
  | { kind: 'report'; report: SavedReport }
  | { kind: 'recording'; recording: Recording }
  | { kind: 'observations'; calls: SavedCall[] }
  | { kind: 'trace' | 'benchmark'; json: string };

const size = z.number().check(z.gte(0));
const recordingSchema: z.ZodMiniType<Recording> = z.object({
  status: size,
  contentType: z.string(),
  headersAtMs: size,
  endAtMs: size,
  chunks: z.array(z.tuple([size, z.base64()])),
});

function readRecording(value: unknown): Recording {
  const recording = check(recordingSchema, value, 'the recording');
  const late = recording.chunks.findIndex(([atMs], index) => atMs < (recording.chunks[index - 1]?.[0] ?? 0));
  if (late >= 0) throw fileError(`in the recording, chunks[${late}] is earlier than the chunk before it.`);
  return recording;
}

function identifyDocument(document: Record<string, unknown>, json: string): IdentifiedFile {
  const has = (...keys: string[]): boolean => keys.some((key) => key in document);
  if (has('schema')) checkSchema(document.schema, 'the file');
  if (has('steps', 'workload')) return { kind: 'benchmark', json };
  if (has('timing', 'speed', 'diagnosis'))
    return { kind: 'report', report: readReport(document, 'the report') };
  if (has('contentType', 'endAtMs')) return { kind: 'recording', recording: readRecording(document) };
  if (Array.isArray(document.calls)) return { kind: 'observations', calls: document.calls as SavedCall[] };
  if (has('chunks')) return { kind: 'trace', json };
  if (has('reports')) return { kind: 'reports' };
  throw fileError('it is JSON of another kind: not a report, a trace, a recording or a benchmark result.');
}

/** Says which of streamgauge's files this is, gzipped or not. It rejects with the reason if it is none of them. */
export async function identifyFile(file: Blob): Promise<IdentifiedFile> {
  const { start, pieces } = await open(file);
  // A list may be very long, so it is not read here.
  if (isJsonLines(start) || /^\s*\[\s*\{/.test(start)) return { kind: 'reports' };
  const text = withoutComments(await textOf(pieces));
  const document = parseJson(text);
  if (isObject(document)) return identifyDocument(document, text);
  const errors: unknown[] = [];
  if (recordsIn(text, (error) => errors.push(error)).length > 0) return { kind: 'reports' };
  throw errors[0] ?? fileError('its list of reports is empty.');
}
