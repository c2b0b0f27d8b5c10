// Ways out for reports. Nothing is sent anywhere until one of these is set up.
export { type Beacon, type BeaconOptions, toBeacon } from './export/beacon.js';
export { type CsvOptions, toCsv } from './export/csv.js';
export { type Meter, type OpenTelemetryOptions, toOpenTelemetry } from './export/opentelemetry.js';
export { readReports } from './export/read-reports.js';
export type { SavedReport } from './common/saved.js';
