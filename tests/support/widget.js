import assert from 'node:assert/strict';
import axe from 'axe-core';

export const badge = (page) => page.getByRole('button', { name: 'streamgauge' });
export const tab = (page, name) => page.getByRole('tab', { name });
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** What the panel says, with no-break spaces and line breaks as plain spaces. */
export const panelText = async (page) => (await page.getByRole('tabpanel').innerText()).replace(/\s+/g, ' ');

/** The accessible name of the focused control, inside the widget or out. */
export const focused = (page) =>
  page.evaluate(() => {
    const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    return element.ariaLabel ?? element.textContent;
  });

export async function assertAccessible(page, what) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run('streamgauge-widget'));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], what);
  assert.ok(
    passes.some(({ id }) => id === 'color-contrast'),
    `axe saw no text in ${what}`,
  );
}
