// How a page asks in each protocol, and how it stops. Each takes its server's origin and the scenario's name.
import { randomUUID } from 'node:crypto';
import { post, record } from './recording.js';

const agentFor = (scenario) => (scenario === 'parallel' ? 'parallel' : 'agent');
const json = async (response) => (await response).json();

const graphRun = (scenario) => ({
  assistant_id: agentFor(scenario),
  input: { messages: [{ type: 'human', content: scenario }] },
});

export const langGraphMode = (mode) => (origin, scenario) =>
  record(`${origin}/runs/stream`, { ...graphRun(scenario), stream_mode: [mode], on_disconnect: 'cancel' });

/** The events come on a stream that stays open, and commands go in requests of their own. */
export async function langGraphEvents(origin, scenario) {
  const { thread_id: id } = await json(post(`${origin}/threads`, {}));
  const thread = `${origin}/threads/${id}`;
  let started;
  return record(
    `${thread}/stream/events`,
    { channels: ['messages', 'tools', 'lifecycle'] },
    {
      onOpen: () =>
        (started = json(
          post(`${thread}/commands`, { id: 1, method: 'run.start', params: graphRun(scenario) }),
        )),
      stop: async () => post(`${thread}/runs/${(await started).result.run_id}/cancel`, {}),
      isOver: (body) => /"event": ?"(completed|failed|interrupted)"/.test(body),
    },
  );
}

export const agUi = (origin, scenario) =>
  record(`${origin}/${agentFor(scenario)}`, {
    threadId: randomUUID(),
    runId: randomUUID(),
    messages: [{ id: randomUUID(), role: 'user', content: scenario }],
    state: {},
    tools: [],
    context: [],
    forwardedProps: {},
  });

export const adk = (origin, scenario) =>
  record(`${origin}/run_sse`, {
    appName: agentFor(scenario),
    userId: 'user',
    sessionId: randomUUID(),
    newMessage: { role: 'user', parts: [{ text: scenario }] },
    streaming: true,
  });

const A2A = {
  '1.0': { send: 'SendStreamingMessage', get: 'GetTask', cancel: 'CancelTask', role: 'ROLE_USER', part: {} },
  0.3: {
    send: 'message/stream',
    get: 'tasks/get',
    cancel: 'tasks/cancel',
    role: 'user',
    part: { kind: 'text' },
  },
};

/** Two more scenarios give the response to a request about a task: `get` once it is done, and `cancel`. */
export const a2a = (version, style) => async (origin, scenario) => {
  const { role, part, ...methods } = A2A[version];
  const call = (method, params, stop) =>
    record(
      `${origin}/a2a/${style}/${agentFor(scenario)}`,
      { jsonrpc: '2.0', id: 1, method: methods[method], params },
      { headers: { 'a2a-version': version }, stop },
    );
  const taskIn = (body) => ({ id: /"taskId": ?"([^"]+)"/.exec(body)[1] });
  const text = { get: 'tool', cancel: 'stop' }[scenario] ?? scenario;
  const message = { messageId: randomUUID(), role, parts: [{ ...part, text }] };
  let cancelled;
  const stream = await call(
    'send',
    { message },
    async (body) => (cancelled = await call('cancel', taskIn(body))),
  );
  if (scenario === 'get') return call('get', taskIn(stream.chunks.map(([, text]) => text).join('')));
  return scenario === 'cancel' ? cancelled : stream;
};
