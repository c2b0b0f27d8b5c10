import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { marked } from 'marked';
import OpenAI from 'openai';
import { benchmark, promptLengths, readResult, toMarkdown } from '../../dist/benchmark.js';
import { toCsv } from '../../dist/export.js';
import { ANSWERS, fakeModel, refusing } from '../support/fake-model.js';
import { chatEvent, chatWrites, paced, sse } from '../support/paced.js';
import { eventually } from '../support/receiver.js';
import { serve } from '../support/server.js';

const server = await serve();
after(server.close);

let made = 0;
/** An OpenAI-compatible endpoint of its own. */
function endpointFor(answer) {
  const model = (server.routes[`/${++made}/chat/completions`] = fakeModel(answer));
  return { endpoint: { url: `${server.origin}/${made}` }, requests: model.requests };
}

const run = (endpoint, options) =>
  benchmark({
    endpoints: [endpoint].flat(),
    promptTokens: options?.prompts ? undefined : 40,
    outputTokens: 20,
    runs: 1,
    warmup: 0,
    ...options,
  });
const promptsIn = (requests) => requests.map(({ body }) => body.messages[0].content);
const codesOf = ({ problems }) => problems.map(({ code }) => code);
const replying = (type, body) => (_, response) => response.writeHead(200, { 'content-type': type }).end(body);
const withUsage = (usage) =>
  paced([[0, chatEvent({ content: 'Hi' }, 'length') + sse({ choices: [], usage }) + sse('[DONE]')]]);
const neverEnding = (_, response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chatEvent({ content: 'Hi' }));

const SYSTEM = { role: 'system', content: 'Be brief.' };
const USER = { role: 'user', content: 'Hello' };
const SDKS = {
  openai: {
    path: '/v1/chat/completions',
    keyHeader: 'authorization',
    ask: () =>
      new OpenAI({ apiKey: 'key', baseURL: `${server.origin}/v1` }).chat.completions.create({
        model: 'm',
        messages: [SYSTEM, USER],
        max_tokens: 20,
        stream: true,
        stream_options: { include_usage: true },
      }),
  },
  anthropic: {
    path: '/v1/messages',
    keyHeader: 'x-api-key',
    ask: () =>
      new Anthropic({ apiKey: 'key', baseURL: server.origin }).messages.create({
        model: 'm',
        system: SYSTEM.content,
        messages: [USER],
        max_tokens: 20,
        stream: true,
      }),
  },
  gemini: {
    path: '/v1beta/models/m:streamGenerateContent',
    keyHeader: 'x-goog-api-key',
    ask: () =>
      new GoogleGenAI({
        apiKey: 'key',
        httpOptions: { baseUrl: server.origin },
      }).models.generateContentStream({
        model: 'm',
        contents: USER.content,
        config: { maxOutputTokens: 20, systemInstruction: { parts: [{ text: SYSTEM.content }] } },
      }),
  },
};

for (const [api, { path, keyHeader, ask }] of Object.entries(SDKS)) {
  test(`the ${api} request is the one that its own SDK makes`, async () => {
    const { requests } = (server.routes[path] = fakeModel(ANSWERS[api]));
    for await (const event of await ask()) assert.ok(event);
    const { reports } = await run(
      { api, url: server.origin, model: 'm', apiKey: ' key\n' },
      { prompts: [[SYSTEM, USER]], cache: 'warm' },
    );

    const [theirs, ours] = requests;
    if (api === 'anthropic') {
      // The API takes the key in either header. Servers that imitate it know the older one.
      theirs.headers[keyHeader] = theirs.headers.authorization.replace('Bearer ', '');
      theirs.body.messages[0].content = [
        { type: 'text', text: USER.content, cache_control: { type: 'ephemeral' } },
      ];
    }
    const essence = ({ url, headers, body }) => [url, headers[keyHeader], headers['anthropic-version'], body];
    assert.deepEqual(essence(ours), essence(theirs));
    assert.deepEqual([reports[0].outcome, reports[0].tokens.output], ['complete', 20]);
  });
}

