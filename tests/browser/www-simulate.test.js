// The views that need no file and no endpoint: Simulate and Plan.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  choice,
  copyLink,
  enter,
  field,
  goTo,
  press,
  shows,
  textOf,
  useDemo,
} from '../support/www.js';

const demo = useDemo();
const lane = (page, letter) => page.getByRole('region', { name: `Lane ${letter}` });
const answer = (page, letter) => lane(page, letter).locator('[part=text]');
const figures = (page, letter) => lane(page, letter).locator('[part=figures]');
const header = (page, letter) => lane(page, letter).locator('[part=header]');
const service = (page, letter) => page.getByRole('region', { name: `Service ${letter}` });
const scrubber = (page) => page.getByRole('slider', { name: 'Time', exact: true });

test('a static host’s subfolder opens on a running race, with no tokenizer and no other view', async (t) => {
  const page = await demo.open(t, '', { url: demo.staticUrl, reducedMotion: 'no-preference' });
  const [first] = await shows(answer(page, 'A'), /.+/);
  await shows(answer(page, 'A'), new RegExp(`.{${first.length + 10}}`));
  assert.deepEqual(
    page.requests.filter((url) => !url.startsWith(demo.staticUrl)),
    [],
  );
  assert.deepEqual(
    page.requests.filter((url) => /tokenizer|benchmark|widget|stats/.test(url)),
    [],
  );
  await scrubber(page).fill('400');
  await assertAccessible(page);
});

test('each way of showing the text has its own first visible text', async (t) => {
  const page = await demo.open(
    t,
    '#simulate?tokens=101&a.ttft=500&a.rate=100&b.ttft=500&b.rate=100&b.show=when-complete&v=1',
  );
  await shows(figures(page, 'A'), /First visible text 500 ms Total time 1\.51 s Reader wait 0 ms/);
  await shows(
    figures(page, 'B'),
    /First visible text 1\.51 s Total time 1\.51 s.*Freeze 1\.01 s before any text/,
  );

  await scrubber(page).fill('660');
  const partial = await textOf(answer(page, 'A'));
  assert.equal(await textOf(answer(page, 'B')), '');
  await choice(lane(page, 'B'), 'Show the text').selectOption('By sentence');
  const [sentences] = await shows(answer(page, 'B'), /.+[.?!]$/);
  assert.ok(partial.startsWith(sentences), 'a paused race keeps its moment');

  await choice(lane(page, 'A'), 'Show the text').selectOption('word-pace');
  await enter(lane(page, 'A'), 'Each word', '50');
  await shows(lane(page, 'A'), /a word every 50 ms/);
  await shows(figures(page, 'A'), /Rate on screen 2\d\.\d tok\/s \d+ updates Lag 1\.\d+ s up to 3\.\d+ s/);
  await choice(lane(page, 'A'), 'Show the text').selectOption('as-it-comes');
  await lane(page, 'A').getByText('Chunks, reasoning').click();
  await enter(lane(page, 'A'), 'Each chunk', '101');
  await shows(lane(page, 'A'), /in chunks of 101 tokens/);
  await shows(figures(page, 'A'), /First visible text 1\.50 s Total time 1\.51 s/);

  await scrubber(page).press('End');
  const whole = await textOf(answer(page, 'B'));
  assert.ok(whole.startsWith(partial) && whole.length > partial.length);
  await scrubber(page).press('Home');
  assert.equal(await textOf(answer(page, 'A')), '');
  await press(page, 'Play');
  await shows(header(page, 'A'), /Done/);
});

test('a link keeps a pause, and on a phone the controls stay in sight of the last lane', async (t) => {
  const page = await demo.open(t, '', { reducedMotion: 'no-preference' });
  await scrubber(page).fill('300');
  const [text, link] = [await textOf(answer(page, 'A')), await copyLink(page)];
  await page.reload();
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  assert.deepEqual(
    [await textOf(answer(page, 'A')), await copyLink(page), text.length > 100],
    [text, link, true],
  );

  await page.setViewportSize({ width: 360, height: 640 });
  await figures(page, 'C').scrollIntoViewIfNeeded();
  const { y } = await scrubber(page).boundingBox();
  assert.ok(y >= 0 && y < 100, `the scrubber is at ${y}`);
  await press(page, 'Play');
  assert.doesNotMatch(await copyLink(page), /&at=/);
});

