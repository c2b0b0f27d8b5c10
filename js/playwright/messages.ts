// What the injected script and Node say to each other.
import type { Report } from '../generated/report.js';
import type { Observation, Step } from '../generated/session.js';
import type { MeasureOptions } from './types.js';

export type Pattern = string | [source: string, flags: string];

/** Node defines this constant around the injected script. */
export interface Injection extends Omit<MeasureOptions, 'match' | 'ignore'> {
  /** The name of the global function that reaches Node. */
  binding: string;
  match: Pattern[];
  ignore: Pattern[];
}

export interface StepRequest {
  session: string;
  observations: Observation[];
  now: number;
}

/** `loaded` is said by each new document, and `acted` at each click or Enter in one. */
export type News = 'loaded' | 'acted' | { note: string } | { report: Report };

export type Binding = (json: string) => Promise<Step | undefined>;

/** JSON has no bytes, and Playwright's own encoding differs between its versions. */
export const encode = (message: unknown): string =>
  JSON.stringify(message, (_, value: unknown) =>
    value instanceof Uint8Array
      ? { latin1: Array.from(value, (byte) => String.fromCharCode(byte)).join('') }
      : value,
  );

export const decode = (json: string): StepRequest | News =>
  JSON.parse(json, (_, value: { latin1?: string } | null) =>
    value?.latin1 === undefined
      ? value
      : Uint8Array.from(value.latin1, (character) => character.charCodeAt(0)),
  ) as StepRequest | News;
