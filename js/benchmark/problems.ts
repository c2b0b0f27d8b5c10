import type { Problem } from './types.js';

export type Explanation = Pick<Problem, 'code' | 'message'>;
/** An explanation, with the number of requests that it touched. */
export type CountedExplanation = Explanation & { count: number };

/** A run's problems, each said once for each endpoint. */
export class Problems {
  private readonly byKind = new Map<string, Problem>();

  add(endpoint: string, { code, message }: Explanation, count = 1): void {
    // Messages that differ only in a later figure, such as the wait asked for, are one problem.
    const kind = `${code} ${message.slice(0, 40)} ${endpoint}`;
    this.byKind.set(kind, { code, endpoint, message, count: count + (this.byKind.get(kind)?.count ?? 0) });
  }

  /** Gives an endpoint's problems of one code a better explanation. */
  correct(endpoint: string, code: Problem['code'], better: Explanation): void {
    for (const [kind, problem] of this.byKind) {
      if (problem.endpoint !== endpoint || problem.code !== code) continue;
      this.byKind.delete(kind);
      this.add(endpoint, better, problem.count);
    }
  }

  list(): Problem[] {
    return [...this.byKind.values()];
  }
}