test('Ollama gets its own body, with extra fields merged in and null ones removed', async () => {
  const { requests } = (server.routes['/api/chat'] = fakeModel(ANSWERS.ollama));
  const body = { options: { num_ctx: 16_384 }, stream: null };
  const { reports } = await run(
    { api: 'ollama', url: `${server.origin}/`, model: 'm', body },
    { prompts: ['Hello'], cache: 'warm' },
  );
  assert.deepEqual(requests[0].body, {
    model: 'm',
    messages: [USER],
    options: { num_predict: 20, num_ctx: 16_384 },
  });
  assert.equal(reports[0].tokens.output, 20);
});

test("a request of one's own is read through extract", async () => {
  const { requests } = (server.routes['/house'] = fakeModel(
    paced([
      [0, sse({ w: 'one two' })],
      [20, sse({ end: true })],
    ]),
  ));
  const endpoint = {
    url: `${server.origin}/house`,
    request: ({ prompt, outputTokens }) => ({ body: JSON.stringify({ ask: prompt, most: outputTokens }) }),
    extract: ({ w, end }) => ({ answer: w, done: end }),
  };
  const { reports, endpoints } = await run(endpoint, { prompts: ['Hello'], cache: 'warm' });
  assert.deepEqual(
    [requests[0].body, reports[0].tokens.output, endpoints[0].api],
    [{ ask: 'Hello', most: 20 }, 2, 'custom'],
  );
});

test('generated prompts have exactly the length asked for, and start afresh unless the cache is to be warm', async () => {
  for (const promptTokens of [32, ...promptLengths]) {
    const { endpoint, requests } = endpointFor();
    await run(endpoint, { promptTokens, runs: 3 });
    assert.deepEqual(
      promptsIn(requests).map((prompt) => encode(prompt).length),
      Array(3).fill(promptTokens),
    );
    assert.equal(new Set(promptsIn(requests).map((prompt) => prompt.split(' ', 6).join())).size, 3);
    for (const word of new Set(promptsIn(requests)[0].split(' '))) assert.equal(encode(word).length, 1, word);
  }
  const { endpoint, requests } = endpointFor();
  await run(endpoint, { runs: 3, cache: 'warm' });
  assert.equal(new Set(promptsIn(requests)).size, 1);
});

test("one's own prompts are used in turn, and each is warmed first", async () => {
  const [warm, cold] = [endpointFor(), endpointFor()];
  const { reports } = await run(warm.endpoint, {
    prompts: ['a', 'b'],
    runs: 3,
    cache: 'warm',
    warmup: undefined,
  });
  assert.deepEqual([promptsIn(warm.requests).join(''), reports.length], ['ababa', 3]);
  await run(cold.endpoint, { prompts: ['a'], runs: 2 });
  assert.equal(new Set(promptsIn(cold.requests).filter((prompt) => prompt.endsWith(']\na'))).size, 2);
});

test('each load goes on through the prompts, and all of them are warmed', async () => {
  const { endpoint, requests } = endpointFor();
  const sweep = { prompts: [...'abcdef'], runs: 2, concurrency: [1, 2], cache: 'warm', warmup: undefined };
  const { workload } = await run(endpoint, sweep);
  const sent = promptsIn(requests);
  assert.deepEqual([sent.slice(0, 6).join(''), sent.slice(6).sort().join('')], ['abcdab', 'cd']);
  assert.deepEqual([workload.ownPromptsSent, workload.repeatedRequests], [4, 4]);
});

