// `streamgauge audit` on pages that do not have the tag. benches/gate.js tries the gate's timing.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { readReports } from '../../dist/export.js';
import { locate } from '../../scripts/browsers.js';
import { root } from '../../scripts/paths.js';
import { chatPage, startServe, streamgauge } from '../support/cli.js';
import { temporaryFolder } from '../support/programs.js';
import { freePort, serve } from '../support/server.js';

const [model, site] = await Promise.all([startServe('--ttft', 200, '--rate', 100, '--tokens', 30), serve()]);
after(() => Promise.all([model.close(), site.close()]));
site.routes['/plain'] = chatPage(model.url);

const cwd = temporaryFolder();
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const audit = (path, args, env) =>
  streamgauge(['audit', site.origin + path, '--runs', 1, ...args], {
    cwd,
    env: { CHROME_PATH: locate('chromium'), ...env },
  });

/** Collects the prompts that a page tells the server of. */
function listenForPrompts() {
  const prompts = [];
  site.routes['/told'] = (_, response, url) => {
    prompts.push(url.searchParams.get('prompt'));
    response.writeHead(204).end();
  };
  return prompts;
}
const TELL = "const tell = (prompt) => (new Image().src = '/told?' + new URLSearchParams({ prompt }));";

test('with no option it gets past a strict CSP, a dialog, other fields and an Enter that makes a new line', async () => {
  const prompts = listenForPrompts();
  const controls = `<input type="search" placeholder="Search chats"><textarea aria-label="System prompt"></textarea>
    <div id="host"></div><dialog id="welcome">Welcome</dialog><script>${TELL}
      const shadow = host.attachShadow({ mode: 'open' });
      shadow.innerHTML = '<div contenteditable style="min-height: 2em"></div><button>Send</button><button>Clear</button>';
      const [box, send] = shadow.children;
      send.onclick = () => (tell(box.innerText), ask(box.innerText), box.replaceChildren());
      welcome.showModal();
    </script>`;
  site.routes['/awkward'] = (_, response) => {
    const policy = `default-src 'unsafe-inline'; connect-src ${model.url}; img-src 'self'`;
    const headers = { 'content-security-policy': policy, 'cross-origin-embedder-policy': 'require-corp' };
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(chatPage(model.url, controls));
  };
  const { status, stdout, stderr } = await audit('/awkward', []);
  assert.equal(status, 0, stderr);
  assert.deepEqual(prompts, ['Explain in about 100 words why the sky is blue.']);
  assert.match(stderr, /^Run 1 of 1: first text after/m);
  assert.match(stdout, /^First visible text +\d.*^Answer +30 tokens.*^Server .*█.*^Findings/ms);
});

