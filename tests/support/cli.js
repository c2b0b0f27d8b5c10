// Runs the built command, and serves chat pages for it to audit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { dist } from '../../scripts/paths.js';

/** Resolves with `status`, `stdout` and `stderr`. The promise has the process as `child`. */
export function streamgauge(args, { input, env, cwd } = {}) {
  const child = spawn(process.execPath, [join(dist, 'cli.js'), ...args.map(String)], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, STREAMGAUGE_API_KEY: undefined, ...env },
  });
  child.stdin.end(input);
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...printed }));
  return Object.assign(ended, { child });
}

/** For a command that runs a server. `close` ends it, and resolves as `streamgauge` does. */
export async function startCommand(args, options) {
  const running = streamgauge(args, options);
  const failed = running.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [url] = await Promise.race([once(createInterface(running.child.stdout), 'line'), failed]);
  return { url, child: running.child, close: () => (running.child.kill(), running) };
}

export const startServe = (...args) => startCommand(['serve', ...args]);

/** Runs in the page. The query asks for faults: `delay` and `freeze` in milliseconds, and `every` nth token drawn. */
async function ask(modelUrl, log, content) {
  const { delay = 0, freeze = 0, every = 1 } = Object.fromEntries(new URLSearchParams(location.search));
  const bubble = log.appendChild(document.createElement('p'));
  await new Promise((resolve) => setTimeout(resolve, delay));
  const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content }] });
  const response = await fetch(`${modelUrl}/v1/chat/completions`, { method: 'POST', body });
  let [text, tokens, rest] = ['', 0, ''];
  for await (const read of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + read).split('\n');
    rest = lines.pop();
    for (const line of lines.filter((line) => line.startsWith('data: {'))) {
      const token = JSON.parse(line.slice(6)).choices[0].delta.content;
      if (!token) continue;
      text += token;
      if (tokens++ % every === 0) bubble.textContent = text;
      if (tokens === 10) for (const until = performance.now() + +freeze; performance.now() < until;);
    }
  }
  if (bubble.textContent !== text) bubble.textContent = text;
}

const PLAIN_FORM = `<form><input placeholder="Message"></form><script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    ask(event.target[0].value);
    event.target.reset();
  };
</script>`;

/** A chat with the model at `modelUrl`. `controls` is markup whose script calls `ask(prompt)`. */
export const chatPage = (modelUrl, controls = PLAIN_FORM) => `<!doctype html><title>Chat</title>
<meta name="viewport" content="width=device-width"><div id="log"></div>
<script>const ask = (prompt) => (${ask})('${modelUrl}', log, prompt);</script>${controls}`;