test('a bad number is refused by name and changes nothing, and a decimal comma is understood', async (t) => {
  const page = await demo.open(t);
  const a = lane(page, 'A');
  const before = [await textOf(figures(page, 'A')), await copyLink(page)];
  await enter(a, 'Rate', '0');
  await shows(a, /Rate must be from 0\.1 to 100,000 tok\/s, not 0\./);
  await enter(a, 'Time to first token', '-5');
  await shows(a, /Time to first token must be from 0 to 600,000 ms, not -5\./);
  assert.equal(await field(a, 'Rate').getAttribute('aria-invalid'), 'true');
  assert.deepEqual([await textOf(figures(page, 'A')), await copyLink(page)], before);

  await enter(a, 'Rate', '12,5');
  await enter(a, 'Time to first token', '1,5 s');
  await shows(figures(page, 'A'), /First visible text 1\.50 s Total time 30\.1 s/);
  assert.doesNotMatch(await textOf(a), /must be/);
});

test('sliders work by keyboard, and a preset is a claim until its numbers are changed', async (t) => {
  const page = await demo.open(t);
  const a = lane(page, 'A');
  const rate = a.getByRole('slider', { name: 'Rate' });
  for (const [key, value] of [
    ['End', '3000'],
    ['ArrowLeft', '2500'],
    ['Home', '1'],
  ]) {
    await rate.press(key);
    assert.equal(await field(a, 'Rate').inputValue(), value);
  }
  await choice(a, 'Preset').selectOption('minimax-m2.7-infercom');
  await shows(a, /A claim, not a measurement: 428 tokens a second.*Infercom/);
  await shows(figures(page, 'A'), /690 ms/);
  await rate.press('ArrowRight');
  assert.doesNotMatch(await textOf(a), /A claim/);
  assert.equal(await choice(a, 'Preset').inputValue(), '');
});

test('stalls lengthen the run, and a link brings the whole race back', async (t) => {
  const page = await demo.open(t, '#simulate?tokens=101&a.ttft=0&a.rate=100&v=1');
  await enter(lane(page, 'A'), 'Stalls', '2');
  await shows(figures(page, 'A'), /Total time 4\.01 s/);
  for (let count = 1; count < 4; count++) await press(page, 'Add a lane');
  assert.ok(await page.getByRole('button', { name: 'Add a lane' }).isDisabled());
  await choice(lane(page, 'D'), 'Preset').selectOption('gpt-oss-120b-groq');
  await choice(page, 'Text').selectOption('CJK');
  await goTo(page, 'Plan');
  await goTo(page, 'Simulate');

  const link = await copyLink(page);
  const again = await demo.open(t, link);
  await shows(figures(again, 'A'), /Total time 4\.01 s/);
  await shows(answer(again, 'D'), /\p{Script=Han}/u);
  assert.equal(await choice(lane(again, 'D'), 'Preset').inputValue(), 'gpt-oss-120b-groq');
  assert.equal(await copyLink(again), link);

  await press(lane(page, 'A'), 'Remove lane');
  await shows(lane(page, 'C'), /Groq, as claimed/);
});

test('a whole sample stays whole when the sample changes, and JSON is whole at any length', async (t) => {
  const page = await demo.open(t, '#simulate?a.ttft=0&a.rate=3000&v=1');
  await choice(page, 'Text').selectOption('Markdown');
  await shows(answer(page, 'A'), /^Moving a database.*turn the old server off\.$/);
  assert.equal(await answer(page, 'A').getByRole('table').count(), 1);
  await choice(page, 'Text').selectOption('JSON');
  await enter(page, 'Answer length', '77');
  await shows(header(page, 'A'), /Done · 77 tokens/);
  assert.equal(typeof JSON.parse(await answer(page, 'A').textContent()), 'object');
});

