// Hands out each Send's reply, and waits for it as long as the page's text changes.
import type { Page } from 'playwright-core';
import { isReply } from '../gate.js';
import type { Report } from '../generated/report.js';
import type { News } from './messages.js';
import { textLength } from './page-text.js';
import { Silence } from './silence.js';

const LOOK_EVERY_MS = 5000;
/** A page with a clock in it is never still, so the wait also ends after this many timeouts. */
const LONGEST_WAIT = 10;

export class Waiter {
  readonly reports: Report[] = [];
  readonly #page: Page;
  readonly #timeoutMs: number;
  readonly #silence: Silence;
  readonly #answeredTurns = new Set<string>();

  constructor(page: Page, timeoutMs: number) {
    this.#page = page;
    this.#timeoutMs = timeoutMs;
    this.#silence = new Silence(page);
  }

  hear(news: News): void {
    if (typeof news === 'object' && 'report' in news) this.reports.push(news.report);
    this.#silence.hear(news);
  }

  async nextReply(): Promise<Report> {
    const startedAt = performance.now();
    let [lookedAt, changedAt, respondedAt, length] = [startedAt, startedAt, startedAt, 0];
    for (;;) {
      const reply = this.#takeReply();
      if (reply) return reply;
      const now = performance.now();
      const isOver = now - changedAt > this.#timeoutMs || now - startedAt > LONGEST_WAIT * this.#timeoutMs;
      if (isOver || this.#silence.isFinal) {
        const isHung = now - respondedAt > 0.75 * this.#timeoutMs;
        throw new Error(`streamgauge: ${this.#silence.explain(now - startedAt, isHung)}`);
      }
      if (now - lookedAt > Math.min(LOOK_EVERY_MS, this.#timeoutMs / 4)) {
        lookedAt = now;
        // Not awaited, because a page that hangs would never respond.
        void textLength(this.#page).then((latest) => {
          respondedAt = performance.now();
          if (latest !== length) [length, changedAt] = [latest, respondedAt];
        });
      }
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  /** A greeting has no turn, and of replies that stand side by side the one with the headline is taken. */
  #takeReply(): Report | undefined {
    const fresh = this.reports.filter(
      (report) => report.turn && isReply(report) && !this.#answeredTurns.has(report.turn.id),
    );
    const ofTurn = fresh.filter(({ turn }) => turn?.id === fresh[0]?.turn?.id);
    const reply = ofTurn.find(({ timing }) => timing.visibleLatencyMs !== null) ?? ofTurn[0];
    if (reply?.turn) this.#answeredTurns.add(reply.turn.id);
    return reply;
  }
}
