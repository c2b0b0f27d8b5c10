import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, choice, copyLink, enter, shows, useDemo } from '../support/www.js';

const demo = useDemo();
const service = (page, letter) => page.getByRole('region', { name: `Service ${letter}` });

test('it opens on the worked example, with its phases and its crossover', async (t) => {
  const page = await demo.open(t, '#plan');
  await shows(
    service(page, 'A'),
    /First text 500 ms .*Total time 10\.5 s.*Round trip 100 ms.*Prefill 300 ms/,
  );
  await shows(service(page, 'B'), /Total time 3\.10 s/);
  await shows(page.locator('main'), /Chat is judged by first text: A is ahead, 500 ms against 600 ms\./);
  // 100 ms later to start, and 7.5 ms less for each token.
  await page
    .getByRole('img', { name: /A starts sooner, and B overtakes it at 13\stokens/ })
    .locator('canvas')
    .waitFor();
  await assertAccessible(page);
});

test('each use has its own fields and its own deciding figure', async (t) => {
  const page = await demo.open(t, '#plan?a.ttft=0&b.ttft=0&v=1');
  await page.getByRole('radio', { name: 'Chat' }).press('ArrowRight');
  await shows(page.locator('main'), /Voice is judged by first sentence: B is ahead, 50 ms against 200 ms/);
  await page.getByRole('radio', { name: 'Agent' }).check();
  await enter(page, 'Tool time a call', '0');
  await shows(page.locator('main'), /Agent is judged by total time: B is ahead, 12\.5 min against 50\.0 min/);
  await shows(page.locator('main'), /B is never behind/);
  await page.getByRole('radio', { name: 'Batch' }).check();
  await enter(page, 'Calls', '1,000');
  await enter(page, 'In flight at once', '100');
  await shows(service(page, 'A'), /Total time 50\.0 s/);
});

test('a refused number keeps the plan, and a link brings it back', async (t) => {
  const page = await demo.open(t, '#plan');
  const a = service(page, 'A');
  await enter(a, 'New connection', '2');
  await enter(a, 'Queue', '-1');
  await shows(a, /First text 700 ms/);
  await shows(a, /Queue must be from 0 to 600,000 ms, not -1\./);
  await choice(service(page, 'B'), 'Preset').selectOption('minimax-m2.7-infercom');
  await shows(service(page, 'B'), /First text 690 ms/);

  const again = await demo.open(t, await copyLink(page));
  await shows(again.locator('main'), /B is ahead, 690 ms against 700 ms/);
  assert.match(await copyLink(again), /a\.handshake=2/);
});