test('one’s own text is played as text, and a link or a reload says that it has only its length', async (t) => {
  const page = await demo.open(t, '#simulate?a.ttft=0&a.rate=3000&v=1');
  const own = page.locator('.own-text');
  const text = 'MARKER <img src=x> 你好 👩‍👩‍👧 end.';
  await choice(page, 'Text').selectOption('own');
  await field(page, 'Your text').fill('a line of text\n'.repeat(19_000));
  await shows(own, /cannot be played: it is over 200,000 characters.*without the last 18,701 lines/);
  await field(page, 'Your text').press('ControlOrMeta+a');
  await page.keyboard.type('M');
  await page.keyboard.insertText(text.slice(1));
  await shows(answer(page, 'A'), /MARKER.*end\.$/);
  assert.equal(await textOf(answer(page, 'A')), text);
  const [, tokens] = await shows(own, /^Your text (\d+) tokens/);
  const link = await copyLink(page);
  assert.doesNotMatch(link, /MARKER/);

  await page.evaluate(() => (location.hash = '#simulate?tokens=20&v=1'));
  await shows(page.locator('#status'), /Your text is still there/);
  await page.goBack();
  await shows(answer(page, 'A'), /MARKER.*end\.$/);

  await page.route('**/tokenizer.wasm', (route) => route.abort());
  await page.reload();
  await shows(own, new RegExp(`a reload does not keep\\. Stand-in words are playing, ${tokens} tokens long`));
  await shows(header(page, 'A'), new RegExp(`Done · ${tokens} tokens`));
  await enter(page, 'Your text', text);
  await shows(own, /cannot be played: tokenizer\.wasm could not be loaded.*Stand-in words are playing/);
  await choice(page, 'Text').selectOption('CJK');
  await shows(answer(page, 'A'), /\p{Script=Han}/u);
  assert.doesNotMatch(await textOf(page.locator('main')), /Cutting|cannot be/);
});

test('four lanes keep their sliders, titles and focus, and stand still for less motion', async (t) => {
  const page = await demo.open(t, '#plan');
  await page.setViewportSize({ width: 360, height: 800 });
  await goTo(page, 'Simulate');
  await page.getByRole('button', { name: 'Add a lane' }).press('Enter');
  await shows(header(page, 'D'), /Done/);
  assert.equal(await lane(page, 'D').locator(':focus').count(), 1);
  assert.equal(await page.locator('.strip-title:visible').count(), 4);
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();

  await page.setViewportSize({ width: 1130, height: 800 });
  const widths = await page.evaluate(() => {
    for (const details of document.querySelectorAll('.lane details')) details.open = true;
    return [...document.querySelectorAll('.lane :not([hidden]) > [type=range]')].map(
      (range) => range.offsetWidth,
    );
  });
  assert.ok(widths.length === 20 && Math.min(...widths) > 100, String(widths));
});

test('a damaged link names its fault, and the race keeps its settings', async (t) => {
  const page = await demo.open(t, '#simulate?a.rate=77&v=1');
  const before = await copyLink(page);
  for (const [hash, message] of [
    ['#simulate?tokens=20&a.rate=0&v=1', /Rate \(a\.rate\) must be from 0\.1/],
    ['#simulate?tokens=20&a.rate=30', /cut short/],
    ['#simulate?tokens=20&a.rtae=30&v=1', /no setting named “a\.rtae”/],
    ['#simulate?tokens=20&v=2', /version \(v\) is 2/],
    ['#replay?trace=eJyrVipOzkjNTVSy&v=1', /trace is damaged/],
    ['#simulat', /no view named “simulat”/],
  ]) {
    await page.evaluate((next) => (location.hash = next), hash);
    await shows(page.locator('#problem'), message);
    await goTo(page, 'Simulate');
    assert.equal(await copyLink(page), before);
  }
});

test('a new address is not overwritten before the page has heard of it', async (t) => {
  const page = await demo.open(t, '#simulate?a.rate=77&v=1');
  // The event comes in a later task, and the page's update of the address may run first.
  await page.addInitScript(() => addEventListener('hashchange', (event) => event.stopImmediatePropagation()));
  await page.reload();
  await page.getByRole('heading', { level: 1 }).waitFor();
  const hash = await page.evaluate(async () => {
    const slider = document.querySelector('.race-settings [type=range]');
    slider.stepUp();
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    location.hash = '#plan';
    await new Promise((done) => setTimeout(done, 1000));
    return location.hash;
  });
  assert.equal(hash, '#plan');
});

