// Aborts, cancels and failures at each stage. The server must see each hang-up.
import {
  ANSWER,
  BEAT,
  BREAKING,
  CUT,
  FIRST,
  GATE,
  HELD,
  POST,
  REST,
  event,
  pause,
  sleep,
} from '../../support/plans.js';
import { attempt, readAll } from './observing.js';

class StopPressed extends Error {}

const SILENT = { steps: [GATE, FIRST] };

/** One scenario for each kind of reason. `run` gets the server, with the signal already in `ask`. */
function withEachReason(title, run, traits) {
  const reasons = { 'no reason': undefined, 'an error': new StopPressed('Stop'), 'a string': 'stop' };
  return Object.fromEntries(
    Object.entries(reasons).map(([kind, reason]) => [
      `${title}, with ${kind}`,
      {
        reports: ['aborted'],
        ...traits,
        run(server) {
          const controller = new AbortController();
          const { signal } = controller;
          const ask = (plan) => server.ask(plan, { signal });
          return run({ ...server, ask, signal, abort: () => controller.abort(reason) });
        },
      },
    ]),
  );
}

async function afterFirstRead(response) {
  const reader = (await response).body.getReader();
  await reader.read();
  return reader;
}

/** Firefox closes a cancelled body's connection only when more comes over it. */
const unending = () => (navigator.userAgent.includes('Firefox') ? { steps: [FIRST, pause(50), BEAT] } : HELD);

const cancels = (cancel) => ({
  reports: ['aborted'],
  run: async ({ ask, closed }) => [await attempt(cancel(await ask(unending()))), await closed()],
});

const breaks = (read) => ({
  reports: ['truncated network'],
  async run({ ask, go }) {
    const reading = attempt(read(await ask(BREAKING)));
    await go();
    return reading;
  },
});

/** Whether a promise is rejected already, and with what. */
async function rejection(promise) {
  const order = [];
  await Promise.all([
    promise.catch(() => order.push('rejected')),
    Promise.resolve().then(() => order.push('later')),
  ]);
  return [order, await attempt(promise)];
}

