import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createSecureServer } from 'node:http2';
import { after, test } from 'node:test';
import { launchChromium } from '../support/chromium.js';
import { ANSWERS, fakeModel, refusing } from '../support/fake-model.js';
import { chatWrites, paced } from '../support/paced.js';
import { eventually } from '../support/receiver.js';
import { serve } from '../support/server.js';

const [site, api] = [await serve({ '/': '<!doctype html><button>Run</button>' }), await serve()];
const browser = await launchChromium({
  args: ['--host-resolver-rules=MAP *.test 127.0.0.1', '--ignore-certificate-errors'],
});
after(() => Promise.all([browser.close(), site.close(), api.close()]));

const withCors = (route) => (request, response) => {
  response.setHeader('access-control-allow-origin', '*');
  response.setHeader('access-control-allow-headers', '*, authorization');
  return request.method === 'OPTIONS' ? response.writeHead(204).end() : route(request, response);
};

const home = await browser.newPage();
await home.goto(site.origin);

const run = (endpoint, options) => runOn(home, endpoint, options);

async function newPage(t) {
  const page = await browser.newPage();
  t.after(() => page.close());
  return page;
}

async function runOn(page, endpoint, options) {
  const all = { endpoints: [endpoint], promptTokens: 40, outputTokens: 20, runs: 2, warmup: 0, ...options };
  const result = await page.evaluate(async (all) => (await import('/dist/benchmark.js')).benchmark(all), all);
  return { ...result, codes: result.problems.map(({ code }) => code) };
}

