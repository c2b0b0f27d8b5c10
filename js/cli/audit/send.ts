// Types a prompt and sends it, as a user would.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';
import { textLength } from '../../playwright/page-text.js';
import { type TextBox, findSendButton, findTextBox } from './controls.js';

const TYPING_TRIES = 4;
/** Only the end of a long prompt is typed. The rest is pasted. */
const TYPED_CHARACTERS = 12;
/** A user's pause before Send, in which a page that is still starting may empty its box. */
const PAUSE_MS = 600;
const REACTION_MS = 1500;
const STILL_MS = 300;

export interface SendSettings {
  input?: string;
  send?: string;
  timeoutMs: number;
}

/** Editors keep white space in their own ways. */
const withoutSpaces = (text: string): string => text.replace(/\s/g, '');

/** Empty where the page has removed the box, or has been left. */
const contentOf = ({ element }: TextBox): Promise<string> =>
  element
    .evaluate((box) =>
      box.isConnected ? ((box as HTMLInputElement).value ?? (box as HTMLElement).innerText) : '',
    )
    .catch(() => '');

export async function waitForTextBox(page: Page, { input, timeoutMs }: SendSettings): Promise<TextBox> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(250)) {
    const box = await findTextBox(page, input);
    if (box) return box;
    if (page.isClosed()) break;
  }
  throw new Error(
    input
      ? `no text box that can be typed in matches --input ${input}.`
      : 'no text box was found. Name it with --input, log in with --storage-state, or open the chat with --setup.',
  );
}

/** Waits out a greeting that streams in, during which many chats take no prompt. A ticker never ends, hence the limit. */
export async function waitForStillText(page: Page, limitMs: number): Promise<void> {
  let earlier: number | undefined;
  for (const deadline = performance.now() + limitMs; performance.now() < deadline; await sleep(STILL_MS)) {
    const length = await textLength(page);
    if (length === earlier) return;
    earlier = length;
  }
}

async function focus(page: Page, element: TextBox['element']): Promise<void> {
  const click = (): Promise<void> => element.click({ timeout: REACTION_MS });
  // A welcome dialog closes with Escape. Under a banner, the box can still be reached by keyboard.
  await click()
    .catch(() => page.keyboard.press('Escape').then(click))
    .catch(() => element.focus());
}

/** A page that is still starting may replace its box, empty it, or open a dialog over it, so this checks and repeats. */
async function type(page: Page, prompt: string, settings: SendSettings): Promise<TextBox> {
  const characters = [...prompt];
  // A typed line break would be Enter.
  const typedFrom = Math.max(characters.lastIndexOf('\n') + 1, characters.length - TYPED_CHARACTERS);
  for (let tries = 0; tries < TYPING_TRIES; tries++) {
    const { element } = await waitForTextBox(page, settings);
    await focus(page, element).catch(() => {});
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.insertText(characters.slice(0, typedFrom).join(''));
    await page.keyboard.type(characters.slice(typedFrom).join(''), { delay: 15 });
    await sleep(PAUSE_MS);
    const box = await waitForTextBox(page, settings);
    const hasFocus = await box.element.evaluate((field) => field.matches(':focus-within')).catch(() => false);
    if (hasFocus && withoutSpaces(await contentOf(box)) === withoutSpaces(prompt)) return box;
  }
  throw new Error(
    'the text box did not take the prompt. Close what covers it with --setup, or name the right box with --input.',
  );
}

/** Presses Enter, and tells whether that sent the prompt. Not every page empties its box. */
async function tryEnter(page: Page, box: TextBox): Promise<boolean> {
  const [typed, length] = [await contentOf(box), await textLength(page)];
  const isCall = (request: Request): boolean =>
    ['fetch', 'xhr', 'eventsource'].includes(request.resourceType());
  const call = page.waitForRequest(isCall, { timeout: REACTION_MS }).catch(() => null);
  await page.keyboard.press('Enter');
  await sleep(REACTION_MS);
  const content = await contentOf(box);
  if (withoutSpaces(content) !== withoutSpaces(typed)) return true;
  const madeNewLine = content !== typed;
  return !madeNewLine && ((await call) !== null || (await textLength(page)) !== length);
}

/** Sends prompts, and remembers from page to page whether Enter does that or a button. */
export class Sender {
  readonly #settings: SendSettings;
  #sendsByEnter: boolean | undefined;

  constructor(settings: SendSettings) {
    this.#settings = settings;
    if (settings.send) this.#sendsByEnter = false;
  }

  async send(page: Page, prompt: string): Promise<void> {
    const box = await type(page, prompt, this.#settings);
    if (this.#sendsByEnter) return page.keyboard.press('Enter');
    if (this.#sendsByEnter === false) return this.#clickButton(box);
    this.#sendsByEnter = await tryEnter(page, box);
    if (!this.#sendsByEnter) await this.send(page, prompt);
  }

  async #clickButton(box: TextBox): Promise<void> {
    const { send } = this.#settings;
    const button = send
      ? box.frame.locator(send).filter({ visible: true }).first()
      : await findSendButton(box);
    if (!button)
      throw new Error('Enter did not send the prompt, and no button was found. Name it with --send.');
    await button.click().catch((cause: unknown) => {
      const problem = send
        ? `nothing that can be clicked matches --send ${send}`
        : 'the Send button could not be clicked';
      throw new Error(`${problem}. Check --send, or close what covers the button with --setup.`, { cause });
    });
  }
}
