// The recorder's reading of frames, with made-up frame times.
/* global changes, drawParagraph, recorder */
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { build } from 'esbuild';
import { root } from '../../scripts/paths.js';
import { launchChromium } from '../support/chromium.js';

const { outputFiles } = await build({
  stdin: {
    contents: "export * from './changes.js'; export * from './edits.js'; export * from './visibility.js';",
    resolveDir: `${root}/js/recorder`,
  },
  bundle: true,
  write: false,
  globalName: 'recorder',
});
const browser = await launchChromium();
after(() => browser.close());

/** A page in which every paragraph lies below the fold. */
async function openPage() {
  const page = await browser.newPage();
  await page.setContent('<!doctype html><style>p { margin-top: 200vh }</style>');
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.evaluate(() => {
    window.changes = new recorder.Changes();
    window.drawParagraph = (text, at) => {
      const paragraph = document.body.appendChild(document.createElement('p'));
      paragraph.textContent = text;
      const [[drawn]] = changes.read(
        [{ parent: document.body, nodes: [paragraph], gone: [], before: '' }],
        at,
      );
      return drawn;
    };
  });
  return page;
}

test('the last of many paragraphs below the fold is noted when it comes into view', async () => {
  const page = await openPage();
  const { drawn, scrolledTo } = await page.evaluate(() => {
    let drawn;
    for (let frame = 0; frame < 40; frame++) drawn = drawParagraph(`Paragraph ${frame}`, 1000 + frame);
    document.body.lastChild.scrollIntoView();
    return { drawn, scrolledTo: changes.read([], 2000)[0] };
  });
  assert.deepEqual([drawn.text, drawn.isInView], ['Paragraph 39', false]);
  assert.deepEqual(scrolledTo, [{ place: drawn.place, text: '', isInView: true }]);
});

test('a message below the fold is awaited from its start, and not again at each paragraph', async () => {
  const page = await openPage();
  const awaitedFrom = await page.evaluate(() =>
    [1000, 1500, 1520, 1540, 1560].map(
      (at) => (drawParagraph(`Drawn at ${at}`, at), changes.wentOffscreenAt),
    ),
  );
  assert.deepEqual(awaitedFrom, [1000, 1500, 1500, 1500, 1500]);
});

/** Draws a message of five paragraphs below the fold, and gives what is noted once `reveal` has shown one of them. */
async function notedAfter(reveal) {
  const page = await openPage();
  const places = await page.evaluate(() =>
    [0, 1, 2, 3, 4].map((index) => drawParagraph(`Paragraph ${index}`, 1000 + index).place),
  );
  await page.evaluate(reveal);
  const [noted] = await page.evaluate(() => changes.read([], 2000));
  return noted.map(({ place, isInView }) => [places.indexOf(place), isInView]);
}

test('the start of a message is noted when the layout brings it into view', async () => {
  const noted = await notedAfter(() => (document.body.firstChild.style.marginTop = 0));
  assert.deepEqual(noted, [[0, true]]);
});

test('the middle of a message is noted when it is scrolled to', async () => {
  const noted = await notedAfter(() => {
    document.body.children[2].scrollIntoView();
    changes.hasScrolled = true;
  });
  assert.deepEqual(noted, [[2, true]]);
});

/** Runs in the page. It draws random frames, and reads each both by the shortcut and by the search. */
function readBothWays(seed) {
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  const [quick, thorough] = [new recorder.Changes(), new recorder.Changes()];
  const observer = new MutationObserver(() => {});
  observer.observe(document, { subtree: true, childList: true, characterDataOldValue: true });
  const newText = () => document.body.appendChild(document.createElement('div')).appendChild(new Text('New'));
  let text = newText();
  const { style } = document.body;
  const rareSteps = [
    () => (text = newText()),
    () => text.appendData(' '),
    () => text.appendData(''),
    () => text.insertData(0, 'Before '),
    () => (text.data = text.data.slice(0, -4)),
    () => (text.data = `Other words ${random(100)}`),
    () => document.body.firstChild.firstChild.appendData(' earlier'),
    () => (style.visibility = 'hidden'),
    () => (style.color = 'transparent'),
    () => (style.marginTop = '200vh'),
    ...Array(6).fill(() => (style.cssText = '')),
  ];
  const withoutNames = (list) => list.map(({ text, removed, isInView }) => ({ text, removed, isInView }));
  return Array.from({ length: 200 }, (_, frame) => {
    for (let steps = random(4); steps > 0; steps--)
      if (random(6)) text.appendData(` w${random(100)}`);
      else rareSteps[random(rareSteps.length)]();
    const [records, at] = [observer.takeRecords(), 1000 + frame * 17];
    const search = (reader) => reader.read(recorder.editsOf(records), at)[0];
    const growth = quick.readGrowth(records, at);
    return {
      isGrowth: growth !== undefined,
      quick: withoutNames(growth ?? search(quick)),
      thorough: withoutNames(search(thorough)),
    };
  });
}

