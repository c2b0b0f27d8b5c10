// The part of csv-parse that is used. Its own declarations would bring Node's globals into browser code.
export interface CsvError extends Error {
  code: string;
}

export function parse(
  input: string,
  options: {
    delimiter: string;
    record_delimiter: string;
    trim: boolean;
    relax_quotes: boolean;
    relax_column_count: boolean;
    raw: true;
    on_record(row: { record: string[]; raw: string }, context: { lines: number }): null;
  },
): unknown;
