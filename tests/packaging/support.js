// Installs the apps in `apps/`, and checks that each one measures.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../support/chromium.js';
import { run, temporaryFolder } from '../support/programs.js';
import { serve } from '../support/server.js';
import { MODEL_PATH, assertCounted, assertMeasured, chat, model, witness } from '../support/visit.js';

const apps = join(import.meta.dirname, 'apps');

/** Copies an app out of the checkout, and installs its own packages and these. */
export async function install(app, packages, env) {
  const folder = temporaryFolder();
  cpSync(join(apps, app), folder, { recursive: true });
  for (const shared of ['page.js', 'server.js']) cpSync(join(apps, shared), join(folder, shared));
  await run(folder, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages], env);
  return folder;
}

export async function startModel(t) {
  const server = await serve({ [MODEL_PATH]: model });
  t.after(server.close);
  return server.origin + MODEL_PATH;
}

/** Opens a page, reads an answer in it, and checks the report. */
export async function visit(t, url) {
  const [browser, modelUrl] = await Promise.all([launchChromium(), startModel(t)]);
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.addInitScript(witness);
  await page.goto(url, { timeout: 120_000 });
  const visited = await page.evaluate(chat, modelUrl);
  assertMeasured(visited);
  return { page, report: visited.report };
}

/** The same for a page made from `apps/page.js`, which has the other modules too. */
export async function visitApp(t, url) {
  const { page, report } = await visit(t, url);
  const { firstAnswerMs, prompts, csv } = await page.evaluate(
    async (report) => ({
      ...(await streamgauge.estimate({ ttftMs: 400, tokensPerSecond: 50 }, 100)),
      prompts: streamgauge.readPrompts('id,prompt\n1,"Why, then?"', { name: 'prompts.csv' }),
      csv: streamgauge.toCsv([report]),
    }),
    report,
  );
  assert.deepEqual([firstAnswerMs, prompts], [400, ['Why, then?']]);
  assert.ok(csv.includes(report.id));
}

/** Checks what `apps/server.js` returned. */
export function assertMeasuredOnServer({ report, requests, firstAnswerMs }) {
  assertCounted(report);
  assert.deepEqual({ requests, firstAnswerMs }, { requests: 1, firstAnswerMs: 400 });
}
