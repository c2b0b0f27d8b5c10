// A scenario's `run` returns all that the page could see. Its `reports` are the outcomes that the tap must give.
// `allow` blurs a known difference in one browser; docs/compatibility.md lists each.
import endings from './endings.js';
import reading from './reading.js';
import requests from './requests.js';
import responses from './responses.js';
import { eventSource, webSocket } from './sockets.js';
import xhr from './xhr.js';

const GROUPS = [
  ['reading', 'fetch', reading],
  ['responses', 'fetch', responses],
  ['requests', 'fetch', requests],
  ['endings', 'fetch', endings],
  ['XHR', 'xhr', xhr],
  ['EventSource', 'eventsource', eventSource],
  ['WebSocket', 'websocket', webSocket],
];

export const scenarios = GROUPS.flatMap(([group, transport, members]) =>
  Object.entries(members).map(([name, scenario]) => ({ title: `${group}: ${name}`, transport, ...scenario })),
);