test('a key in the path is in no result, and an answer whose end is unknown is no failure', async () => {
  server.routes['/sk-SECRET/chat/completions'] = fakeModel();
  const result = await run(['sk-SECRET', 'sk-SECRET2'].map((key) => ({ url: `${server.origin}/${key}` })));
  assert.deepEqual(
    [codesOf(result), result.endpoints[0].url],
    [['not-found'], `${server.origin}/*/chat/completions`],
  );
  assert.doesNotMatch(JSON.stringify(result), /SECRET/);

  const saved = JSON.parse(readFileSync(new URL('../fixtures/www/benchmark-v1.json', import.meta.url)));
  const baselines = async () =>
    (await readResult(JSON.stringify(saved))).steps.map(({ baseline }) => baseline);
  const expected = await baselines();
  for (const report of saved.reports) report.outcome = 'unknown';
  assert.deepEqual([await baselines(), expected.some(Boolean)], [expected, true]);
});

test('the workload is what was sent, and not what was given', async () => {
  const prompts = [...Array(30).keys()].map((index) => `Question ${index}`);
  const result = await run(endpointFor().endpoint, { prompts, runs: 8, warmup: 1, cache: 'warm' });
  assert.deepEqual([result.workload.ownPromptsSent, result.workload.repeatedRequests], [8, 1]);
  assert.deepEqual(
    result.problems.map(({ code, count }) => [code, count]),
    [['cache-miss', 7]],
  );
  assert.match(toMarkdown(result), /8 of 30.given prompts, .* in 1 of 8.requests/);

  const wide = await run(endpointFor().endpoint, {
    prompts,
    concurrency: 4,
    warmup: undefined,
    cache: 'warm',
  });
  assert.match(
    toMarkdown(wide),
    /4 of 30.given prompts, .*\(warm cache\).* 4.requests for each row, after 4/,
  );
});

test('hidden reasoning and a cache that only one endpoint has are pointed out', async () => {
  const usage = { prompt_tokens: 40, completion_tokens: 20 };
  const endpoints = Object.entries({
    plain: usage,
    thinks: { ...usage, completion_tokens_details: { reasoning_tokens: 19 } },
    caches: { ...usage, prompt_tokens_details: { cached_tokens: 32 } },
  }).map(([name, counts]) => ({ ...endpointFor(withUsage(counts)).endpoint, name }));
  const { problems } = await run(endpoints, { cache: 'warm', warmup: 1 });
  assert.deepEqual(
    problems.map(({ code, endpoint }) => `${endpoint} ${code}`),
    ['thinks hidden-reasoning', 'caches cache-hit'],
  );
  assert.deepEqual(codesOf(await run(endpoints[2], { cache: 'warm', warmup: 1 })), []);
  assert.deepEqual(codesOf(await run(endpoints[2])), ['cache-hit']);
});

test('a sweep holds each concurrency, and reports its progress', async () => {
  const { endpoint, requests } = endpointFor(async (request, response, index) => {
    if (index >= 3) await eventually(() => requests.length === 11);
    await ANSWERS.openai(request, response);
  });
  const progress = [];
  const result = await run(endpoint, {
    concurrency: [1, 8],
    runs: 2,
    warmup: 1,
    onProgress: (update) => progress.push(update),
  });

  assert.deepEqual(
    requests.map(({ open }) => open),
    [1, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8],
  );
  assert.deepEqual(
    result.steps.map(({ concurrency, summary }) => [concurrency, summary.requests]),
    [
      [1, 2],
      [8, 8],
    ],
  );
  const [alone, together] = result.steps.map(({ summary }) => summary.meanConcurrency);
  assert.ok(alone < 1.1 && together > 4, `${alone} and ${together}`);
  assert.deepEqual(
    progress.filter(({ report }) => report).map(({ done, total }) => [done, total]),
    [...Array(11).keys()].map((index) => [index + 1, 11]),
  );
  assert.deepEqual(
    [progress[1].stage, progress.at(-1).report.labels.concurrency, result.problems],
    ['warmup', '8', []],
  );
});

