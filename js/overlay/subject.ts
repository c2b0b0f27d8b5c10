// What the widget and the captions are told of.
import type { LiveState, Report, Role } from '../generated/report.js';

/** An answer that is running, or has been reported. */
export type Subject = LiveState | Report;

export const isReport = (subject: Subject): subject is Report => 'schema' in subject;

export const roleOf = (subject: Subject): Role | null =>
  (isReport(subject) ? subject.turn?.role : subject.role) ?? null;

/** It is not known to be a step or an aside. */
export const mayBeReply = (subject: Subject): boolean => (roleOf(subject) ?? 'reply') === 'reply';
