// Runs in a page, as `window.kit`: the scripted server's plans, and a chat that shows what it is sent.
import * as plans from './plans.js';

const { ANSWER, POST, scripted, sleep, until } = plans;

const reports = [];
addEventListener('streamgauge:report', ({ detail }) => reports.push(detail));

const problems = [];
addEventListener('error', ({ message }) => problems.push(`error: ${message}`));
addEventListener('unhandledrejection', ({ reason }) => problems.push(`unhandled: ${reason}`));

const bubble = (parent = document.body) => parent.appendChild(document.createElement('p'));

/** The answer's text in these events of an OpenAI stream. */
const textIn = (events) => [...events.matchAll(/"content":"(.*?)"/g)].map(([, text]) => text).join('');

/** Shows a response as it comes, and resolves with its text. */
async function show(response, parent) {
  const shown = bubble(parent);
  const reader = (await response).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read, all = ''; !(read = await reader.read()).done;)
    shown.textContent = textIn((all += read.value));
  return shown.textContent;
}

/** Waits for `count` reports, and then long enough for one too many. It empties the list. */
async function take(count, list = reports) {
  await until(() => list.length >= count, `${count} reports`);
  await sleep(200);
  return list.splice(0);
}

let cases = 0;
const server = () => scripted(`${Math.round(performance.timeOrigin)}-${cases++}`);

window.kit = {
  ...plans,
  ...{ reports, problems, bubble, textIn, show, take, server },
  /** An observer's list of reports, which has its `stop`. */
  observing(options, library = window.streamgauge) {
    const list = [];
    list.stop = library.observe((report) => list.push(report), { tokenizer: 'estimate', ...options });
    return list;
  },
  chat: (send = fetch, plan = ANSWER, path = undefined) => show(send(server().url(plan, path), POST)),
  /** Resolves once the engine has loaded. */
  async warmUp(library = window.streamgauge) {
    await library.start({ tokenizer: 'estimate' }).end();
    reports.length = 0;
  },
};
