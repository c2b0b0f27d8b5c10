import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { loadReports, readReports } from '../../dist/export.js';
import { summarize } from '../../dist/index.js';
import edge from '../../examples/clickhouse/edge.js';
import { root } from '../../scripts/paths.js';
import { askingPage } from '../support/asking-page.js';
import { assertNear } from '../support/assertions.js';
import { launchChromium } from '../support/chromium.js';
import { fakeModel, refusing } from '../support/fake-model.js';
import { chatWrites, paced, words } from '../support/paced.js';
import { eventually, receiver } from '../support/receiver.js';
import { mixedTraffic } from '../support/reports.js';
import { serve } from '../support/server.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const statementsIn = (sql) =>
  sql
    .replace(/^--.*$/gm, '')
    .split(';')
    .filter((statement) => statement.trim());
const documented = [...read('docs/field-data.md').matchAll(/```sql\n(.*?)```/gs)].flatMap(([, sql]) =>
  statementsIn(sql),
);
const figuresBy = (by) => `SELECT * FROM figures(by = '${by}', days = 7)`;
const queries = [
  ...documented,
  ...['region', 'model', 'url', 'hour', 'version', 'device', 'browser', 'role'].map(figuresBy),
];

/** The rows of each query, in a new database that has been given these request bodies. */
function query(bodies, queries) {
  const inserts = bodies.map((body) => `INSERT INTO reports FORMAT JSONEachRow\n${body}`);
  const input = JSON.stringify([
    ...statementsIn(read('examples/clickhouse/table.sql')),
    ...inserts,
    ...queries,
  ]);
  const printed = execFileSync(process.env.CHDB_PYTHON, [join(root, 'tests/clickhouse/query.py')], { input });
  return JSON.parse(printed).slice(-queries.length);
}

async function assertFiguresAgree(bodies) {
  const { reports } = await loadReports(bodies.map((body) => new Blob([body])));
  for (const [index, rows] of query(bodies, queries).entries()) {
    const by = /by = '(.+?)'/.exec(queries[index])[1].replace('region', 'timeZone');
    const { groups } = await summarize(reports, { by });
    assert.deepEqual(
      rows.map(({ name }) => name),
      Object.keys(groups),
    );
    for (const { name, ...row } of rows) {
      assert.equal(Object.keys(row).length, 23);
      for (const [column, value] of Object.entries(row)) {
        const expected = column.split('_').reduce((part, key) => part?.[key], groups[name]) ?? null;
        // ClickHouse may parse a decimal to the neighbouring float.
        if (expected === null) assert.equal(value, null);
        else assertNear(value === null ? null : Number(value), expected, 1e-9, `${column} of ${name}`);
      }
    }
  }
}

const beacons = receiver();

before(async () => {
  const model = fakeModel((request, response, index) => {
    if (index % 10 === 9) return refusing(429, 'Slow down')(request, response);
    const writes = chatWrites(words(`Answer number ${index} has quite a few words in it.`), {
      firstAtMs: 20 + index * 3,
      gapMs: 15,
    });
    return paced(writes.map(([atMs, text]) => [atMs, text.replace('test-model', `model-${index % 2}`)]))(
      request,
      response,
    );
  });
  const page = askingPage('<script src="/dist/streamgauge.js" data-beacon="/collect"></script>');
  const server = await serve({ '/': page, '/collect': beacons, '/v1/chat/completions': model });
  const browser = await launchChromium();
  try {
    for (const [visit, timezoneId] of ['Europe/Berlin', 'Asia/Tokyo'].entries()) {
      const tab = await browser.newPage({ timezoneId });
      await tab.goto(server.origin);
      await tab.evaluate(async () => {
        for (let turn = 0; turn < 20; turn++) {
          window.streamgauge.startTurn();
          const reported = new Promise((resolve) => addEventListener('streamgauge:report', resolve));
          await Promise.all([window.ask('/v1/chat/completions'), reported]);
        }
      });
      await tab.goto('about:blank');
      await eventually(() => beacons.lines().length === 20 * (visit + 1));
    }
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
});

test("a browser's beacons load as they are, and the documented queries give summarize's figures", async () => {
  const { failures, visibleLatencyMs } = await summarize(beacons.lines());
  assert.equal(failures, 4);
  assert.equal(visibleLatencyMs.count, 36);
  await assertFiguresAgree(beacons.bodies);
});

test('they also agree over a day of mixed traffic, with later fields and a beacon that came twice', async () => {
  const lines = mixedTraffic(6000, Date.now()).map((report) =>
    JSON.stringify({ ...report, later: { field: 1 } }),
  );
  await assertFiguresAgree([lines.join('\n'), lines.slice(0, 500).join('\n')]);
});

test("the causes and the backend's steps are those of summarize", async () => {
  const reports = mixedTraffic(1200, Date.now());
  const [causes, [step]] = query(
    [reports.map((report) => JSON.stringify(report)).join('\n')],
    ['SELECT * FROM causes(days = 7)', 'SELECT * FROM backendSteps(days = 7)'],
  );
  const summary = await summarize(reports);
  assert.equal(causes.length, 2);
  for (const [index, { code, share }] of summary.causes.entries()) {
    assert.equal(causes[index].code, code);
    assertNear(causes[index].share, share, 1e-9, code);
  }
  assertNear(step.p75, summary.backendSteps[step.name].p75, 1e-9);
});

test("the edge's country becomes the region", async (t) => {
  const database = receiver();
  const server = await serve({ '/': database });
  t.after(server.close);
  const [body] = beacons.bodies;
  const headers = { 'cf-ipcountry': 'DE', 'content-length': `${Buffer.byteLength(body)}` };
  const settings = { CLICKHOUSE_URL: server.origin, CLICKHOUSE_USER: 'beacons', CLICKHOUSE_PASSWORD: 'test' };
  const response = await edge.fetch(new Request(server.origin, { method: 'POST', headers, body }), settings);
  assert.equal(response.status, 204);
  const [rows] = query(database.bodies, [figuresBy('region')]);
  assert.deepEqual(
    rows.map(({ name, requests }) => [name, Number(requests)]),
    [['DE', readReports(body).length]],
  );
});