export default {
  ...withEachReason('an abort before the request', ({ ask, abort }) => (abort(), rejection(ask(ANSWER)))),
  ...withEachReason('an abort before the headers', async ({ ask, abort, reached, closed }) => {
    const asking = attempt(ask(SILENT));
    await reached();
    abort();
    return [await asking, await closed()];
  }),
  ...withEachReason('an abort before the first read', async ({ ask, abort, closed }) => {
    const { body } = await ask(HELD);
    await sleep(30);
    abort();
    return [await attempt(body.getReader().read()), await closed()];
  }),
  ...withEachReason('an abort during a read', async ({ ask, abort, closed }) => {
    const reader = await afterFirstRead(ask(HELD));
    const reading = attempt(reader.read());
    abort();
    return [await reading, await attempt(reader.closed), await attempt(reader.cancel()), await closed()];
  }),
  ...withEachReason(
    'an abort during text()',
    async ({ ask, abort, closed }) => {
      const reading = attempt((await ask(HELD)).text());
      abort();
      return [await reading, await closed()];
    },
    // Firefox drops the page's own reason here, and the tap gives it, as the standard says.
    { allow: { firefox: ([{ rejected }, closed]) => [/Abort|stop/i.test(rejected), closed] } },
  ),
  ...withEachReason('an abort before json() and text()', async ({ ask, abort, closed }) => {
    const response = await ask(HELD);
    abort();
    return [
      await rejection(response.json()),
      await attempt(response.text()),
      response.bodyUsed,
      await closed(),
    ];
  }),
  ...withEachReason('an abort while a clone is read', async ({ ask, abort, closed }) => {
    const response = await ask(HELD);
    const reading = [response.clone(), response].map((one) => attempt(readAll(one.body.getReader())));
    abort();
    return [await Promise.all(reading), await closed()];
  }),
  ...withEachReason('an abort through a Request', async ({ url, signal, abort, closed }) => {
    const reader = await afterFirstRead(fetch(new Request(url(HELD), { ...POST, signal })));
    abort();
    return [await attempt(reader.read()), await closed()];
  }),
  ...withEachReason(
    'an abort when all has come and none is read',
    async ({ ask, abort, closed }) => {
      const response = await ask(ANSWER);
      await closed();
      await sleep(100);
      abort();
      return attempt(response.text());
    },
    { reports: ['complete'] },
  ),
  ...withEachReason(
    'an abort after the final event',
    async ({ ask, abort, closed }) => {
      const reader = await afterFirstRead(ask({ steps: [FIRST + REST, GATE] }));
      abort();
      return [await attempt(reader.read()), await closed()];
    },
    { reports: ['complete'] },
  ),
  ...withEachReason(
    'an abort after the end',
    async ({ ask, abort }) => {
      const response = await ask(ANSWER);
      const reader = response.body.getReader();
      await readAll(reader);
      abort();
      return [await attempt(reader.read()), await attempt(reader.closed)];
    },
    { reports: ['complete'] },
  ),
  'a timeout before the headers': {
    reports: ['error timeout'],
    run: async ({ ask, closed }) => [
      await attempt(ask(SILENT, { signal: AbortSignal.timeout(400) })),
      await closed(),
    ],
  },
  'a timeout in the body': {
    reports: ['error timeout'],
    async run({ ask, closed }) {
      const controller = new AbortController();
      const reader = await afterFirstRead(ask(HELD, { signal: controller.signal }));
      const timeout = AbortSignal.timeout(10);
      timeout.onabort = () => controller.abort(timeout.reason);
      return [await attempt(reader.read()), await closed(), timeout.aborted];
    },
  },
  'cancelling the body': cancels(({ body }) => body.cancel('enough')),
  'cancelling a reader': cancels(async (response) => (await afterFirstRead(response)).cancel()),
  'cancelling during a read': cancels(async (response) => {
    const reader = await afterFirstRead(response);
    return Promise.all([reader.read(), reader.cancel(), reader.closed]);
  }),
  'cancelling through a pipe': cancels(({ body }) =>
    body.pipeThrough(new TextDecoderStream()).pipeTo(
      new WritableStream({
        write() {
          throw new StopPressed('in the sink');
        },
      }),
    ),
  ),
  'cancelling both branches of a tee': cancels(({ body }) =>
    Promise.all(body.tee().map((one) => one.cancel())),
  ),
  'cancelling only a clone': {
    reports: ['complete'],
    async run({ ask, go }) {
      const response = await ask(HELD);
      void response.clone().body.cancel();
      await go();
      return response.text();
    },
  },
  'a connection that closes before the headers': {
    reports: ['error network'],
    // A browser may try again, as often as it has idle connections.
    mayRepeat: true,
    run: ({ ask }) => attempt(ask({ steps: [CUT] })),
  },
  'a connection that breaks under a reader': breaks(({ body }) => readAll(body.getReader())),
  'a connection that breaks under text()': {
    ...breaks((response) => response.text()),
    // Firefox calls a reset an abort here, and the tap gives the TypeError that a reader gets.
    allow: { firefox: ({ rejected }) => /TypeError|AbortError/.test(rejected) },
  },
  // Resolving a read looks for `then` on its result, so this is how a page can make one throw.
  'a read that throws': {
    reports: ['aborted'],
    async run({ ask, go, closed }) {
      const stop = new AbortController();
      const reader = await afterFirstRead(ask({ steps: [FIRST, GATE, BEAT] }, { signal: stop.signal }));
      Object.defineProperty(Object.prototype, 'then', {
        configurable: true,
        get() {
          if (!this.value?.byteLength) return undefined;
          delete Object.prototype.then;
          throw new StopPressed('in a getter');
        },
      });
      const reading = attempt(reader.read());
      await go();
      return [{ rejected: (await reading).rejected }, stop.abort(), await closed()];
    },
  },
  'a stream that ends too soon': {
    reports: ['truncated'],
    run: async ({ ask }) => (await ask({ steps: [FIRST] })).text(),
  },
  'an error inside the stream': {
    reports: ['error in-stream'],
    run: async ({ ask }) =>
      (await ask({ steps: [FIRST, pause(5), event({ error: { message: 'Overloaded' } })] })).text(),
  },
  'a failure that the page does not handle': {
    reports: ['aborted'],
    problems: 1,
    async run({ ask }) {
      void ask(ANSWER, { signal: AbortSignal.abort(new StopPressed('unhandled')) });
      await sleep(50);
    },
  },
  'a break in a body that nobody reads': {
    reports: ['truncated network'],
    async run({ ask, go, closed }) {
      await ask(BREAKING);
      await sleep(30);
      await go();
      await closed();
      await sleep(50);
    },
  },
};