test('the options reach a chat behind a login, in a frame, after its greeting, on a phone, for several turns', async () => {
  const prompts = listenForPrompts();
  site.routes['/shell'] = (request, response) => {
    const opener = `<button onclick="this.outerHTML = '<iframe src=/inner width=350 height=600></iframe>'">Open</button>`;
    const isLetIn = request.headers.cookie === 'user=ada' && /Mobile/.test(request.headers['user-agent']);
    response.writeHead(200, { 'content-type': 'text/html' }).end(isLetIn ? opener : 'Log in');
  };
  site.routes['/inner'] = chatPage(
    model.url,
    `<textarea id="box" placeholder="Search"></textarea><textarea placeholder="Message"></textarea>
    <b id="go" role="button">Go</b><button>Send</button><p id="greeting"></p><script>${TELL}
      const typing = setInterval(() => greeting.append('.'), 20);
      setTimeout(() => {
        clearInterval(typing);
        go.onclick = () => (tell(box.value), ask(box.value));
      }, 2500);
    </script>`,
  );
  const cookies = [{ name: 'user', value: 'ada', url: site.origin }];
  writeFileSync(join(cwd, 'login.json'), JSON.stringify({ cookies, origins: [] }));
  writeFileSync(join(cwd, 'open.mjs'), "export default (page) => page.getByText('Open').click();");
  const { status, stdout, stderr } = await audit('/shell', [
    ...['--storage-state', 'login.json', '--setup', 'open.mjs', '--input', '#box', '--send', '#go'],
    ...[
      '--prompt',
      'Two\nlines',
      '--prompt',
      '再来',
      '--phone',
      '--cpu',
      2,
      '--network',
      'slow-4g',
      '--json',
    ],
  ]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(prompts, ['Two\nlines', '再来']);
  const reports = readReports(stdout);
  assert.deepEqual(
    reports.map(({ labels, tokens }) => [labels.turn, tokens.answer, tokens.source]),
    ['1', '2'].map((turn) => [turn, 30, 'o200k_base']),
  );
  assert.ok(reports[0].timing.firstOutputMs > 500, "the network's latency is in the figures");
});

test('Ctrl-C keeps what was measured and leaves no browser, and the file then gates a slower page', async () => {
  const TMPDIR = temporaryFolder();
  const budget = ['--budget', 'timing.visibleLatencyMs<=60s'];
  const running = audit('/plain?token=secret', ['--runs', 50, '--json', 'out/main.json', ...budget], {
    TMPDIR,
  });
  running.child.stderr.on('data', (text) => text.includes('Run 1 of') && running.child.kill('SIGINT'));
  const stopped = await running;
  assert.equal(stopped.status, 130, stopped.stderr);
  assert.equal(readReports(read('out/main.json')).length, 1);
  assert.doesNotMatch(read('out/main.json'), /secret|sky/);
  // Playwright removes the profile once the browser has ended.
  assert.deepEqual(readdirSync(TMPDIR), []);

  const { status, stdout } = await audit('/plain?delay=2000', [
    ...['--baseline', 'out/main.json', ...budget, '--budget', 'diagnosis.phases.page < 1000'],
    ...['--budget', 'server.queueMs<=5', '--markdown', 'audit.md', '--html', 'audit.html'],
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /^timing\.visibleLatencyMs <= 60000 +met /m);
  assert.match(stdout, /^diagnosis\.phases\.page < 1000 +missed /m);
  assert.match(stdout, /^server\.queueMs <= 5 +missed +not measured$/m);
  assert.match(stdout, /^- First visible text \(timing\.visibleLatencyMs\) is worse than the baseline/m);
  assert.match(read('audit.md'), /^\| First visible text \|.*, worse\*\* \|/m);
  assert.match(read('audit.html'), /class="waterfall".*The page was slow to ask.*<svg/s);
  assert.doesNotMatch(read('audit.html'), /<script|\b(src|href)=|url\(/);
});

test('a configuration starts a real app on serve, sets two pages side by side, and fails the terse one', async () => {
  const [modelPort, PORT] = [await freePort(), await freePort()];
  const [served, app] = [modelPort, PORT].map((port) => `http://127.0.0.1:${port}`);
  const node = (path) => `"${process.execPath}" "${join(root, path)}"`;
  const config = {
    start: [
      {
        command: `${node('dist/cli.js')} serve --port ${modelPort} --ttft 20 --rate 400 --tokens 160 --tool`,
        url: served,
      },
      { command: node('tests/support/retrieval-app.js'), env: { PORT, OPENAI_BASE_URL: `${served}/v1` } },
    ],
    pages: [
      { name: 'Main', url: `${app}/private-chat` },
      { name: 'New <b>', url: `${app}/terse`, budgets: ['backendSteps.retrieval<=60s'] },
    ],
    baseline: 'Main',
    prompts: ['Why is the sky blue?'],
    warn: ['p95(timing.visibleLatencyMs)<=1'],
    root: '#log',
    ignore: '/telemetry',
    runs: 50,
    ...{ json: 'two.json', markdown: 'two.md', html: 'two.html', devtools: 'profile.json' },
  };
  mkdirSync(join(cwd, 'app'));
  writeFileSync(join(cwd, 'app/audit.json'), JSON.stringify(config));
  const { status, stdout, stderr } = await streamgauge(['audit', '--config', 'app/audit.json', '--runs', 2], {
    cwd,
    env: { CHROME_PATH: locate('chromium') },
  });
  assert.equal(status, 1, stderr);
  const { reports, reasons, warnings } = JSON.parse(read('app/two.json'));
  assert.deepEqual(
    reports.map(({ labels, tokens }) => `${labels.page} ${labels.run}: ${tokens.answer}`),
    ['Main 1: 160', 'New <b> 1: 70', 'New <b> 2: 70', 'Main 2: 160'],
  );
  assert.match(reasons[0], /^In New <b>: The reply is far shorter than the baseline/);
  assert.doesNotMatch(reasons.join(), /budget/);
  assert.match(warnings[0], /^In New <b>: The budget p95.* was missed/);
  assert.match(
    stdout,
    /^Median +Main +New <b> +Change.*^Backend: retrieval +\d.*<= 60000 +met .*<= 1 +warning/ms,
  );
  assert.match(
    read('app/two.html'),
    /<th scope="col">Main<\/th><th scope="col">New &lt;b&gt;.*in Main.*<svg/s,
  );
  assert.match(read('app/two.html'), /private-chat/);
  assert.doesNotMatch(read('app/two.md'), /private-chat|terse/);

  const { traceEvents } = JSON.parse(read('app/profile.json'));
  assert.ok(
    traceEvents.some(({ args }) => args?.data?.trackGroup === 'streamgauge' && args.data.track === 'Replies'),
  );
  assert.ok(traceEvents.some(({ name }) => name === 'ProfileChunk'));
  for (const url of [served, app]) await assert.rejects(fetch(url), 'what was started has been ended');
});

test('what cannot be measured gives status 2, the cause and a screenshot', async () => {
  site.routes['/login'] = '<form><input name="who"><input type="password"></form>';
  const { status, stderr } = await audit('/login', ['--timeout', 4, '--screenshot', 'login.png']);
  assert.equal(status, 2);
  assert.match(stderr, /no text box was found\. Name it with --input.*login\.png/s);
  assert.ok(existsSync(join(cwd, 'login.png')));

  const crash = `export default async (page) => {
    const session = await page.context().newCDPSession(page);
    await page.exposeFunction('crash', () => void session.send('Page.crash').catch(String));
    await page.evaluate("addEventListener('keydown', () => crash())");
  };`;
  writeFileSync(join(cwd, 'crash.mjs'), crash);
  const crashed = await audit('/plain', ['--setup', 'crash.mjs']);
  assert.deepEqual(
    [crashed.status, crashed.stderr],
    [2, 'error: the page crashed. It may have run out of memory.\n'],
  );
});
