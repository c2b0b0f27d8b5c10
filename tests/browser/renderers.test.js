// A report's `screen` against the page's own frames, in the renderers that chats are built with.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { build } from 'esbuild';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { CHAT_PATH, openChat } from '../support/faulty-chat.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { serve } from '../support/server.js';

const PAGES = ['react-markdown.jsx', 'streamdown.jsx', 'marked.js', 'virtual-list.jsx'];
const ANSWER = `## Falling bodies

Galileo rolled **bronze balls down wooden ramps** because free drops were too quick for water clocks.
Distance grew like $d = \\frac{1}{2} g t^2$ whatever their weight, as
[his last book](https://example.com/library/two-new-sciences) explains.

1. Measure height using *steel tape*
2. Release without pushing, then call \`stopwatch\`

\`\`\`python
def seconds(metres):
    return sqrt(2 * metres / GRAVITY)  # ignoring drag
\`\`\`

> Feathers disagree, unless somebody removes every trace of air.

Apollo astronauts repeated this experiment upon lunar soil, where hammer and plume landed together.`;
const PIECES = words(ANSWER);
/** For each piece, a word by which it is known on the screen. Markup, and a word that recurs, have none. */
const MARKS = PIECES.map((piece) => {
  const word = !/[\\$]|```/.test(piece) && piece.match(/[a-z]{4,}/i)?.[0];
  return word && ANSWER.split(word).length === 2 ? word : undefined;
});
const SCREEN_FINDINGS = ['screen-freeze', 'flicker', 'layout-shift', 'slow-input'];
const FRAME_MS = 17;
const GAP_MS = 20;
const UNMARKED_RUN_MS = 6 * GAP_MS;

let browser, server;
before(async () => {
  const writes = chatWrites(PIECES, { gapMs: GAP_MS });
  const stalled = (after, ms) =>
    paced(writes.map(([atMs, bytes], at) => [atMs + (at > after ? ms : 0), bytes]));
  server = await serve({
    [`/stalling${CHAT_PATH}`]: stalled(12, 700),
    // The faults must be over before the last words come, since a message that is gone by then has no last time.
    [`/faulty${CHAT_PATH}`]: stalled(PIECES.length - 8, 1000),
  });
  const { outputFiles } = await build({
    entryPoints: PAGES.map((name) => `${import.meta.dirname}/renderers/${name}`),
    bundle: true,
    write: false,
    outdir: '/',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    external: ['fonts/*'],
  });
  for (const { path, text } of outputFiles) {
    const type = path.endsWith('.css') ? 'text/css' : 'text/javascript; charset=utf-8';
    server.routes[path] = (_, response) => response.writeHead(200, { 'content-type': type }).end(text);
  }
  browser = await launchChromium();
});
after(() => Promise.all([browser.close(), server.close()]));

const chatPage = (
  name,
) => `<!doctype html><script src="/dist/streamgauge.js" data-tokenizer="estimate"></script>
  <link rel="stylesheet" href="/${name}.css"><div id="log" style="width: 500px; height: 300px; overflow: auto"></div>
  <form><input></form><script src="/${name}.js"></script>`;

const gapsIn = (times) => times.slice(1).map((at, index) => at - times[index]);

/** The screen's figures, from the frames in which a further marked word appeared. */
function figuresOf({ arrivals, frames }) {
  const [lags, updates, waits] = [[], [], []];
  let next = 0;
  for (const [at, text] of frames) {
    const reached = MARKS.findLastIndex((word) => word && text.includes(word)) + 1;
    if (reached <= next) continue;
    const arrived = arrivals.slice(next, reached).filter((_, index) => MARKS[next + index]);
    lags.push(...arrived.map((arrivedAt) => at - arrivedAt));
    if (next > 0) waits.push(at - Math.max(arrived[0], updates.at(-1)));
    updates.push(at);
    next = reached;
  }
  return {
    updates,
    changedFrames: frames.filter(([, text], index) => text !== frames[index - 1]?.[1]).length,
    longestWait: Math.max(...waits),
    lags: lags.sort((a, b) => a - b),
    longestFrame: Math.max(...gapsIn(frames.map(([at]) => at))),
  };
}

const assertBetween = (actual, least, most, what) =>
  assertNear(actual, (least + most) / 2, (most - least) / 2, what);

const screenFindings = ({ diagnosis }) =>
  diagnosis.findings.map(({ code }) => code).filter((code) => SCREEN_FINDINGS.includes(code));

async function send(page, prompt) {
  await page.locator('input').fill(prompt);
  await page.keyboard.press('Enter');
}

async function whenOver(page) {
  const isOver = (lastWord) => window.seen.report && window.seen.frames.at(-1)[1].includes(lastWord);
  await page.waitForFunction(isOver, MARKS.at(-1), { polling: 100 });
  return page.evaluate(() => window.seen);
}

/** Asks, checks the report's figures against the frames, and gives its findings about the screen. */
async function ask(t, page, prompt) {
  await send(page, prompt);
  const { report, sentAt, ...seen } = await whenOver(page);
  const { timing, screen } = report;
  const { updates, changedFrames, longestWait, lags, longestFrame } = figuresOf(seen);
  const [first, last] = [timing.visibleLatencyMs, timing.lastVisibleMs - timing.userActionMs];
  const lagAt = (share) => lags[Math.floor(share * (lags.length - 1))];
  const beside = (ms, trueMs) => `${Math.round(ms)}/${Math.round(trueMs)}`;
  t.diagnostic(
    `reported/true ms: first ${beside(first, updates[0] - sentAt)}, last ${beside(last, updates.at(-1) - sentAt)}, ` +
      `median lag ${beside(screen.lagMs.p50, lagAt(0.5))}, longest wait ${beside(screen.longestFreezeMs, longestWait)}`,
  );

  const margin = 2 * FRAME_MS + longestFrame;
  assertNear(first, updates[0] - sentAt, margin, 'first visible text');
  assertNear(last, updates.at(-1) - sentAt, margin, 'last visible text');
  const painted = report.trace.painted.map(([at]) => at - timing.userActionMs + sentAt);
  const missed = updates.filter((at) => !painted.some((other) => Math.abs(other - at) <= margin));
  assert.deepEqual(missed, [], 'frames that showed more, and are not in the trace');
  assertBetween(screen.updates, updates.length - 2, changedFrames, 'updates');
  assertBetween(screen.lagMs.p50, lagAt(0.25) - margin, lagAt(0.75) + margin, 'the median lag');
  // The frames do not tell when a piece with no mark was shown.
  const wideMargin = margin + UNMARKED_RUN_MS;
  assertNear(screen.gapMs.max, Math.max(...gapsIn(updates)), wideMargin, 'the longest gap');
  assertNear(screen.lagMs.max, lagAt(1), wideMargin, 'the longest lag');
  assertNear(Math.max(screen.longestFreezeMs, 250), Math.max(longestWait, 250), wideMargin, 'the freeze');
  return {
    screen,
    findings: screenFindings(report),
    mayHaveFrozen: longestWait + wideMargin > 500,
  };
}

for (const [name] of PAGES.map((file) => file.split('.'))) {
  describe(name, () => {
    let page;
    before(async () => {
      server.routes[`/${name}`] = chatPage(name);
      page = await openChat(browser, `${server.origin}/${name}`);
    });
    after(async () => {
      await page.close();
      assert.deepEqual(page.errors, []);
    });

    test('re-renders, auto-scroll and a model that stalls are no fault of the page', async (t) => {
      const { screen, findings, mayHaveFrozen } = await ask(t, page, 'stalling');
      // On a busy machine the page may really freeze.
      assert.deepEqual(
        findings.filter((code) => !(mayHaveFrozen && code === 'screen-freeze')),
        [],
      );
      assert.equal(screen.flickers, 0);
    });

    test('a freeze and two flickers are found', async (t) => {
      const { screen, findings } = await ask(t, page, 'faulty');
      assert.ok(findings.includes('screen-freeze') && findings.includes('flicker'), findings.join());
      assert.equal(screen.flickers, 2);
    });

    if (name !== 'virtual-list') return;
    test('a row that is unmounted while the user reads further up has neither frozen nor flickered', async () => {
      await page.locator('#log').hover();
      await send(page, 'stalling');
      await page.waitForFunction(() => window.seen.frames.at(-1)?.[1].includes('Distance'));
      await page.mouse.wheel(0, -5000);
      await page.waitForFunction((count) => window.seen.arrivals.length > count, PIECES.length - 20);
      assert.equal(await page.locator('.newest').count(), 0);
      await page.mouse.wheel(0, 50_000);
      const { report } = await whenOver(page);
      assert.deepEqual(screenFindings(report), []);
    });
  });
}