test('Plan opens on the worked example, with its phases and its crossover', async (t) => {
  const page = await demo.open(t, '#plan');
  await shows(
    service(page, 'A'),
    /First text 500 ms .*Total time 10\.5 s.*Round trip 100 ms.*Prefill 300 ms/,
  );
  await shows(service(page, 'B'), /Total time 3\.10 s/);
  await shows(
    page.locator('main'),
    /Chat is judged by first text: A is ahead, 500 ms against 600 ms\. Both are usable/,
  );
  // 100 ms later to start, and 7.5 ms less for each token.
  await page
    .getByRole('img', { name: /A starts sooner, and B overtakes it at 13\stokens/ })
    .locator('canvas')
    .waitFor();
  await assertAccessible(page);

  const main = page.locator('main');
  await enter(service(page, 'A'), 'Rate', '4');
  await shows(
    main,
    /reader wait together: B is ahead, 600 ms against 50\.5 s\. A is not usable: its reader waits 50\.0 s\. B is usable\./,
  );
  await shows(main, /A starts sooner, but by less than one token’s time, so B finishes any answer first/);
  await page.getByRole('radio', { name: 'Voice' }).check();
  await enter(service(page, 'A'), 'Rate', '2');
  await enter(page, 'First sentence', '1');
  await shows(main, /silences together: B is ahead.* A is not usable: its speech runs dry for 15\.\d s/);
});

test('in Plan, each use has its own fields and its own deciding figure', async (t) => {
  const page = await demo.open(t, '#plan?a.ttft=0&b.ttft=0&v=1');
  await page.getByRole('radio', { name: 'Chat' }).press('ArrowRight');
  await shows(page.locator('main'), /Voice is judged by first sentence: B is ahead, 50 ms against 200 ms/);
  await page.getByRole('radio', { name: 'Agent' }).check();
  await enter(page, 'Tool time a call', '0');
  await shows(page.locator('main'), /Agent is judged by total time: B is ahead, 12\.5 min against 50\.0 min/);
  await shows(page.locator('main'), /A is not usable: it takes 50\.0 min, which is over the time allowed/);
  await shows(
    page.locator('main'),
    /Answer of each call.*100 calls × 3,000 = 300,000 tokens in all.*B never finishes later/,
  );
  await page.getByRole('radio', { name: 'Batch' }).check();
  await enter(page, 'Calls', '1,000');
  await enter(page, 'In flight at once', '100');
  await shows(service(page, 'A'), /Total time 50\.0 s/);
});

test('Plan names one leader, none on a stand-in, and marks what its advice blames', async (t) => {
  const page = await demo.open(t, '#plan?use=chat&a.rate=6&a.ttft=200&b.rate=400&b.ttft=300&v=1');
  const main = page.locator('main');
  await shows(main, /A is ahead, 200 ms against 300 ms.*does not decide a chat.*B finishes any answer first/);
  assert.equal((await textOf(main)).match(/is ahead/g).length, 1);
  await page.getByRole('radio', { name: 'Voice' }).check();
  await shows(service(page, 'A'), /First sentence.*the rate matters more/);
  await shows(service(page, 'A').locator('.dominant'), /^Streaming/);

  await choice(service(page, 'B'), 'Preset').selectOption('gpt-oss-120b-groq');
  await shows(main, /B’s time to first token is a stand-in, so no winner is named\. B’s rate saves 3\.29 s/);
  await page.getByRole('radio', { name: 'Agent' }).check();
  await enter(page, 'Time allowed', '2h');
  assert.equal(await field(page, 'Time allowed').inputValue(), '120');
  await shows(main, /Agent is judged.*which A makes up only if its first token comes 8\.2\d* min sooner/);
  assert.doesNotMatch(await textOf(main), /is ahead/);
});

test('a refused number keeps the plan, and a link brings it back', async (t) => {
  const page = await demo.open(t, '#plan');
  const a = service(page, 'A');
  await enter(a, 'New connection', '2');
  await enter(a, 'Queue', '-1');
  await shows(a, /First text 700 ms/);
  await shows(a, /Queue must be from 0 to 600,000 ms, not -1\./);
  for (const way of ['One figure', 'The sum of its parts']) {
    await choice(a, 'Time to first token is').selectOption(way);
    if (way === 'One figure') {
      assert.equal(await field(a, 'Time to first token').inputValue(), '700');
      await enter(a, 'Time to first token', '2.2 s');
    }
  }
  assert.equal(await field(a, 'Prefill').inputValue(), '1800');
  await choice(service(page, 'B'), 'Preset').selectOption('minimax-m2.7-infercom');
  await shows(service(page, 'B'), /First text 690 ms/);

  const again = await demo.open(t, await copyLink(page));
  await shows(again.locator('main'), /B is ahead, 690 ms against 2\.20 s\. A is usable, but poor/);
  await shows(service(again, 'B'), /A claim, not a measurement: 428 tokens/);
  assert.match(await copyLink(again), /a\.handshake=2/);
});
