// Runs scenarios in a page that may or may not have the tap.
import { scripted, sleep, until } from '../../support/plans.js';
import { describeError } from './observing.js';
import { scenarios } from './scenarios.js';

const HUNG_MS = 20_000;

const problems = [];
addEventListener('error', ({ message }) => problems.push(`error: ${message}`));
addEventListener('unhandledrejection', ({ reason }) => problems.push(`unhandled: ${describeError(reason)}`));
console.warn = (...parts) => problems.push(`warning: ${parts.join(' ')}`);

const reports = [];
/** Requests that the engine still holds. One that is never let go would cost a timer and memory for ever. */
const running = new Map();
let current;
window.streamgauge?.observe(
  (report) => {
    running.delete(report.id);
    reports.push(report);
  },
  {
    root: null,
    match: '/socket?',
    extract: (data, { url }) => (url.startsWith('ws:') ? data : undefined),
    describe: ({ url, headers }) => ({
      labels: { house: headers.get('x-house'), scenario: /case\/([^/]+)/.exec(url)?.[1] },
    }),
    onUpdate: ({ id, stage }) =>
      stage === 'dropped' ? running.delete(id) : running.set(id, running.get(id) ?? current),
  },
);

window.runScenario = async (index, name, otherOrigin) => {
  current = scenarios[index].title;
  const hung = new Promise((_, fail) => setTimeout(fail, HUNG_MS, new Error('it hung')));
  const seen = await Promise.race([scenarios[index].run({ ...scripted(name), otherOrigin }), hung]);
  // An unhandled rejection is announced in a later task.
  await sleep(5);
  // Some messages quote the URL.
  return JSON.parse(JSON.stringify({ seen, problems: problems.splice(0) }).replaceAll(name, 'case'));
};

window.finish = async () => {
  await window.streamgauge?.start({ root: null }).end();
  await until(() => running.size === 0).catch(String);
  return { reports, unfinished: [...running.values()], problems };
};
