// Responses of every kind.
import { ANSWER, FIRST, JSON_TYPE, POST, REST, event } from '../../support/plans.js';
import { attempt, describeResponse } from './observing.js';

async function look(pending) {
  const response = await pending;
  return [describeResponse(response), describeResponse(response.clone()), await attempt(response.text())];
}

const answers = (plan, ...reports) => ({ reports, run: ({ ask }) => look(ask(plan)) });

/** Any response that is not measured must be the browser's own, with nothing added. */
const untouched = (plan, path, ...reports) => ({
  reports,
  async run({ url }) {
    const response = await fetch(url(plan, path), POST);
    return [Object.getPrototypeOf(response) === Response.prototype, await look(response)];
  },
});

const redirect = (status, location) => ({ status, headers: { location } });

export default {
  'a plain answer': answers(ANSWER, 'complete'),
  'a status and a text of its own': answers({ ...ANSWER, status: 201, statusText: 'Thinking' }, 'complete'),
  'a compressed answer': answers({ gzip: true, steps: [FIRST, REST] }, 'complete'),
  'a cookie and a repeated header': answers(
    { ...ANSWER, headers: { 'set-cookie': 'a=b; Max-Age=0', 'x-twice': ['one', 'two'] } },
    'complete',
  ),
  'a status text that is not ASCII': answers({ ...ANSWER, statusText: 'Très bien' }, 'complete'),
  'an empty stream': answers({}, 'truncated'),
  'status 204': untouched({ status: 204 }),
  'status 205': untouched({ status: 205 }),
  'status 304': untouched({ status: 304 }, 'events'),
  'status 429': untouched(
    { status: 429, headers: JSON_TYPE, steps: ['{"error":{}}'] },
    undefined,
    'error http',
  ),
  'status 502': untouched(
    { status: 502, headers: { 'content-type': 'text/html' }, steps: ['<h1>Bad gateway</h1>'] },
    undefined,
    'error http',
  ),
  'an ordinary request': untouched({ headers: JSON_TYPE, steps: ['{"saved":true}'] }, 'settings'),
  'an ordinary reply from a path like a model’s': answers({ headers: JSON_TYPE, steps: ['{"saved":true}'] }),
  'an empty reply from a path like a model’s': answers({
    status: 202,
    headers: { 'content-type': 'text/plain', 'content-length': 0 },
  }),
  'a notification feed': {
    reports: [],
    run: ({ url }) => look(fetch(url({ steps: [event({ unread: 3 }), event({ unread: 4 })] }, 'feed'))),
  },
  'a HEAD request': { reports: [], run: ({ url }) => look(fetch(url({}, 'feed'), { method: 'HEAD' })) },
  'a data: URL': { reports: [], run: () => look(fetch('data:text/event-stream,data:%201%0A%0A')) },
  'an answer from an unknown path': {
    reports: ['complete'],
    run: ({ url }) => look(fetch(url(ANSWER, 'talk'), POST)),
  },
  'a redirect that keeps the method': {
    reports: ['complete'],
    run: ({ ask, url }) => look(ask(redirect(307, url(ANSWER, 'moved')))),
  },
  'a redirect to another origin': {
    reports: ['complete'],
    run: ({ ask, url, otherOrigin }) => look(ask(redirect(303, otherOrigin + url(ANSWER, 'moved')))),
  },
  'a manual redirect': {
    reports: [],
    run: ({ ask }) => look(ask(redirect(307, '/nowhere'), { redirect: 'manual' })),
  },
  'a forbidden redirect': {
    reports: ['error network'],
    run: ({ ask }) => attempt(ask(redirect(307, '/nowhere'), { redirect: 'error' })),
  },
  'another origin, with a preflight and a hidden header': {
    reports: ['complete'],
    run: ({ url, otherOrigin }) =>
      look(
        fetch(otherOrigin + url({ ...ANSWER, headers: { 'x-hidden': 'yes' } }), {
          ...POST,
          headers: JSON_TYPE,
        }),
      ),
  },
  'another origin that does not allow us': {
    reports: ['error network'],
    run: ({ url, otherOrigin }) => attempt(fetch(otherOrigin + url({ ...ANSWER, cors: false }), POST)),
  },
  'an opaque response': {
    reports: [],
    run: ({ url, otherOrigin }) =>
      look(
        fetch(otherOrigin + url({ ...ANSWER, headers: { 'content-type': 'image/png' } }), {
          ...POST,
          mode: 'no-cors',
        }),
      ),
  },
};
