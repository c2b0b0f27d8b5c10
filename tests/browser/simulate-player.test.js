// <streamgauge-player> in Chromium, under a strict Content-Security-Policy with Trusted Types.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launchChromium } from '../support/chromium.js';
import { serve } from '../support/server.js';
import { assertAccessible } from '../support/www.js';

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; require-trusted-types-for 'script'";
const example = (name) => readFileSync(new URL(`../../examples/simulate/${name}`, import.meta.url), 'utf8');
const server = await serve({
  '/examples/simulate/': example('index.html'),
  '/examples/simulate/main.js': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(example('main.js')),
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, path, options) {
  const page = await browser.newPage(options);
  const [complaints, requests] = [[], []];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', (request) => requests.push(new URL(request.url()).pathname));
  t.after(() => page.close());
  await page.goto(server.origin + path);
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll('streamgauge-player')].map((lane) => lane.ready)),
  );
  return { page, complaints, requests, lane: page.locator('streamgauge-player').first() };
}

function openLane(t, attributes, options) {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Lane</title>
    <script type="module" src="/dist/simulate.js"></script><streamgauge-player ${attributes}></streamgauge-player>`;
  server.routes['/'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': POLICY }).end(html);
  return open(t, '/', options);
}

const shown = (page) => page.locator('.answer').first().textContent();
const figures = async (page) =>
  (await page.locator('dd').allTextContents()).slice(0, 3).map((text) => text.replace(/\s/, ' '));

test('plays a sample to its end by itself, with no tokenizer and nothing refused', async (t) => {
  const { page, lane, complaints, requests } = await openLane(
    t,
    'ttft-ms="100" tokens-per-second="1000" answer-tokens="400" sample="cjk" autoplay',
  );
  await page.locator('.stage', { hasText: 'Done' }).waitFor();
  assert.equal(await shown(page), await lane.evaluate((element) => element.timeline.answer));
  assert.deepEqual(await figures(page), ['100 ms', '500 ms', '0 ms']);
  assert.deepEqual([complaints, requests], [[], ['/', '/dist/simulate.js', '/dist/sim.wasm']]);
});

test('follows an outside clock, forwards and back, in every way of showing', async (t) => {
  const { lane } = await openLane(
    t,
    'ttft-ms="200" tokens-per-second="3000" answer-tokens="9000" jitter="1"',
  );
  const wrong = await lane.evaluate(async (element) => {
    const wrong = [];
    for (const text of [null, '😀'.repeat(5000), 'one long line '.repeat(900)]) {
      element.text = text;
      await element.ready;
      for (const reveal of ['as-it-comes', 'smoothed', 'by-sentence', 'when-complete', 'fade-in']) {
        for (const atMs of [0, 250, 251, 2000, 700, 9e9, 3000, 0]) {
          Object.assign(element, { reveal, currentMs: atMs });
          const { answer, at } = element.timeline;
          const blocks = [...element.shadowRoot.querySelectorAll('.answer > *')].map(
            (block) => block.textContent,
          );
          const isRight = blocks.join('') === answer.slice(0, at(atMs, reveal).answerLength);
          if (!isRight || !blocks.every((block) => block.isWellFormed() && block.length <= 4000))
            wrong.push([reveal, atMs]);
        }
      }
      if (text && !element.timeline.answer.startsWith(text)) wrong.push('text');
    }
    return wrong;
  });
  assert.deepEqual(wrong, []);
});

test('a frame touches only the end of a long answer, which stays in view', async (t) => {
  const { lane } = await openLane(t, 'ttft-ms="0" tokens-per-second="3000" answer-tokens="30000"');
  const { touched, hiddenBelow } = await lane.evaluate((element) => {
    element.currentMs = 9000;
    const [answer, box] = ['.answer', '[part=text]'].map((part) => element.shadowRoot.querySelector(part));
    const observer = new MutationObserver(() => {});
    observer.observe(answer, { subtree: true, childList: true, characterData: true });
    element.currentMs = 9016;
    return {
      touched: observer.takeRecords().length,
      hiddenBelow: answer.getBoundingClientRect().bottom - box.getBoundingClientRect().bottom,
    };
  });
  assert.ok(touched >= 1 && touched <= 4 && hiddenBelow <= 0, `${touched} changes, ${hiddenBelow} px below`);
});

test('is played, paused and scrubbed by keyboard', async (t) => {
  const { page, lane } = await openLane(t, 'ttft-ms="0" tokens-per-second="5" controls');
  await page.getByRole('button', { name: 'Play' }).press('Enter');
  await page.locator('.answer', { hasText: 'Bread rises' }).waitFor();
  await page.getByRole('button', { name: 'Pause' }).press('Space');
  assert.equal(await lane.evaluate((element) => element.paused), true);
  await page.getByRole('slider').press('End');
  assert.match(await shown(page), /as it cools\.\s+$/);
  await page.getByRole('slider').press('Home');
  assert.equal(await shown(page), 'Bread');
  assert.equal(await lane.evaluate((element) => (element.play(), element.remove(), element.paused)), true);
});

test('a bad attribute is named and the run stays; a decimal comma is understood', async (t) => {
  const { page, lane } = await openLane(t, 'ttft-ms="0" tokens-per-second="2,5" answer-tokens="10"');
  const set = (name, value) =>
    lane.evaluate((element, change) => (element.setAttribute(...change), element.ready), [name, value]);
  const problem = () => page.locator('[role=alert]').textContent();
  for (const [name, bad, good] of [
    ['tokens-per-second', '0', '2,5'],
    ['ttft-ms', '-1', '0'],
    ['reveal', 'slowly', 'smoothed'],
    ['preset', 'constructor', 'gpt-oss-120b-groq'],
  ]) {
    await set(name, bad);
    assert.match(await problem(), new RegExp(`^${name} must be .*not "?${bad}`));
    assert.equal((await figures(page))[1], '4.00 s');
    await set(name, good);
    assert.equal(await problem(), '');
  }
});

