// From a slow answer to its cause, in a minified React chat with two planted in it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describeFinding } from '../../dist/views.js';
import { launchChromium } from '../support/chromium.js';
import { readPage } from '../support/doc-checks.js';
import { ANSWER, CHAT_PATH, openChat, script } from '../support/faulty-chat.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { temporaryFolder } from '../support/programs.js';
import { serve } from '../support/server.js';

const SOURCE = fileURLToPath(new URL('pages/redrawing-chat.jsx', import.meta.url));
const PAGE = `<!doctype html><meta name="viewport" content="width=device-width">
  <script src="/dist/streamgauge.js" data-widget></script><div id="chat"></div><script src="/app.js"></script>
  <script>reports = []; addEventListener('streamgauge:report', ({ detail }) => reports.push(detail))</script>`;
const bundle = join(temporaryFolder(), 'app.js');

let browser, server, page, report;
before(async () => {
  await build({
    entryPoints: [SOURCE],
    outfile: bundle,
    bundle: true,
    minify: true,
    sourcemap: true,
    jsx: 'automatic',
  });
  [browser, server] = await Promise.all([
    launchChromium(),
    serve({ '/': PAGE, '/app.js': script(readFileSync(bundle)) }),
  ]);
  page = await openChat(browser, server.origin);
  for (const [turn, question] of ['Where do rivers begin?', 'And where do they end?'].entries()) {
    const pieces = words(ANSWER).slice(30 * turn, 30 * turn + 20);
    const writes = chatWrites(pieces, { firstAtMs: 1000 * turn, gapMs: 60 });
    server.routes[CHAT_PATH] = paced(writes, { 'server-timing': `auth;dur=12, retrieval;dur=${900 * turn}` });
    await page.getByLabel('Message').fill(question);
    await page.keyboard.press('Enter');
    report = await (
      await page.waitForFunction((turn) => window.reports[turn], turn, { polling: 100 })
    ).jsonValue();
  }
});
after(() => Promise.all([browser.close(), server.close()]));

const finding = (code) =>
  report.diagnosis.findings.find((found) => found.code === code) ??
  assert.fail(JSON.stringify(report.diagnosis));

test("the backend's slow step is a finding, and a row of the widget's waterfall", async () => {
  assert.deepEqual(finding('slow-backend-step').evidence, { name: 'retrieval', durationMs: 900 });
  await page.getByRole('button', { name: 'streamgauge' }).click();
  assert.match(await page.locator('.waterfall [data-step=retrieval]').innerText(), /retrieval\s+900\sms/);
});

test('redrawing old messages gets one piece of advice, and a line that the source map resolves', async (t) => {
  t.diagnostic(JSON.stringify(report.diagnosis.findings));
  const busy = finding('busy-main-thread');
  assert.deepEqual(
    [busy.evidence.script, busy.evidence.growsWith],
    [`${server.origin}/app.js`, 'conversation'],
  );
  const remedies = report.diagnosis.findings.map((found) => describeFinding(found).remedy).join('\n');
  assert.match(remedies, /Stop redrawing old messages/);
  assert.doesNotMatch(remedies, /typewriter|Markdown|first chunk/);

  const { code } = readPage('docs/diagnosis.md').blocks.find((block) => block.code.includes('inSource'));
  const { inSource } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const sourceLine = (place) =>
    readFileSync(SOURCE, 'utf8').split('\n')[inSource(bundle, place).lineNumber - 1];
  assert.match(sourceLine(busy.evidence), /response\.body/);
  assert.match(
    sourceLine({ position: readFileSync(bundle, 'utf8').indexOf('new TextDecoderStream') }),
    /TextDecoderStream/,
  );
});