test('at a set rate, requests start without waiting for earlier ones', async () => {
  const held = [];
  const { endpoint, requests } = endpointFor((...request) => {
    if (held.push(request) === 5) for (const each of held) ANSWERS.openai(...each);
  });
  const { reports, steps } = await run(endpoint, { requestsPerSecond: 10, runs: 5 });
  assert.deepEqual([requests[4].open, steps[0].requestsPerSecond, steps[0].summary.failures], [5, 10, 0]);
  assert.ok(reports[4].startedAt - reports[0].startedAt > 200);
});

test('a sender that falls behind the rate says so', async () => {
  const { endpoint } = endpointFor();
  const blockThread = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
  const request = () => blockThread() && { body: '{}' };
  const { problems } = await run(
    { url: `${endpoint.url}/chat/completions`, request },
    { requestsPerSecond: 100, runs: 2 },
  );
  assert.deepEqual(
    problems.map(({ code }) => code),
    ['behind-schedule'],
  );
});

test('endpoints take turns, never overlap, and are compared with the first', async () => {
  const writes = (gapMs) => paced(chatWrites(Array(5).fill(' one two three four'), { firstAtMs: 0, gapMs }));
  const [slow, fast] = [endpointFor(writes(60)), endpointFor(writes(5))];
  const result = await run(
    [
      { ...slow.endpoint, name: 'A' },
      { ...fast.endpoint, name: 'B' },
    ],
    { runs: 6 },
  );
  assert.equal(result.reports.map(({ labels }) => labels.endpoint).join(''), 'ABBAABBAABBA');
  assert.deepEqual(
    result.steps.map(({ comparison }) => comparison?.endMs.verdict),
    [undefined, 'better'],
  );
  assert.match(toMarkdown(result), /\| B \| 1 \| A \|.* to .*better \|/);
  assert.deepEqual(await readResult(Buffer.from(`\ufeff${JSON.stringify(result)}`, 'utf16le')), result);
  await assert.rejects(
    readResult(JSON.stringify({ ...result, reports: [] })),
    /reports of steps\[0\] are missing/,
  );
  const damaged = result.reports.with(1, { ...result.reports[1], outcome: 7 });
  await assert.rejects(readResult(JSON.stringify({ ...result, reports: damaged })), /report 2, outcome/);
});

test('a result of the first release opens with its figures, and without its cancelled requests', async () => {
  const saved = JSON.parse(readFileSync(new URL('../fixtures/www/benchmark-v1.json', import.meta.url)));
  const figures = ({ steps }) =>
    steps.map(({ endpoint, summary, comparison }) => [
      endpoint,
      summary.requests,
      summary.endMs.p50,
      comparison?.endMs.percent,
    ]);
  const reports = [...saved.reports, { ...saved.reports[0], outcome: 'aborted' }];
  const opened = await readResult(JSON.stringify({ ...saved, reports }));
  assert.deepEqual([figures(opened), opened.reports.length], [figures(saved), reports.length]);
});

test('a hang is shown and told under the name of the endpoint that hangs', async () => {
  let shown;
  const shownAtRequest = [];
  const hanging = endpointFor((request, response, index) => {
    shownAtRequest.push(shown);
    return index > 0 && ANSWERS.openai(request, response);
  });
  const result = await run(
    [
      { ...endpointFor().endpoint, name: 'well' },
      { ...hanging.endpoint, name: 'hangs' },
    ],
    { runs: 2, timeoutMs: 1500, onProgress: ({ endpoint }) => (shown = endpoint) },
  );
  assert.deepEqual(shownAtRequest, ['hangs', 'hangs']);
  assert.match(toMarkdown(result), /hangs failed more often/);
});

