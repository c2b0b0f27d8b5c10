// The page around each provider's client. Only the listener below has to do with streamgauge.
import type { Report } from 'streamgauge';
import { figuresOf } from './figures.js';

export interface Question {
  prompt: string;
  baseUrl: string;
  apiKey: string;
  model: string;
}

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const element = (tag: string, textContent: string): HTMLElement =>
  Object.assign(document.createElement(tag), { textContent });

addEventListener('streamgauge:report', (event) => {
  const report = (event as CustomEvent<Report>).detail;
  const rows = figuresOf(report).flatMap(([name, text]) => [element('dt', name), element('dd', text)]);
  byId('figures').replaceChildren(...rows);
  byId('report').textContent = JSON.stringify(report, null, 2);
});

/** Calls `ask` for each message. It passes each piece of the answer to `show`, and returns the client's result. */
export function onQuestion(
  ask: (question: Question, show: (text: string) => void) => Promise<unknown>,
): void {
  const form = document.querySelector('form') as HTMLFormElement;
  const button = form.querySelector('button') as HTMLButtonElement;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(form)) as Record<keyof Question, string>;
    for (const id of ['answer', 'figures', 'result', 'report']) byId(id).replaceChildren();
    button.disabled = true;
    try {
      const question = { ...fields, baseUrl: new URL(fields.baseUrl, location.href).href };
      const result = await ask(question, (text) => byId('answer').append(text));
      byId('result').textContent = JSON.stringify(result, null, 2);
    } catch (error) {
      byId('answer').textContent = byId('result').textContent = String(error);
    } finally {
      button.disabled = false;
    }
  });
}