test('markup in a text or a label stays text', async (t) => {
  const { page, lane, complaints } = await openLane(t, 'ttft-ms="0" tokens-per-second="50" label="<b>x</b>"');
  const text = '**<img src=x onerror=alert(1)>**';
  await lane.evaluate((element, text) => Object.assign(element, { text, currentMs: 9e9 }).ready, text);
  assert.deepEqual([await shown(page), await page.locator('img, b').count(), complaints], [text, 0, []]);
});

test('Markdown is drawn as it forms, the same from any earlier moment, and never as HTML', async (t) => {
  const { page, lane, complaints, requests } = await openLane(
    t,
    'ttft-ms="0" tokens-per-second="1000" sample="markdown" answer-tokens="2500" markdown',
  );
  const seen = await lane.evaluate(async (element) => {
    const answer = element.shadowRoot.querySelector('.answer');
    const drawnAt = (currentMs) => (Object.assign(element, { currentMs }), answer.innerHTML);
    const count = (selector) => answer.querySelectorAll(selector).length;
    const [marks, differing] = [[], []];
    for (let atMs = 0; atMs <= 2500; atMs += atMs < 120 ? 1 : 17) {
      const grown = drawnAt(atMs);
      if (/\*\*\w|## \w|```/.test(answer.textContent)) marks.push(atMs);
      if ([0, 9e9].some((from) => (drawnAt(from), drawnAt(atMs)) !== grown)) differing.push(atMs);
    }
    const missing = ['h3', 'h4', 'strong', 'ul li', 'ol li', 'pre', 'td', 'blockquote'].filter(
      (tag) => !count(tag),
    );

    const whole = async (text) => {
      element.removeAttribute('answer-tokens');
      await Object.assign(element, { text, currentMs: 9e9 }).ready;
    };
    await whole('<img src=/a> ![b](/b) [c](javascript:d) <b>2 * 3</b> **e');
    const hostile = [answer.textContent, count('img, a, b, strong')];
    await whole(
      `\`\`\`py\n${'# a comment\n\n'.repeat(900)}\`\`\`\n\n|a|b|\n|-|-|\n${'|1|2|\n'.repeat(1500)}`,
    );
    const long = [count('h3, p'), count('td')];
    await whole('>'.repeat(9000));
    await whole('```\nx\n```\n');
    const code = new Set(
      element.timeline.steps().map(([atMs]) => (drawnAt(atMs), answer.textContent.trim())),
    );
    return { marks, differing, missing, hostile, long, code: [...code] };
  });
  assert.deepEqual(seen, {
    marks: [],
    differing: [],
    missing: [],
    hostile: ['<img src=/a> b c <b>2 * 3</b> **e', 0],
    long: [0, 3000],
    code: ['', 'x'],
  });
  assert.deepEqual([complaints, requests.filter((path) => !path.startsWith('/dist/'))], [[], ['/']]);

  await lane.evaluate((element) => {
    Object.assign(element, { text: 'One **two** three', reveal: 'fade-in', currentMs: 160 });
    return element.ready;
  });
  const opacities = () =>
    page.locator('.answer span').evaluateAll((all) => all.map((span) => span.style.opacity));
  assert.deepEqual([await shown(page), await opacities()], ['One two three', Array(3).fill('0.56')]);
  await lane.evaluate((element) => (element.currentMs = element.durationMs));
  assert.deepEqual(await opacities(), []);
});

test('JSON, tables, entities, tasks and long lists never show as source or lose a character', async (t) => {
  const { page, complaints } = await openLane(t, '');
  const seen = await page.evaluate(async () => {
    const { GrowingText } = await import('/dist/simulate.js');
    const { element } = new GrowingText(document.body.appendChild(document.createElement('div')));
    const draw = (text, isWhole = true) => {
      element.replaceChildren();
      new GrowingText(element).show(text, { isWhole });
      return element.textContent;
    };
    const whileGrowing = (text) => [...text].map((_, index) => draw(text.slice(0, index + 1), false));
    const sourceIn = (text, source) => whileGrowing(text).filter((shown) => source.test(shown));
    const numbersOf = (text, selector) => {
      draw(text);
      return [...element.querySelectorAll(selector)].flatMap((list) =>
        [...list.children].flatMap((item, index) => (item.style.listStyle ? [] : list.start + index)),
      );
    };
    const countsUp = (numbers, length) =>
      numbers.length === length && numbers.every((number, index) => number === index + 1);

    const job = { cron: '*/5 * * * *', name: '__init__ &amp; `a`' };
    const jsons = [
      JSON.stringify(job),
      JSON.stringify(Array(200).fill(job)),
      JSON.stringify(Array(200).fill(job), null, 2),
    ];
    const bare = (text) => text.replace(/\s/g, '');
    return {
      jsonIsWhole: jsons.map(
        (json) => bare(draw(`*Here*:\n${json}\n\nIt is **done**.`)) === bare(`Here:${json}It is done.`),
      ),
      growingJson: whileGrowing(jsons[0]).filter((shown) => !jsons[0].startsWith(shown)),
      link: draw('["A title"](https://example.com) and [1]'),
      pipes: ['', '> ', '  '].flatMap((indent) =>
        sourceIn(
          `- Risks\n\n${'| **Risk** | Sign |\n|:--|--:|\n| a<br>b | c |\n'.replace(/^(?=.)/gm, indent)}\nEnd`,
          /[|*]|--/,
        ),
      ),
      marks: sourceIn('- [x] A &copy; &#8594; B\n- [ ] C', /[&[\]x]/),
      whole: draw('- [x] A &copy; &#8594; &#38;lt; `&lt;`\n- [ ] R&D'),
      lists: [
        countsUp(numbersOf('1. An item of the list\n'.repeat(600), 'ol'), 600),
        countsUp(numbersOf('1. An item\n\n   Its text\n\n   - and a point\n\n'.repeat(300), 'ol'), 300),
        countsUp(numbersOf(`- Steps\n${'  1. A step inside\n'.repeat(600)}`, 'ul ol'), 600),
      ],
      hasOwnMarks: /[\ufdd0\ufdd1]/.test(element.textContent),
    };
  });
  assert.deepEqual(seen, {
    jsonIsWhole: [true, true, true],
    growingJson: [],
    link: '"A title" and [1]',
    pipes: [],
    marks: [],
    whole: '☑ A © → &lt; &lt;☐ R&D',
    lists: [true, true, true],
    hasOwnMarks: false,
  });
  assert.deepEqual(complaints, []);
});

test('takes properties that were set before it was defined', async (t) => {
  const { page } = await openLane(t, '');
  const text = await page.evaluate(async () => {
    const early = document.implementation.createHTMLDocument().createElement('streamgauge-player');
    Object.assign(early, { source: { ttftMs: 0, tokensPerSecond: 1 }, currentMs: 1000 });
    await document.body.appendChild(early).ready;
    return early.shadowRoot.querySelector('.answer').textContent;
  });
  assert.equal(text, 'Bread rises');
});

test('shows the end in place of playing by itself for someone who wants less motion', async (t) => {
  const { lane } = await openLane(t, 'preset="deepseek-r1-gpu" autoplay', { reducedMotion: 'reduce' });
  assert.ok(await lane.evaluate((element) => element.paused && element.currentMs === element.durationMs));
});

test('the example works, and axe finds nothing, light and wide or dark at 360 px', async (t) => {
  const { page, complaints } = await open(t, '/examples/simulate/');
  await page.getByLabel('Tokens a second', { exact: true }).fill('999,5');
  await page.getByLabel('Cut the connection').check();
  await page.getByRole('button', { name: 'Send' }).click();
  await page.locator('#problem', { hasText: 'network error' }).waitFor();
  assert.match(await page.locator('#answer').textContent(), /^Bread rises/);
  await page.locator('.answer', { hasText: 'Bread' }).waitFor();
  await assertAccessible(page);
  assert.deepEqual(complaints, []);
});