test('an endpoint whose warm-up fails is left out, and one that recovers is not', async () => {
  const broken = endpointFor(refusing(401, 'no'));
  const waking = endpointFor((...request) => (request[2] ? ANSWERS.openai : refusing(503, ''))(...request));
  let last;
  const result = await run([broken.endpoint, { ...waking.endpoint, name: 'waking' }], {
    warmup: 4,
    onProgress: (progress) => (last = progress),
  });
  assert.deepEqual([broken.requests.length, waking.requests.length, last.done, last.total], [3, 5, 8, 8]);
  assert.deepEqual(codesOf(result), ['key', 'warmup-failed', 'server-error']);
  assert.deepEqual(
    result.steps.map(({ endpoint }) => endpoint),
    ['waking'],
  );
  assert.match(toMarkdown(await run(broken.endpoint, { warmup: 1 })), /^No request was measured/);
});

test('a connection that stays open after the end is not waited out, but a pause is', async () => {
  const leftOpen = (answer) => (request, response) => answer(request, Object.assign(response, { end() {} }));
  const endpointOf = (api, path, answer) => {
    server.routes[`/open${path}`] = fakeModel(leftOpen(answer));
    return { api, url: `${server.origin}/open${path}`, model: 'm' };
  };
  const house = {
    ...endpointOf('openai', '/house', paced([[0, sse({ w: 'one two' }) + sse({ end: true })]])),
    request: () => ({ body: '{}' }),
    extract: ({ w, end }) => ({ answer: w, done: end }),
  };
  const cases = [
    [endpointOf('openai', '/chat/completions', ANSWERS.openai), 20],
    [endpointOf('anthropic', '/v1/messages', ANSWERS.anthropic), 20],
    [endpointOf('ollama', '/api/chat', ANSWERS.ollama), 20],
    [house, 2],
    [
      endpointFor(
        paced(chatWrites([' one', ' two'], { firstAtMs: 0, gapMs: 1300 }).with(3, [1300, sse('[DONE]')])),
      ).endpoint,
      2,
    ],
  ];
  await Promise.all(
    cases.map(async ([endpoint, tokens]) => {
      const [report] = (await run(endpoint, { timeoutMs: 60_000 })).reports;
      assert.deepEqual([report.outcome, report.tokens.output], ['complete', tokens]);
      assert.ok(report.timing.endMs - report.timing.lastOutputMs < 900, JSON.stringify(report.timing));
    }),
  );
});

