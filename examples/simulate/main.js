// In an app this is 'streamgauge/simulate'. Importing it also defines <streamgauge-player>.
import { simulateFetch } from '../../dist/simulate.js';

const form = document.querySelector('form');
const answer = document.querySelector('#answer');
const problem = document.querySelector('#problem');
let running;

/** The page's own code, which cannot tell this `fetch` from the real one. */
async function ask(fetch, signal) {
  const response = await fetch('/api/chat', { method: 'POST', signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  answer.textContent = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) answer.append(read.value);
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  problem.textContent = '';
  try {
    const fetch = simulateFetch(
      { ttftMs: 600, tokensPerSecond: form.elements.rate.value, jitter: 0.5 },
      {
        format: 'text',
        answerTokens: 120,
        fail: form.elements.cut.checked ? { kind: 'network' } : undefined,
      },
    );
    running?.abort();
    running = new AbortController();
    await ask(fetch, running.signal);
  } catch (error) {
    if (error.name !== 'AbortError') problem.textContent = error.message;
  }
});