test('it measures another origin, and stores nothing', async () => {
  const model = fakeModel();
  api.routes['/open/chat/completions'] = withCors(model);
  const { steps, codes, runtime } = await run({ url: `${api.origin}/open`, apiKey: 'key' });
  const { requests, exact, outputTokens } = steps[0].summary;
  assert.deepEqual([requests, exact, outputTokens.p50, codes, runtime], [2, 2, 20, [], 'browser']);
  assert.equal(model.requests[0].headers.authorization, 'Bearer key');
  assert.deepEqual(await home.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
});

test('its requests belong to no click, and it works on a page that the script tag measures', async (t) => {
  site.routes['/own/chat/completions'] = fakeModel();
  site.routes['/tapped'] = '<!doctype html><script src="/dist/streamgauge.js"></script>';
  await run({ url: '/own' }, { runs: 1 });
  await home.click('button');
  const { reports } = await run({ url: '/own' });
  for (const { turn, timing, diagnosis } of reports) {
    const phases = diagnosis.phases.map(({ name }) => name);
    assert.deepEqual([turn, timing.userActionMs, phases.includes('earlier-requests')], [null, null, false]);
  }
  const page = await newPage(t);
  await page.goto(`${site.origin}/tapped`);
  const { steps, codes } = await runOn(page, { url: '/own' });
  assert.deepEqual([steps[0].summary.requests, steps[0].summary.outputTokens.p50, codes], [2, 20, []]);
});

test('CORS is told from a server that is down, by one probe with no key', async (t) => {
  const probes = [];
  api.routes['/'] = (request, response) =>
    probes.push([request.method, request.headers.authorization]) && response.end();
  api.routes['/closed/chat/completions'] = ANSWERS.openai;
  const blocked = await run({ url: `${api.origin}/closed`, apiKey: 'key' });
  assert.deepEqual(
    [blocked.codes, blocked.steps[0].summary.failures, probes],
    [['cors'], 2, [['HEAD', undefined]]],
  );
  assert.ok(blocked.problems[0].message.includes(site.origin));

  const down = await serve();
  t.after(down.close);
  down.server.on('connection', (socket) => socket.destroy());
  assert.deepEqual((await run({ url: down.origin })).codes, ['unreachable']);
});

test('a server that responds to some requests and drops others is not blamed on CORS, in either order', async () => {
  api.routes['/'] = (_, response) => response.end();
  for (const dropsFirst of [false, true]) {
    const model = fakeModel((request, response) =>
      model.requests.at(-1).body.messages[0].content === 'drop'
        ? response.destroy()
        : ANSWERS.openai(request, response),
    );
    api.routes['/dropping/chat/completions'] = withCors(model);
    const prompts = dropsFirst ? ['drop', 'answer'] : ['answer', 'drop'];
    const { problems } = await run(
      { url: `${api.origin}/dropping` },
      { prompts, promptTokens: undefined, cache: 'warm', runs: 4 },
    );
    const failures = problems.filter(({ code }) => code !== 'cache-miss');
    assert.deepEqual(
      failures.map(({ code, count }) => [code, count]),
      [['unreachable', 2]],
    );
    assert.match(failures[0].message, /dropped the connection/);
  }
});

test('mixed content is explained, and so is what browsers do about a local server', async (t) => {
  const model = fakeModel();
  api.routes['/plain/chat/completions'] = withCors(model);
  const page = await newPage(t);
  await page.route('https://site.test/**', async (route) => {
    const response = await fetch(site.origin + new URL(route.request().url()).pathname);
    await route.fulfill({
      contentType: response.headers.get('content-type'),
      body: Buffer.from(await response.arrayBuffer()),
    });
  });
  await page.goto('https://site.test/');
  const { codes } = await runOn(page, { url: `http://api.test:${api.port}/plain` });
  assert.deepEqual([codes, model.requests], [['mixed-content'], []]);

  const down = await serve();
  t.after(down.close);
  down.server.on('connection', (socket) => socket.destroy());
  assert.match((await runOn(page, { url: down.origin })).problems[0].message, /Safari blocks.*Chrome asks/);
});

test('a redirect is not followed', async () => {
  const elsewhere = (site.routes['/elsewhere'] = fakeModel());
  api.routes['/moved/chat/completions'] = withCors(
    refusing(307, '', { location: `${site.origin}/elsewhere` }),
  );
  const { codes } = await run({ url: `${api.origin}/moved`, headers: { 'x-api-key': 'key' } });
  assert.deepEqual([codes, elsewhere.requests], [['redirect'], []]);
});

test("a queue made by the browser's six connections is called that, and one made by the server is not", async () => {
  const slow = paced(chatWrites(Array(10).fill(' one two'), { firstAtMs: 500, gapMs: 2 }));
  for (const server of [site, api]) {
    // No answer begins until all six connections are in use, however slowly they open.
    const model = fakeModel(async (request, response, index) => {
      await eventually(() => model.requests.length >= (index < 6 ? 6 : 12));
      await slow(request, response);
    });
    server.routes['/busy/chat/completions'] = withCors(model);
    const { problems } = await run({ url: `${server.origin}/busy` }, { concurrency: [6, 9] });
    assert.equal(Math.max(...model.requests.map(({ open }) => open)), 6);
    assert.deepEqual(
      problems.map(({ code, count }) => [code, count]),
      [['connection-limit', 3]],
    );
  }

  let last = Promise.resolve();
  site.routes['/serial/chat/completions'] = fakeModel(
    (...request) => (last = last.then(() => ANSWERS.openai(...request))),
  );
  assert.deepEqual((await run({ url: '/serial' }, { concurrency: 6, runs: 12 })).codes, []);
});

test("a wait for an HTTP/2 stream is named, and is no part of the endpoint's time where it can be known", async (t) => {
  const certify = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout -';
  const pem = execFileSync('openssl', certify.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  const writes = chatWrites(Array(10).fill(' one two'), { firstAtMs: 20, gapMs: 60 });
  const answer = withCors(async (request, response) => {
    if (request.url.startsWith('/timed')) response.setHeader('timing-allow-origin', '*');
    await paced(writes)(request, response);
  });
  const server = createSecureServer({ key: pem, cert: pem, settings: { maxConcurrentStreams: 2 } }, answer);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  t.after(() => server.close());
  const origin = `https://127.0.0.1:${server.address().port}`;
  const options = { concurrency: 6, warmup: 1 };

  // The page is blocked most of the time, so it hears of each end well after the next request has left.
  site.routes['/pause'] = (_, response) => void setTimeout(() => response.end(), 150);
  const blocking = await home.evaluate(() =>
    setInterval(() => {
      const request = new XMLHttpRequest();
      request.open('GET', '/pause', false);
      request.send();
    }, 160),
  );
  const { problems, steps, reports } = await run({ url: `${origin}/timed` }, options).finally(() =>
    home.evaluate((timer) => clearInterval(timer), blocking),
  );
  assert.deepEqual(
    problems.map(({ code, count }) => [code, count]),
    [['connection-limit', 4]],
  );
  assert.match(problems[0].message, /HTTP\/2 streams.*left out of the figures/);
  // The last two waited for two answers of 620 ms each.
  const longest = Math.max(...reports.map(({ timing }) => timing.firstOutputMs));
  assert.ok(steps[0].summary.firstOutputMs.max < longest - 600);

  const hidden = await run({ url: `${origin}/hidden` }, options);
  assert.match(hidden.problems[0].message, /at most \d answers streamed at once.*HTTP\/2/);
});