test("Node's own time limits do not end a request", async (t) => {
  await fetch(server.origin).then((response) => response.text());
  for (const name of [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`))) {
    const usual = globalThis[name];
    if (!usual) continue;
    t.after(() => (globalThis[name] = usual));
    globalThis[name] = {
      dispatch: (options, handler) => usual.dispatch({ bodyTimeout: 1, ...options }, handler),
    };
  }
  // undici looks at its timers twice a second.
  const { endpoint } = endpointFor(paced(chatWrites(Array(20).fill(' one'), { firstAtMs: 1500, gapMs: 1 })));
  const [ours, nodes] = await Promise.all([run(endpoint), run({ ...endpoint, fetch })]);
  assert.deepEqual([codesOf(ours), codesOf(nodes)], [[], ['broken-stream']]);
});

test('each failure is counted, explained and never retried', async () => {
  const cases = [
    ['key', refusing(401, 'no')],
    ['key', refusing(400, 'API key not valid')],
    ['rate-limit', refusing(429, 'slow down', { 'retry-after': '7' }), /wait of 7 s/],
    ['not-found', refusing(404, 'no')],
    ['bad-request', refusing(400, 'maximum context length'), /too long/],
    [
      'rate-limit',
      refusing(413, 'Request too large on tokens per minute (TPM): Limit 6000'),
      /tokens a minute/,
    ],
    [
      'bad-request',
      refusing(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
      /"max_tokens": null, "max_completion_tokens": 20/,
    ],
    [
      'bad-request',
      refusing(400, 'Unrecognized request argument supplied: max_completion_tokens'),
      /"max_completion_tokens": null, "max_tokens": 20/,
    ],
    ['no-output', replying('text/html', '<!doctype html><p>Sign in'), /web page/],
    ['no-output', replying('application/json', '{"status":"ok"}')],
    ['no-output', replying('text/plain', 'Welcome to the gateway')],
    ['server-error', refusing(503, 'busy')],
    ['unreachable', (request) => request.socket.destroy()],
    ['broken-stream', paced([[0, chatEvent({ content: 'Hi' })]])],
    ['timeout', neverEnding, /1\.5 s/],
    ['timeout', () => undefined],
  ];
  const check = async ([code, answer, words = /./]) => {
    const { endpoint, requests } = endpointFor(answer);
    const { problems, steps } = await run(endpoint, {
      concurrency: 2,
      timeoutMs: code === 'timeout' ? 1500 : 20_000,
    });
    assert.deepEqual(
      problems.map((problem) => [problem.code, problem.count]),
      [[code, 2]],
    );
    assert.match(problems[0].message, words);
    assert.deepEqual(
      [requests.length, steps[0].summary.failures, steps[0].summary.endMs],
      [2, 2, null],
      code,
    );
  };
  await Promise.all(cases.map(check));
});

test('an endpoint that sends a web page is on neither side of a comparison', async () => {
  const page = () => endpointFor(replying('text/html', '<!doctype html><p>Sign in')).endpoint;
  const { steps } = await run([
    page(),
    { ...endpointFor().endpoint, name: 'A' },
    page(),
    endpointFor().endpoint,
  ]);
  assert.deepEqual(
    steps.map(({ baseline, comparison }) => comparison && baseline),
    [null, null, null, 'A'],
  );
});

test('a short answer and a cut prompt are pointed out', async () => {
  const usage = sse({ choices: [], usage: { prompt_tokens: 4096, completion_tokens: 1 } });
  const short = paced([[0, chatEvent({ content: 'Hi' }, 'stop') + usage + sse('[DONE]')]]);
  const result = await run(endpointFor(short).endpoint, { promptTokens: 10_000 });
  assert.deepEqual(codesOf(result), ['short-output', 'prompt-cut']);
});

test("a key is masked in the provider's words, whole, cut short or escaped", async () => {
  const [apiKey, inQuery, inHeader] = ['sk-live/AbCdEfGh+123456789', 'q1', 'Zz99887766'];
  const said = `Bad ${apiKey}, ${apiKey.slice(0, 12)}…, ${encodeURIComponent(apiKey)}, ${inQuery}, ${inHeader}.`;
  const { url } = endpointFor(refusing(401, said)).endpoint;
  let body;
  await run(
    { url: `${url}?key=${inQuery}`, apiKey, headers: { 'x-gateway': inHeader } },
    { onErrorBody: (...told) => (body = told[2]) },
  );
  assert.equal(JSON.parse(body).error.message, 'Bad [key], [key]…, [key], [key], [key].');
});

test('a key does not follow a redirect', async () => {
  const elsewhere = endpointFor();
  const { endpoint } = endpointFor(
    refusing(307, '', { location: `${elsewhere.endpoint.url}/chat/completions` }),
  );
  const { problems, steps } = await run({ ...endpoint, apiKey: 'key' });
  assert.deepEqual([problems[0].code, steps[0].summary.failures, elsewhere.requests], ['redirect', 1, []]);
});

test('a stopped run closes its streams and keeps only the requests that had ended', async () => {
  const stop = new AbortController();
  let closed = false;
  const { endpoint, requests } = endpointFor((request, response, index) => {
    if (index < 2) return ANSWERS.openai(request, response);
    neverEnding(request, response);
    response.once('close', () => (closed = true));
    stop.abort();
  });
  const result = await run(endpoint, { runs: 50, concurrency: [1, 2], signal: stop.signal });
  assert.deepEqual(
    result.reports.map(({ outcome }) => outcome),
    ['complete', 'complete'],
  );
  assert.deepEqual([result.steps[0].summary.requests, result.steps[0].summary.aborted], [2, 0]);
  assert.deepEqual([result.stopped, result.steps.length, result.problems, requests.length], [true, 1, [], 3]);
  assert.match(toMarkdown(result), /stopped before its end/);
  await eventually(() => closed);
});

test("no result or export holds the prompt, the answer, the key, the query or the provider's message", async () => {
  const MARKER = 'Zq7marker';
  const answers = [
    paced(chatWrites([MARKER, ' again'], { firstAtMs: 0 })),
    refusing(400, MARKER, { 'retry-after': MARKER }),
    refusing(429, MARKER, { 'retry-after': MARKER }),
    paced([[0, sse({ error: { message: MARKER, type: MARKER } })]]),
  ];
  const { endpoint, requests } = endpointFor((request, response, index) => answers[index](request, response));
  const [progress, bodies] = [[], []];
  const result = await run(
    {
      url: `${endpoint.url}?key=${MARKER}#${MARKER}`,
      apiKey: MARKER,
      headers: { 'x-org': MARKER },
      body: { user: MARKER },
    },
    {
      prompts: [MARKER],
      runs: 4,
      onProgress: (update) => progress.push(update),
      onErrorBody: (...said) => bodies.push(said[2]),
    },
  );
  assert.deepEqual([requests[0].url.includes(MARKER), result.steps[0].summary.failures], [true, 3]);
  assert.equal(bodies.length, 2);
  assert.doesNotMatch(
    JSON.stringify([result, progress, toMarkdown(result), toCsv(result.reports)]),
    new RegExp(MARKER, 'i'),
  );
});

