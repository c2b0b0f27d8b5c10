// Puts the injected script into a page, and runs a Session for each document that it records.
import type { Page } from 'playwright-core';
import { countExactly } from '../engine/counting.js';
import { textLabels } from '../engine/describing.js';
import { type Session, closeSession, loadWasm, openSession } from '../engine/runtime.js';
import { readOwnFile } from '../gate/own-file.js';
import type { Step, Update } from '../generated/session.js';
import { type Injection, type News, type Pattern, type StepRequest, decode } from './messages.js';
import type { MeasureOptions } from './types.js';

const NO_CALLBACKS = { extract: () => undefined, describe: () => undefined };

let injections = 0;

function patternsOf(name: 'match' | 'ignore', options: MeasureOptions): Pattern[] {
  return [options[name] ?? []].flat().map((pattern) => {
    if (pattern instanceof RegExp) return [pattern.source, pattern.flags];
    if (typeof pattern === 'string' && pattern) return pattern;
    throw new TypeError(`streamgauge: ${name} must be a text, a regular expression or a list of those`);
  });
}

/** Tokens are counted here too, so that a page which is closing still gets exact counts. */
async function takeStep(session: Session, { observations, now }: StepRequest): Promise<Step> {
  session.observe(observations);
  const updates: Update[] = [];
  for (;;) {
    const step = session.step(now, false) as Step;
    const counts = step.updates.flatMap((update) => ('count' in update ? [update.count] : []));
    updates.push(...step.updates.filter((update) => !('count' in update)));
    if (counts.length === 0) return { ...step, updates };
    for (const [, answer, texts] of counts)
      session.counted(answer, await countExactly(texts, { tokenizer: 'exact' }));
  }
}

export async function inject(page: Page, options: MeasureOptions, hear: (news: News) => void): Promise<void> {
  const binding = `__streamgauge${++injections}`;
  const [match, ignore] = [patternsOf('match', options), patternsOf('ignore', options)];
  const injection: Injection = { ...options, binding, match, ignore };
  const sessions = new Map<string, Session>();
  let queue: Promise<unknown> = loadWasm();
  await queue;

  async function answer(request: StepRequest): Promise<Step> {
    const session = sessions.get(request.session) ?? openSession(NO_CALLBACKS, String);
    sessions.set(request.session, session);
    const step = await takeStep(session, request);
    // With `devTools` the page tells of a report, once it has drawn it.
    for (const update of options.devTools ? [] : step.updates)
      if ('report' in update) hear({ report: { ...update.report[1], labels: textLabels(options.labels) } });
    return step;
  }

  await page.exposeFunction(binding, (json: string) => {
    const message = decode(json);
    if (typeof message === 'string' || !('session' in message)) return hear(message);
    const step = queue.then(() => answer(message));
    queue = step.catch(String);
    return step;
  });
  page.once('close', () => void queue.then(() => sessions.forEach(closeSession)));
  const script = new TextDecoder().decode(readOwnFile('injected.js'));
  await page.addInitScript(`{const injection = ${JSON.stringify(injection)};\n${script}}`);
}
