// The runs of an audit: each opens a fresh page and holds one conversation in it.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import type { Report } from 'streamgauge';
import { measure } from 'streamgauge/playwright';
import { formatCount, formatMs } from 'streamgauge/views';
import { faultOf, isTolerated } from '../../gate.js';
import { messageOf } from '../exit.js';
import { printProgress, showStatus } from '../output/terminal.js';
import { openFreshPage } from './browser.js';
import type { Plan } from './plan.js';
import { Sender, waitForStillText, waitForTextBox } from './send.js';
import { prepareSlowdown } from './slowdown.js';

/** The longest wait for the network to go quiet, which it never does under a standing stream. */
const SETTLE_MS = 3000;
const LONGEST_GREETING_MS = 10_000;

export interface Measured {
  /** The report of each reply, labelled with its `page`, `run` and `turn`. */
  reports: Report[];
  failures: { page: string; run: number; message: string }[];
  stopped: boolean;
}

export const addressOf = ({ origin, pathname }: URL): string => origin + pathname;

/** Playwright waits for ever on a page that is stuck in a loop. Every other wait has ended by this time. */
function unlessHung<Value>(work: Promise<Value>, { timeoutMs }: Plan): Promise<Value> {
  const hung = sleep(2 * timeoutMs + 20_000, undefined, { ref: false }).then(() => {
    throw new Error('the page stopped responding. Look for an endless loop, or watch it with --headed.');
  });
  return Promise.race([work, hung]);
}

async function load(page: Page, plan: Plan): Promise<void> {
  const { url, setup } = plan;
  const slowDown = await prepareSlowdown(page, plan);
  const response = await page.goto(url.href, { waitUntil: 'domcontentloaded' }).catch((cause: unknown) => {
    const reason = /net::\w+/.exec(messageOf(cause))?.[0] ?? 'it took longer than --timeout';
    throw new Error(`${addressOf(url)} did not load (${reason}). Check that the app is running there.`, {
      cause,
    });
  });
  try {
    await setup?.(page);
  } catch (cause) {
    throw new Error(`the --setup script failed: ${messageOf(cause)}`, { cause });
  }
  const { frame } = await unlessHung(waitForTextBox(page, plan), plan).catch((cause: unknown) => {
    const status = response?.ok() === false ? ` The page came with HTTP ${response.status()}.` : '';
    throw new Error(messageOf(cause) + status, { cause });
  });
  await page.waitForLoadState('networkidle', { timeout: SETTLE_MS }).catch(() => {});
  await unlessHung(waitForStillText(page, LONGEST_GREETING_MS), plan);
  await slowDown(frame);
}

/** A page's plan, with what its runs have learned of how it sends. */
interface Subject {
  plan: Plan;
  sender: Sender;
  /** Such as "Run 2 of 7". */
  title: string;
}

/** Gives the report of each turn's reply, also of one that failed. `record` is called just before the first Send. */
async function* converse(
  page: Page,
  { plan, sender, title }: Subject,
  record?: () => unknown,
): AsyncGenerator<Report> {
  const { prompts, ignore, root, timeoutMs } = plan;
  page.setDefaultTimeout(timeoutMs);
  const gauge = await measure(page, { ignore, root, timeoutMs, devTools: Boolean(record) });
  showStatus(`${title}: loading the page`);
  await load(page, plan);
  await record?.();
  for (const [index, prompt] of prompts.entries()) {
    const name = prompts.length > 1 ? `${title}, turn ${index + 1}` : title;
    showStatus(`${name}: asking`);
    const askedAt = Date.now();
    await unlessHung(sender.send(page, prompt), plan);
    let reply = await gauge.nextReply();
    // A click of the setup script's may have had a reply of its own.
    while (reply.startedAt < askedAt) reply = await gauge.nextReply();
    yield { ...reply, labels: { page: plan.name, turn: `${index + 1}` } };
    const fault = faultOf(reply);
    if (fault && isTolerated(reply, plan.budgets)) return printProgress(`${name}: ${fault}`);
    if (fault) throw new Error(fault);
    const latency = formatMs(reply.timing.visibleLatencyMs);
    printProgress(`${name}: first text after ${latency}, ${formatCount(reply.tokens.answer, 'token')}`);
  }
}

