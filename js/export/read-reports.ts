import { type FileContent, fileError, fileText } from '../common/file-text.js';
import { checkSchema, isObject, jsonRecords } from '../common/json-records.js';
import type { SavedReport } from '../common/saved.js';

const PARTS = ['request', 'timing', 'tokens', 'speed', 'cadence', 'diagnosis', 'page'];

/** The reports in a saved file: one report, a JSON array, JSON Lines such as beacons, or a benchmark's result. */
export function readReports(file: FileContent): SavedReport[] {
  const text = fileText(file);
  if (!text.trim()) throw fileError('the file is empty.');
  if (/^"?id"?[,;\t]"?startedAt/.test(text)) {
    throw fileError('CSV holds only part of each report and cannot be read back. Use JSON or JSON Lines.');
  }
  return jsonRecords(text, 'reports').map(({ value, place }) => {
    if (!isObject(value) || value.schema == null)
      throw fileError(`${place} is not a report: it has no "schema".`);
    checkSchema(value.schema, place);
    const missing = PARTS.find((part) => !isObject(value[part]));
    if (missing) throw fileError(`${place} is not a report: it has no "${missing}".`);
    return value as SavedReport;
  });
}
