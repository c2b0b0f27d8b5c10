// The page around each provider's client. Only the listener below has to do with streamgauge.
import type { Report } from 'streamgauge';
import { figuresOf } from './figures.js';

export interface Question {
  prompt: string;
  baseUrl: string;
  apiKey: string;
  model: string;
}

// streamgauge reads nothing that is sent from a form with a key in it, so the provider has a form of its own.
const PAGE = `
  <form>
    <input name="prompt" aria-label="Message" value="Why is the sky blue?" required />
    <button>Send</button>
  </form>
  <form>
    <details>
      <summary>Provider</summary>
      <label>Base URL <input name="baseUrl" required /></label>
      <label>API key <input name="apiKey" type="password" value="none" autocomplete="off" required /></label>
      <label>Model <input name="model" value="mock" required /></label>
    </details>
  </form>
  <p id="answer" aria-live="polite"></p>
  <dl id="figures"></dl>
  <details><summary>What the client returned</summary><pre id="result"></pre></details>
  <details><summary>The report</summary><pre id="report"></pre></details>`;

const main = document.querySelector('main') as HTMLElement;
main.insertAdjacentHTML('beforeend', PAGE);
(main.querySelector('[name=baseUrl]') as HTMLInputElement).defaultValue = main.dataset.baseUrl ?? '';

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
  const [form, provider] = [...document.forms] as [HTMLFormElement, HTMLFormElement];
  const button = form.querySelector('button') as HTMLButtonElement;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const entries = [...new FormData(form), ...new FormData(provider)];
    const fields = Object.fromEntries(entries) as Record<keyof Question, string>;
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
