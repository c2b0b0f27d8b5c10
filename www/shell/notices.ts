// The page's two live regions: a problem stays until it is dismissed, a status fades by itself.
import { type Child, button, fill, h } from '../ui/dom.js';

const STATUS_MS = 5000;
const problem = document.getElementById('problem') as HTMLElement;
const status = document.getElementById('status') as HTMLElement;
let statusTimer: number | undefined;

export function clearProblem(): void {
  problem.replaceChildren();
}

export function showProblem(...content: Child[]): void {
  fill(problem, h('div', {}, ...content), button('Dismiss', clearProblem));
}

export function showStatus(message: string): void {
  status.textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => status.replaceChildren(), STATUS_MS);
}