/** After a crash, Playwright's error names only the call that happened to be under way. */
async function inFreshPage(browser: Browser, plan: Plan, work: (page: Page) => Promise<void>): Promise<void> {
  const page = await openFreshPage(browser, plan);
  let hasCrashed = false;
  page.on('crash', () => (hasCrashed = true));
  try {
    await work(page);
  } catch (cause) {
    if (!browser.isConnected()) throw new Error('the browser crashed or was closed.', { cause });
    if (hasCrashed) throw new Error('the page crashed. It may have run out of memory.', { cause });
    throw page.isClosed() ? new Error('the page was closed.', { cause }) : cause;
  } finally {
    await page.context().close().catch(String);
  }
}

async function saveScreenshot(page: Page, path: string): Promise<string> {
  if (!page.url().startsWith('http')) return '';
  return page.screenshot({ path, timeout: 5000 }).then(
    () => `\nA screenshot is in ${path}`,
    () => '',
  );
}

/** Resolves with what it has when `signal` aborts. It throws where the first run of a page measures nothing. */
export async function measureRuns(browser: Browser, plans: Plan[], signal: AbortSignal): Promise<Measured> {
  const reports: Report[] = [];
  const failures: Measured['failures'] = [];
  const aborted = once(signal, 'abort');

  async function record(plan: Plan, sender: Sender, run: number): Promise<void> {
    const page = plan.name;
    const prefix = plans.length > 1 ? `${page}: ` : '';
    const title = `${prefix}Run ${run} of ${plan.runs}`;
    let screenshot = '';
    await inFreshPage(browser, plan, async (opened) => {
      try {
        for await (const report of converse(opened, { plan, sender, title }))
          reports.push({ ...report, labels: { ...report.labels, run: `${run}` } });
      } catch (error) {
        if (failures.length === 0 && !signal.aborted)
          screenshot = await saveScreenshot(opened, plan.screenshot);
        throw error;
      }
    }).catch((cause: unknown) => {
      if (signal.aborted) return;
      const message = messageOf(cause);
      if (
        run === 1 &&
        !reports.some(({ labels, timing }) => labels.page === page && timing.visibleLatencyMs !== null)
      )
        throw new Error(prefix + message + screenshot, { cause });
      printProgress(`${title} failed: ${message}${screenshot}`);
      // The later lines quote the page's console, which stays out of saved results.
      failures.push({ page, run, message: message.replace(/\n.*/s, '') });
    });
  }

  const subjects = plans.map((plan) => [plan, new Sender(plan)] as const);
  for (let run = 1; run <= (plans[0]?.runs ?? 0); run++) {
    // Each page is first in every other round, so that a machine which grows slower favours none.
    for (const [plan, sender] of run % 2 ? subjects : subjects.toReversed())
      if (!signal.aborted) await Promise.race([record(plan, sender, run), aborted]);
    if (!browser.isConnected() && failures.length > 0) break;
  }
  showStatus('');
  // A run that was interrupted goes on until its page is closed.
  await Promise.allSettled(browser.contexts().map((context) => context.close()));
  return { reports, failures, stopped: signal.aborted };
}

/** Saves a profile of one more run. Profiling slows a page, so that run is in no figure. */
export function saveProfile(browser: Browser, plan: Plan, path: string): Promise<void> {
  return inFreshPage(browser, plan, async (page) => {
    const subject = { plan, sender: new Sender(plan), title: 'The profiled run' };
    let tracing: Promise<void> | undefined;
    const turns = converse(
      page,
      subject,
      () => (tracing = browser.startTracing(page, { path, screenshots: true })),
    );
    try {
      while (!(await turns.next()).done);
    } finally {
      if (tracing) await browser.stopTracing();
    }
  });
}