test('the Markdown states method and workload, and a name stays text in it', async () => {
  const name = 'a|b <img src=x> [c](d) *e*';
  const markdown = toMarkdown(await run({ ...endpointFor().endpoint, name }));
  assert.match(markdown, /Generated prompts of 40 tokens, a fresh prefix.*up to 20 tokens out/);
  assert.match(markdown, /o200k_base.*nearest rank/);
  const html = marked.parse(markdown);
  assert.ok(html.includes('<td>a|b &lt;img src=x&gt; [c](d) *e*</td>'), html);
  assert.doesNotMatch(html, /<img|<em/);
});

test('the Markdown says each thing once, in plain words', async () => {
  const atOnce = paced([[0, chatEvent({ content: 'All at once' }, 'length') + sse('[DONE]')]]);
  const endpoints = ['A', 'B'].map((name) => ({ ...endpointFor(atOnce).endpoint, name }));
  const markdown = toMarkdown(await run(endpoints, { concurrency: [1, 2] }));
  assert.match(markdown, /With 1 and 2 at once, A has no per-request rate/);
  assert.equal(markdown.match(/too few values/g).length, 1);
  assert.doesNotMatch(markdown, /[a-z](Ms|PerSecond)\b/);
});

test('bad options are refused in words, before any request and without quoting a key', async () => {
  const { endpoint, requests } = endpointFor();
  const refusals = [
    [[], {}, /at least one endpoint/],
    [{ url: 'localhost/v1' }, {}, /must start with http/],
    [{ url: endpoint.url.replace('//', '//me:secret@') }, {}, /user name or password/],
    [{ ...endpoint, apiKey: 'secret…' }, {}, /character that HTTP does not allow/],
    [{ ...endpoint, api: 'gemini' }, {}, /model is needed/],
    [endpoint, { concurrency: [1, 0] }, /concurrency must be a whole number/],
    [endpoint, { concurrency: 1, requestsPerSecond: 1 }, /not both/],
    [endpoint, { prompts: ['a', ' '] }, /prompts\[1\]/],
    [endpoint, { runs: 60_000, concurrency: [1, 2] }, /limit is 100,000/],
  ];
  for (const [bad, options, words] of refusals) {
    await assert.rejects(
      run(bad, options),
      ({ message }) => words.test(message) && !message.includes('secret'),
    );
  }
  assert.deepEqual(requests, []);
});
