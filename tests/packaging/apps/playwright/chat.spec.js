import { expect, test } from '@playwright/test';
import { measure, missedBudgets } from 'streamgauge/playwright';

test('a conversation after a login is held to its budgets', async ({ page }) => {
  const gauge = await measure(page);
  await page.goto('/login');
  await page.getByLabel('Password').fill('secret');
  await page.keyboard.press('Enter');
  for (const question of ['Why is the sky blue?', 'And the sea?']) {
    await page.getByPlaceholder('Message').fill(question);
    await page.keyboard.press('Enter');
    expect((await gauge.nextReply()).tokens).toMatchObject({ answer: 20, source: 'o200k_base' });
  }
  const budgets = ['min(timing.visibleLatencyMs)>=800', 'outcomes.complete>=2', 'findings.page-work<=0'];
  expect(missedBudgets(gauge.reports, budgets)).toEqual([
    expect.stringMatching(
      /^The budget findings.page-work <= 0 was missed: 2 of 2 .* The page was slow to ask/,
    ),
  ]);
});
