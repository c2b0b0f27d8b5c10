// The page's own percentiles. The module that computes them is downloaded when they are first looked at.
import type { Summary } from '../generated/stats.js';
import type { Entry } from './request-log.js';

export interface History {
  entries: readonly Entry[];
  summary: Summary | 'loading' | 'failed';
}

export class Statistics {
  #history: History | undefined;
  readonly #changed: () => void;
  readonly #assetsUrl: () => string | undefined;

  constructor(changed: () => void, assetsUrl: () => string | undefined) {
    this.#changed = changed;
    this.#assetsUrl = assetsUrl;
  }

  /** The same object until the entries change or their summary arrives. */
  of(entries: readonly Entry[]): History {
    if (this.#history?.entries !== entries) {
      this.#history = { entries, summary: 'loading' };
      if (entries.length > 0) void this.#summarize(entries);
    }
    return this.#history;
  }

  async #summarize(entries: readonly Entry[]): Promise<void> {
    const reports = entries.map(({ report }) => report);
    const summary = await import('../stats.js')
      .then(({ summarize }) => summarize(reports, { assetsUrl: this.#assetsUrl() }))
      .catch(() => 'failed' as const);
    if (this.#history?.entries !== entries) return;
    this.#history = { entries, summary };
    this.#changed();
  }
}
