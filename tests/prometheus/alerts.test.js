// A real Prometheus reads a real collector, and promtool plays a day of that collector's own metrics to the alert rules.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from '../../scripts/paths.js';
import { beaconWith, startCollector } from '../support/collector.js';
import { temporaryFolder } from '../support/programs.js';
import { times } from '../support/reports.js';

const TOKEN = 'a-token-of-some-length';
const RULES = join(root, 'examples', 'prometheus', 'alerts.yml');
const ODD_RELEASE = 'a"b\\c} 1 <b>é';

const reply = (release, model, waitMs, changes) =>
  beaconWith({
    labels: { release },
    'request.requestedModel': model,
    'timing.visibleLatencyMs': waitMs,
    'timing.visibleUnavailable': null,
    ...changes,
  });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('with the configuration in the manual, Prometheus reads the metrics and starts an alert', async (t) => {
  const [collector, folder, port] = [
    await startCollector(t, { token: TOKEN }),
    temporaryFolder(),
    await freePort(),
  ];
  const [, documented] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, 'docs', 'guide.md'), 'utf8'));
  const configuration = documented
    .replace('node_modules/streamgauge', root)
    .replace(/127\.0\.0\.1:\d+/, new URL(collector.url).host);
  writeFileSync(join(folder, 'token.txt'), `${TOKEN}\n`);
  writeFileSync(
    join(folder, 'prometheus.yml'),
    `global: { scrape_interval: 1s, evaluation_interval: 1s }\n${configuration}`,
  );
  const options = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=data',
    `--web.listen-address=127.0.0.1:${port}`,
  ];
  const prometheus = spawn('prometheus', options, { cwd: folder, stdio: 'ignore' });
  const exited = once(prometheus, 'exit');
  t.after(() => prometheus.kill() && exited);

  let alerts = [];
  while (alerts.length === 0) {
    assert.equal(prometheus.exitCode, null);
    const failed = { outcome: 'error', errorKind: 'http' };
    await collector.post(times(20, (index) => reply(ODD_RELEASE, 'a', 500, index < 4 ? failed : {})));
    await collector.post(times(20, () => reply('sound\n\ud800', 'a', 500)));
    await sleep(250);
    alerts = await fetch(`http://127.0.0.1:${port}/api/v1/alerts`)
      .then(async (response) => (await response.json()).data.alerts)
      .catch(() => []);
  }
  assert.deepEqual(
    alerts.map(({ labels, annotations }) => [labels.alertname, labels.release, annotations.summary]),
    [['StreamgaugeFailures', ODD_RELEASE, '20% of requests fail.']],
  );
});

/** The series of a collector that was sent these reports, by their names and labels. */
async function seriesAfter(t, reports, spoil) {
  const collector = await startCollector(t, { args: ['--day-size', 1] });
  await collector.post(reports);
  await spoil?.(collector);
  const metrics = (await (await fetch(`${collector.url}/metrics`)).text()).match(/^streamgauge_.*/gm);
  await collector.close();
  return new Map(metrics.map((line) => /(.*) (\S+)$/.exec(line).slice(1)));
}

const usual = (release, changes) =>
  times(30, (index) => reply(release, index < 20 ? 'fast' : 'slow', index < 20 ? 500 : 2200, changes));
const finding = { 'diagnosis.findings': [{ code: 'proxy-buffering', evidence: {} }] };

async function fillDay(collector) {
  for (let post = 0; post < 2; post++)
    await collector.post(times(400, () => beaconWith({ simulated: true })));
}

/** What comes every five minutes after a usual day, and the alerts that must then fire. */
const CASES = {
  'nothing changes': [usual('2'), []],
  'more traffic goes to the slow model': [
    times(30, (index) => reply('2', index < 10 ? 'fast' : 'slow', index < 10 ? 500 : 2200)),
    [],
  ],
  'a few reports are slow': [[reply('2', 'fast', 30_000)], []],
  'one model is 400 ms later': [
    times(30, (index) => reply('2', index < 20 ? 'fast' : 'slow', index < 20 ? 900 : 2200)),
    ['FirstTextLater'],
  ],
  'a new model is very slow': [times(30, () => reply('2', 'new', 15_000)), ['FirstTextSlow']],
  'the rate halves': [usual('2', { 'speed.tokensPerSecond': 25 }), ['RateLower']],
  'requests fail': [usual('2', { outcome: 'truncated' }), ['Failures']],
  'users give up': [
    usual('2', {
      outcome: 'aborted',
      gaveUp: true,
      'timing.visibleLatencyMs': null,
      'timing.firstAnswerMs': null,
    }),
    ['UsersGiveUp'],
  ],
  'a proxy starts to buffer': [usual('2', finding), ['CommonFinding']],
  'the disk is full': [usual('2'), ['ReportsLost'], fillDay],
  'no report comes': [[], ['NoReports']],
};

test('after a usual day, each fault fires its own alert and no other', async (t) => {
  const [DAY, AFTER] = [300, 18];
  const before = await seriesAfter(t, usual('1'));
  const tests = [];
  for (const [name, [reports, expected, spoil]] of Object.entries(CASES)) {
    const after = await seriesAfter(t, reports, spoil);
    const input_series = [...new Set([...before.keys(), ...after.keys()])].map((series) => {
      const [old, added] = [before, after].map((each) => Number(each.get(series) ?? 0));
      return { series, values: `0+${old}x${DAY} ${old * DAY + added}+${added}x${AFTER}` };
    });
    const firing = {
      expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: `${5 * (DAY + AFTER)}m`,
      exp_samples: expected.map((alert) => ({ labels: `{alertname="Streamgauge${alert}"}`, value: 1 })),
    };
    tests.push({ name, interval: '5m', input_series, promql_expr_test: [firing] });
  }
  const file = join(temporaryFolder(), 'cases.json');
  writeFileSync(file, JSON.stringify({ rule_files: [RULES], evaluation_interval: '5m', tests }));
  assert.match(execFileSync('promtool', ['test', 'rules', file], { encoding: 'utf8' }), /SUCCESS/);
});
