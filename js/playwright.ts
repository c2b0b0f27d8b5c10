// Measures a page inside a Playwright test. It runs in Node.
import type { Page } from 'playwright-core';
import type { SavedReport } from './common/saved.js';
import { faultOf, hold, isReply, isTolerated, readBudget } from './gate.js';
import { inject } from './playwright/inject.js';
import type { Gauge, MeasureOptions, PlaywrightPage } from './playwright/types.js';
import { Waiter } from './playwright/waiter.js';

export type * from './playwright/types.js';

/** Measures all that the page and its frames load from now on, so call it before `page.goto`. */
export async function measure(page: PlaywrightPage, options: MeasureOptions = {}): Promise<Gauge> {
  if (typeof page?.mainFrame !== 'function')
    throw new TypeError('streamgauge: measure needs a Playwright page');
  const { timeoutMs = 20_000 } = options;
  if (!(timeoutMs > 0)) throw new TypeError('streamgauge: timeoutMs must be a number above zero');
  const waiter = new Waiter(page as Page, timeoutMs);
  await inject(page as Page, options, (news) => waiter.hear(news));
  return { reports: waiter.reports, nextReply: () => waiter.nextReply() };
}

/**
 * A sentence for each budget that the replies among `reports` miss, with their findings, and one for each reply that
 * is missing or failed. It throws for a budget that names nothing.
 */
export function missedBudgets(reports: readonly SavedReport[], budgets: readonly string[]): string[] {
  if (!Array.isArray(reports) || !Array.isArray(budgets))
    throw new TypeError('streamgauge: missedBudgets needs a list of reports and a list of budgets');
  const limits = budgets.map((text) => {
    try {
      return readBudget(text);
    } catch (cause) {
      throw new TypeError(`streamgauge: the budget ${text} is invalid. ${(cause as Error).message}`, {
        cause,
      });
    }
  });
  const replies = reports.filter(isReply);
  if (replies.length === 0) return ['No reply was measured, so no budget can be met.'];
  const sends = [...new Set(reports.flatMap(({ turn }) => turn?.id ?? []))];
  const answered = new Set(replies.map(({ turn }) => turn?.id));
  return [
    ...sends.flatMap((id, index) =>
      answered.has(id) ? [] : `Turn ${index + 1} of ${sends.length} got no reply.`,
    ),
    ...replies.flatMap((reply, index) => {
      const fault = !isTolerated(reply, limits) && faultOf(reply);
      return fault ? `Reply ${index + 1} of ${replies.length} failed: ${fault}` : [];
    }),
    ...limits.flatMap((budget) => hold(budget, replies).explanation || []),
  ];
}
