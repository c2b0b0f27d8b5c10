// Every path that a budget may name, so that a slip is refused before anything is measured.
import { numberPaths } from '../common/saved.js';
import { FINDING_CODES, PHASES } from '../views.js';
import { FIGURES } from './figures.js';

/** At the end of a path, it stands for any name of the app's own. */
const ANY = '*';

const PATHS = [
  ...numberPaths(),
  ...FIGURES.map(({ path }) => path),
  ...Object.keys(PHASES).map((name) => `diagnosis.phases.${name}`),
  ...FINDING_CODES.map((code) => `findings.${code}`),
  ...['complete', 'unknown', 'aborted', 'truncated', 'error'].map((outcome) => `outcomes.${outcome}`),
  `backendSteps.${ANY}`,
];

/** The error lists what could stand where the path goes wrong. */
export function checkPath(path: string): void {
  const matches = (known: string): boolean =>
    known.endsWith(ANY)
      ? path.startsWith(known.slice(0, -ANY.length)) && !path.endsWith('.')
      : known === path;
  if (PATHS.some(matches)) return;
  const parts = path.split('.');
  const starts = parts.map((_, index) => `${parts.slice(0, index + 1).join('.')}.`);
  const start = starts.filter((each) => PATHS.some((known) => known.startsWith(each))).pop() ?? '';
  const next = PATHS.filter((known) => known.startsWith(start)).map((known) =>
    known.slice(start.length).replace(/\..*/, ''),
  );
  const place = start ? `After "${start}" comes` : 'A path starts with';
  throw new TypeError(
    `A report has no number at ${path}. ${place} one of: ${[...new Set(next)].join(', ')}.`,
  );
}
