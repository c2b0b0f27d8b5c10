// What the user has chosen, which is all that a link to the view holds.
import { InputError, quoted } from '../input/error.js';
import { refuseLeftovers, takeSettings } from '../links/settings.js';
import { groupingLabel } from './figures.js';

export const CHOICES = {
  every: { label: 'A point for each', options: { day: 'Day', dayHour: 'Hour' } },
  read: { label: 'Read', options: { day: 'The last 2 days', week: 'The last 7 days', all: 'All days' } },
};

/** The group that a report must be in, under each of these groupings. */
export type Filters = Record<string, string>;

export interface Pair {
  where: Filters;
  by: string;
  first: string;
  second: string;
}

/** The view chooses what is left out. */
export interface Question extends Partial<Pair> {
  where: Filters;
  within?: string;
  every: keyof typeof CHOICES.every.options;
  /** Of a collector's files. */
  read: keyof typeof CHOICES.read.options;
}

const DEFAULTS = { every: 'day', read: 'week' } as const;
const FILTER = 'where.';
const NAMES = ['by', 'first', 'second', 'within'] as const;

export const newQuestion = (): Question => ({ ...DEFAULTS, where: {} });

export function writeQuestion(question: Question): URLSearchParams {
  const params = new URLSearchParams(Object.entries(question.where).map(([by, name]) => [FILTER + by, name]));
  for (const key of NAMES) if (question[key] !== undefined) params.set(key, question[key]);
  for (const key of ['every', 'read'] as const)
    if (question[key] !== DEFAULTS[key]) params.set(key, question[key]);
  return params;
}

export function readQuestion(params: URLSearchParams): Question {
  const question: Question = { ...takeSettings(params, CHOICES, DEFAULTS), where: {} };
  const checked = (by: string): string => {
    if (!groupingLabel(by)) throw new InputError(`Reports cannot be grouped by ${quoted(by)}.`);
    return by;
  };
  for (const [key, value] of [...params]) {
    if (key.startsWith(FILTER)) question.where[checked(key.slice(FILTER.length))] = value;
    else if (key === 'by' || key === 'within') question[key] = checked(value);
    else if (key === 'first' || key === 'second') question[key] = value;
    else continue;
    params.delete(key);
  }
  refuseLeftovers(params);
  return question;
}
