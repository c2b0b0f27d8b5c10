// One made-up answer, in the events of four chat applications.
import { sse, words } from './paced.js';

export const REASONING = 'They ask "why".\nIt\'s the Moon & the Sun.';
export const ANSWER =
  'Tides rise twice a day because the Moon pulls the near side of the Earth harder than the far side.';
const ARGUMENT_PIECES = ['{"port":', '"Brest"', '}'];
export const ARGUMENTS = ARGUMENT_PIECES.join('');
const usage = { prompt_tokens: 21, completion_tokens: 34 };

const named = (event, data) => `event: ${event}\n${sse(data)}`;
const soFar = (text) => words(text).map((_, index, all) => all.slice(0, index + 1).join(''));

const ENTITIES = { '&': '&amp;', '>': '&gt;', '"': '&quot;', "'": '&#x27;' };
function details(reasoning, done) {
  const quoted = reasoning.replace(/^/gm, '> ').replace(/[&>"']/g, (character) => ENTITIES[character]);
  const head = done
    ? 'done="true" duration="1">\n<summary>Thought for 1 seconds'
    : 'done="false">\n<summary>Thinking…';
  return `<details type="reasoning" ${head}</summary>\n${quoted}\n</details>`;
}
const markdown = (answer) => `${details(REASONING, true)}\n${answer}`;
const items = (reasoning, answer) => [
  { type: 'reasoning', content: [{ type: 'output_text', text: reasoning }] },
  ...(answer ? [{ type: 'message', content: [{ type: 'output_text', text: answer }] }] : []),
];
const completion = (data) => ({ type: 'chat:completion', data });
const response = (name) => (delta) => ({
  type: 'response:completion',
  data: { type: `response.${name}.delta`, delta },
});
const ending = (whole) => [{ usage }, { done: true, title: 'Tides', ...whole }].map(completion);

export const openWebUi = {
  answers: {
    markdown: [
      { type: 'status', data: { description: 'Searching the web' } },
      ...soFar(REASONING).map((text) => completion({ content: details(text, false) })),
      ...soFar(ANSWER).map((text) => completion({ content: markdown(text) })),
      ...ending({ content: markdown(ANSWER) }),
    ],
    items: [
      ...soFar(REASONING).map((text) => completion({ output: items(text) })),
      ...soFar(ANSWER).map((text) => completion({ output: items(REASONING, text) })),
      ...ending({ output: items(REASONING, ANSWER) }),
    ],
    chat: [
      ...words(REASONING).map((text) =>
        completion({ choices: [{ delta: { content: null, reasoning_content: text } }] }),
      ),
      ...words(ANSWER).map((content) => completion({ choices: [{ delta: { content } }] })),
      ...ending({ content: markdown(ANSWER) }),
    ],
    responses: [
      ...words(REASONING).map(response('reasoning_text')),
      ...['', ...ARGUMENT_PIECES].map(response('function_call_arguments')),
      ...words(ANSWER).map(response('output_text')),
      ...ending({ output: items(REASONING, ANSWER) }),
    ],
  },
  stopped: [completion({ content: 'Tides' }), { type: 'chat:tasks:cancel' }],
  failure: [
    completion({ content: 'Tides' }),
    { type: 'chat:message:error', data: { error: { content: 'Overloaded' } } },
  ],
};

const step = (event, delta) => named('message', { event, data: { id: 'step', delta } });
const created = named('message', {
  created: true,
  message: { sender: 'User', text: 'Why are there tides?' },
});
const callChunks = [
  { name: 'tides', id: 'call', args: '' },
  ...['', ...ARGUMENT_PIECES].map((args) => ({ args })),
];

export const libreChat = {
  run: [
    created,
    ...words(REASONING).map((think) => step('on_reasoning_delta', { content: [{ type: 'think', think }] })),
    ...callChunks.map((call) => step('on_run_step_delta', { type: 'tool_calls', tool_calls: [call] })),
    named('message', {
      event: 'on_run_step_completed',
      data: { result: { tool_call: { output: '6.1 m' } } },
    }),
    ...words(ANSWER).map((text) => step('on_message_delta', { content: [{ type: 'text', text }] })),
    named('message', { final: true, responseMessage: { content: [{ type: 'text', text: ANSWER }] } }),
  ],
  stopped: [created, named('message', { final: true, aborted: true })],
  failure: [created, named('error', { error: 'Overloaded' })],
};

export const dify = {
  chat: [
    'event: ping\n\n',
    ...words(`<think>${REASONING}</think>${ANSWER}`).map((answer) => sse({ event: 'agent_message', answer })),
    sse({ event: 'agent_thought', thought: ANSWER }),
    sse({ event: 'message_end', metadata: { usage } }),
  ],
  workflow: [
    sse({ event: 'workflow_started', data: { inputs: {} } }),
    ...words(ANSWER).map((text) => sse({ event: 'text_chunk', data: { text } })),
    sse({ event: 'node_finished', data: { outputs: { text: ANSWER } } }),
    sse({ event: 'workflow_finished', data: { status: 'succeeded', outputs: { text: ANSWER } } }),
  ],
  failure: [
    sse({ event: 'message', answer: 'Tides' }),
    sse({ event: 'error', status: 500, message: 'Overloaded' }),
  ],
};

const tuple = (message, event = 'messages') => named(event, [message, { langgraph_node: 'agent' }]);
const metadata = named('metadata', { run_id: 'run', attempt: 1 });

export const langGraph = {
  run: [
    metadata,
    named('values', { messages: [{ type: 'human', content: 'Why are there tides?' }] }),
    ...words(REASONING).map((thinking) =>
      tuple({ type: 'AIMessageChunk', content: [{ type: 'thinking', thinking }] }),
    ),
    ...callChunks.map((call) => tuple({ type: 'AIMessageChunk', content: '', tool_call_chunks: [call] })),
    tuple({ type: 'tool', content: '6.1 m', tool_call_id: 'call' }),
    ...words(ANSWER).map((content) => tuple({ type: 'ai', content }, 'messages|writer:1')),
    named('values', { messages: [{ type: 'ai', content: ANSWER }] }),
  ],
  failure: [
    metadata,
    tuple({ type: 'ai', content: 'Tides' }),
    named('error', { error: 'Error', message: 'Overloaded' }),
  ],
};
