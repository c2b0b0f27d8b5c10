// The commands that need no browser, and what all commands share.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { readReports } from '../../dist/export.js';
import { dist, root } from '../../scripts/paths.js';
import { startServe, streamgauge } from '../support/cli.js';
import { temporaryFolder } from '../support/programs.js';
import { freePort, serve } from '../support/server.js';

const cwd = temporaryFolder();
const model = await startServe('--ttft', 5, '--rate', 500, '--tokens', 30);
after(model.close);
const QUICK = ['--runs', 2, '--warmup', 0, '--prompt-tokens', 50];
const KEY = 'sk-not-a-real-key';

test('analyze prints a recording as a table with its findings, or as a report', async () => {
  const recording = join(root, 'tests/recordings/nginx-gzip.json');
  const table = await streamgauge(['analyze', recording]);
  assert.match(table.stdout, /^Delivery +buffered$/m);
  assert.match(table.stdout, /^- No rate on the wire\. \w/m);
  assert.match(table.stdout, /^ {2}Fix: /m);
  assert.ok(!table.stdout.includes('\x1b'), 'no colour in a pipe');
  const json = await streamgauge(['analyze', '--json'], { input: readFileSync(recording) });
  assert.equal(readReports(json.stdout)[0].diagnosis.delivery, 'buffered');
});

test("benchmark's JSON is what summarize and compare read", async () => {
  const models = ['--model', 'small', '--model', 'large\x1b[2J'];
  const result = await streamgauge(['benchmark', model.url, ...models, ...QUICK, '--json']);
  assert.equal(result.status, 0);
  assert.deepEqual(
    readReports(result.stdout).map(({ tokens }) => tokens.answer),
    [30, 30, 30, 30],
  );
  writeFileSync(join(cwd, 'result.json'), result.stdout);
  const summary = await streamgauge(['summarize', '--by', 'labels.endpoint'], { input: result.stdout });
  assert.match(summary.stdout, /^4 requests, 0 failed.*^labels\.endpoint: small\n2 requests/ms);
  assert.ok(!summary.stdout.includes('\x1b'), "a file's text does not steer the terminal");
  const comparison = await streamgauge(['compare', 'result.json', '-'], { cwd, input: result.stdout });
  assert.match(comparison.stdout, /^First token .* 0\.0% .* too few samples$/m);
});

test('a key goes from the environment to its endpoint, and is never printed', async (t) => {
  const received = new Set();
  const refusing = await serve({
    '/v1/chat/completions': ({ headers }, response) => {
      received.add(headers.authorization);
      response.writeHead(401).end(JSON.stringify({ error: { message: `Wrong key: ${KEY}` } }));
    },
  });
  t.after(refusing.close);
  const url = `${refusing.origin}/v1`;
  for (const [args, cause] of [
    [[url, '--json'], /no request brought any output/],
    [[url, model.url], /one key would go to several servers/],
    [[url, '--key-env', KEY], /takes the name of an environment variable/],
    [[url, `--api-key=${KEY}`], /unknown option '--api-key'/],
  ]) {
    const env = { STREAMGAUGE_API_KEY: KEY };
    const { status, stdout, stderr } = await streamgauge(['benchmark', ...args, ...QUICK], { env });
    assert.equal(status, 2);
    assert.match(stderr, cause);
    assert.ok(!(stdout + stderr).includes(KEY));
  }
  assert.deepEqual([...received], [`Bearer ${KEY}`]);
});

test('a wrong argument gives status 2 and its cause, before any browser starts', async () => {
  writeFileSync(join(cwd, 'other.json'), '{ "name": "app" }');
  const audit = (...args) => ['audit', model.url, '--browser', 'no-such-browser', ...args];
  const unused = `http://127.0.0.1:${await freePort()}`;
  let files = 0;
  function configured(config) {
    writeFileSync(join(cwd, `config-${++files}.json`), JSON.stringify(config));
    return ['audit', '--config', `config-${files}.json`];
  }
  const cases = [
    [['audit', 'chat.example'], /must start with http/],
    [audit('--runs', 'many'), /--runs.*must be a number/],
    [audit('--budget', 'screen.longestFreezeMs=250'), /Write a field, then <=/],
    [audit('--warn', 'p95(timing.firstText)<=250'), /no number at timing\.firstText/],
    [['audit'], /give the URL of a chat page/],
    [audit('--config', 'other.json'), /other\.json: it cannot have "name"\. It may have: pages, /],
    [configured({ runs: 0 }), /"runs" cannot be 0\. It must be from 1/],
    [configured({ network: '5g' }), /"network" cannot be 5g.*slow-4g/],
    [
      configured({ pages: [{ url: model.url, budgets: ['findings.slow<=0'] }] }),
      /no number at findings\.slow/,
    ],
    [configured({ pages: [model.url], start: 'exit 0' }), /answers before "exit 0" was run/],
    [configured({ pages: [unused], start: 'echo No build && exit 3' }), /status 3\.\nNo build/],
    [audit('--baseline', 'gone.json'), /gone\.json: there is no such file/],
    [audit('--storage-state', 'other.json'), /other\.json: it is not a storage state/],
    [audit('--html', '.'), /cannot write \.: it is a folder/],
    [audit(), /no browser at no-such-browser\. Install Chrome/],
    [['serve', '--trace', 'other.json'], /other\.json: .*JSON of another kind/],
    [['summarize', 'other.json'], /other\.json: .*not a report/],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = await streamgauge(args, { cwd });
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, cause);
  }
});

test('the docs name only options that the help has', async () => {
  const commands = ['audit', 'serve', 'benchmark', 'summarize'];
  const helps = await Promise.all(commands.map((name) => streamgauge([name, '--help'])));
  for (const { status, stdout } of helps) assert.deepEqual([status, /^Examples?:/m.test(stdout)], [0, true]);
  const help = helps.map(({ stdout }) => stdout).join('');
  const named = readFileSync(join(root, 'docs/cli.md'), 'utf8').match(/(?<=[ `])--(?!no )[a-z][a-z-]+/g);
  assert.deepEqual(
    named.filter((option) => !help.includes(option)),
    [],
  );
});

test("no file that a page loads refers to the command's packages", () => {
  const refers = (name) => /playwright-core|commander|cli\.js/.test(readFileSync(join(dist, name), 'utf8'));
  assert.deepEqual(
    readdirSync(dist).filter((name) => name.endsWith('.js') && refers(name)),
    ['cli.js'],
  );
});