test('text is not in view while it is transparent, or under the keyboard', async () => {
  const page = await openPage();
  const seen = await page.evaluate(() => {
    const visibilityIn = (style) => {
      const outer = document.body.appendChild(document.createElement('div'));
      outer.style.cssText = `position: fixed; top: 300px; ${style}`;
      const node = outer.appendChild(document.createElement('b')).appendChild(new Text('Hello'));
      return recorder.visibilityOf({ node, start: 0, end: node.length });
    };
    const hiding = [
      'color: transparent',
      '-webkit-text-fill-color: transparent',
      'filter: blur(1px) opacity(0)',
    ];
    const showing = ['filter: opacity(0.5)', 'color: transparent; background: red; background-clip: text'];
    const visibilities = [hiding.map(visibilityIn), showing.map(visibilityIn)];
    Object.defineProperty(visualViewport, 'height', { value: 280 });
    return [...visibilities, visibilityIn('')];
  });
  assert.deepEqual(seen, [Array(3).fill('hidden'), Array(2).fill('inView'), 'offscreen']);
});

test('a place follows the one before it, also where each is in shadow roots of its own', async () => {
  const page = await openPage();
  const [first, second] = await page.evaluate(() =>
    ['The question', 'The answer'].map((text, index) => {
      const nest = (parent) =>
        parent.appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
      const root = nest(nest(document.body));
      root.innerHTML = `<style>div { color: red }</style><div>${text}</div>`;
      return changes.read(
        [{ parent: root, nodes: [root.lastChild], gone: [], before: '' }],
        index * 17,
      )[0][0];
    }),
  );
  assert.equal(second.position.after, first.place);
});

test('a list that is drawn again does not make one place of its messages', async () => {
  const page = await openPage();
  const drawn = await page.evaluate(() => {
    const observer = new MutationObserver(() => {});
    observer.observe(document.body, { childList: true });
    return ['<div>Loading</div>', '<div>The question</div><div>The answer</div>'].map((html, frame) => {
      document.body.innerHTML = html;
      return changes.read(recorder.editsOf(observer.takeRecords()), frame)[0];
    });
  });
  const [[placeholder], [question, answer]] = drawn;
  assert.equal(question.place, placeholder.place);
  assert.deepEqual([answer.text, answer.position.after], ['The answer', question.place]);
});

test('of the lists that a frame draws, only the one that stays is an edit', async () => {
  const page = await openPage();
  const texts = await page.evaluate(() => {
    const observer = new MutationObserver(() => {});
    observer.observe(document.body, { childList: true, subtree: true });
    for (const text of ['One', 'One two', 'One two three']) {
      document.body.replaceChildren(document.createElement('div'));
      document.body.firstChild.append(text);
    }
    return recorder.editsOf(observer.takeRecords()).map(({ nodes }) => nodes[0].textContent);
  });
  assert.deepEqual(texts, ['One two three']);
});

test('text is noted if the page writes it and then draws the whole list again in the same frame', async () => {
  const page = await openPage();
  const texts = await page.evaluate(() => {
    document.body.innerHTML = '<div>The answer</div>';
    const observer = new MutationObserver(() => {});
    observer.observe(document.body, { childList: true, subtree: true });
    const nextFrame = (at) => changes.read(recorder.editsOf(observer.takeRecords()), at)[0];
    document.body.firstChild.textContent = 'The answer ends here';
    document.body.innerHTML = '<div>The answer ends here</div>';
    return [...nextFrame(0), ...nextFrame(16)].map(({ text, isInView }) => [text, isInView]);
  });
  assert.deepEqual(texts, [[' ends here', true]]);
});

test('the shortcut for growing text notes just what the search does', async () => {
  let shortcuts = 0;
  for (let seed = 1; seed <= 10; seed++) {
    const page = await openPage();
    for (const [frame, read] of (await page.evaluate(readBothWays, seed)).entries()) {
      assert.deepEqual(read.quick, read.thorough, `seed ${seed}, frame ${frame}`);
      shortcuts += read.isGrowth;
    }
    await page.close();
  }
  assert.ok(shortcuts > 200, `only ${shortcuts} frames took the shortcut`);
});
