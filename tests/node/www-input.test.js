import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync, inflateSync } from 'node:zlib';
import { formatAddress } from '../../dist/views.js';
import { reportWith } from '../support/reports.js';
import { importFromPage } from '../support/www-source.js';

const { readQuantity } = await importFromPage('input/quantity.ts');
const { readAddress } = await importFromPage('input/address.ts');
const { chatUrl } = await importFromPage('measure/client.ts');
const { LEVELS, readLevels } = await importFromPage('benchmark/levels.ts');
const { paramsOfLink, writeLink } = await importFromPage('links/link.ts');
const { takeSettings, writeSettings } = await importFromPage('links/settings.ts');
const { packReport, packTrace, unpackTrace } = await importFromPage('links/trace.ts');
const { DEFAULT_LANE, LANE, RACE } = await importFromPage('simulate/settings.ts');
const { WORK } = await importFromPage('plan/settings.ts');

const trace = JSON.parse(readFileSync(new URL('../fixtures/www/trace-v1.json', import.meta.url)));

test('numbers are read as people type them', () => {
  for (const [typed, quantity, value] of [
    [' 12,5 ', LANE.rate, 12.5],
    ['3,000', LANE.rate, 3000],
    ['3.000', LANE.rate, 3000],
    ['1\u202f200 tok/s', LANE.rate, 1200],
    ['1.234,5', LANE.rate, 1234.5],
    ['１２０', LANE.rate, 120],
    ['0,125', LANE.rate, 0.125],
    ['1,1 s', LANE.ttft, 1100],
    ['1.500 s', LANE.ttft, 1500],
    ['250ms', LANE.ttft, 250],
    ['2h', WORK.allowed, 120],
    ['1,5 Hours', WORK.allowed, 90],
    ['1 h 30 min', WORK.allowed, 90],
    ['1m30s', LANE.ttft, 90_000],
    ['2 days', WORK.allowed, 2880],
    ['-0', LANE.ttft, 0],
    ['1,500', RACE.tokens, 1500],
    ['2k', RACE.tokens, 2000],
    ['30 %', LANE.jitter, 30],
  ]) {
    assert.equal(readQuantity(typed, quantity), value, typed);
  }
});

test('a number that will not do is refused with the field’s name', () => {
  for (const [typed, quantity, message] of [
    ['0', LANE.rate, /^Rate must be from 0\.1 to 100,000 tok\/s, not 0\.$/],
    ['−5', LANE.ttft, /^Time to first token must be from 0 .* not -5\.$/],
    ['1,500', LANE.ttft, /^Time to first token: “1,500” could mean 1500 or 1\.5/],
    ['1.500', LANE.rate, /could mean 1500 or 1\.5/],
    ['2,5', RACE.tokens, /^Answer length must be a whole number/],
    ['', LANE.rate, /^Rate needs a number/],
    ...['fast', '5 s', '1h 5s', '1,2,3', '0x10', 'Infinity', '1e999', '9'.repeat(1e5)].map((typed) => [
      typed,
      LANE.rate,
      /^Rate must be a number in tok\/s/,
    ]),
  ]) {
    assert.throws(() => readQuantity(typed, quantity), { message }, typed);
  }
});

test('a list of loads tells a separator from a decimal comma, or asks', () => {
  assert.deepEqual(readLevels('4,1,2,2,', LEVELS.concurrency), [1, 2, 4]);
  assert.deepEqual(readLevels('1,2', LEVELS.concurrency), [1, 2]);
  assert.deepEqual(readLevels('0,5; 1,5; 2', LEVELS.rate), [0.5, 1.5, 2]);
  assert.deepEqual(readLevels('0.5,1, 2', LEVELS.rate), [0.5, 1, 2]);
  assert.throws(() => readLevels('1,2', LEVELS.rate), /could mean 1\.2 or “1, 2”/);
  assert.throws(() => readLevels(' ', LEVELS.rate), /needs 1 to 12 numbers/);
});

test('an address may be a host, a base URL or the full one', () => {
  for (const [typed, url] of [
    ['localhost:8080', 'http://localhost:8080/v1/chat/completions'],
    [' api.example.com/openai/v1/ ', 'https://api.example.com/openai/v1/chat/completions'],
    [
      'https://example.com/chat/completions?api-version=1',
      'https://example.com/chat/completions?api-version=1',
    ],
  ]) {
    assert.equal(chatUrl(readAddress(typed)), url);
  }
  for (const typed of ['ftp://example.com', 'sk-SECRET', 'two words', 'https://me:SECRET@example.com']) {
    assert.throws(
      () => readAddress(typed),
      ({ message }) => /^Address/.test(message) && !message.includes('SECRET'),
    );
  }
});

test('a link survives mail and chat, and every cut of it is noticed', () => {
  const lane = { ...DEFAULT_LANE, rate: 1.234, ttft: 300 };
  const link = writeLink('simulate', writeSettings(new URLSearchParams(), LANE, lane, 'a.'));
  const open = (hash) => takeSettings(paramsOfLink(hash), LANE, DEFAULT_LANE, 'a.');
  for (const sent of [link, `${link}).`, link.replaceAll('&', '&amp;'), link.replace('rate', 'ra%0D%0Ate')]) {
    assert.deepEqual(open(sent), lane);
  }
  for (let length = '#simulate?a'.length; length < link.length; length++) {
    assert.throws(() => open(link.slice(0, length)), /cut short/);
  }
  assert.throws(() => open('#simulate?a.show=constructor&v=1'), /\(a\.show\) must be one of/);
  assert.throws(() => open('#simulate?a.rate=1&a.rate=2&v=1'), /\(a\.rate\) is given twice/);
});

test('a trace in a link comes back whole, and a changed character never gives another trace', async () => {
  const packed = await packTrace({ ...trace, note: 'not for a link' });
  assert.deepEqual(await unpackTrace(packed), trace);
  for (let at = 0; at < packed.length - 1; at += 7) {
    const damaged = packed.slice(0, at) + (packed[at] === 'A' ? 'B' : 'A') + packed.slice(at + 1);
    await unpackTrace(damaged).then(
      (read) => assert.deepEqual(read, trace),
      ({ message }) => assert.match(message, /trace is damaged/),
    );
  }
  const pack = (text) => deflateSync(text).toString('base64url');
  await assert.rejects(unpackTrace(pack(JSON.stringify({ ...trace, schema: 2 }))), /schema/);
  await assert.rejects(unpackTrace(pack(JSON.stringify(trace) + ' '.repeat(9e6))), /damaged/);
});

test('an address that is shared keeps the words of an API, and nothing that may be a key', () => {
  const shared = (path, known) => formatAddress(new URL(path, 'https://example.com'), known).slice(19);
  for (const path of ['/', '/openai/v1/chat/completions', '/v1beta/models/m-2.5:streamGenerateContent'])
    assert.equal(shared(path, { model: 'models/m-2.5' }), path);
  for (const key of ['sk-mine', 'SECRET', '3f9a1c', 'abcdefghijklmnop', '123456789', 'key=a', 'a%2Bb'])
    assert.equal(shared(`/gateway/${key}/v1?key=${key}`), '/gateway/*/v1');
  assert.equal(shared('/hunter/v1', { key: 'hunter' }), '/*/v1');
});

test('a report in a link keeps its figures and its role, and names no script, function, step or visit', async () => {
  const figures = { longestMs: 700, thread: 'busy' };
  const packed = await packReport(
    reportWith({
      turn: { id: 'SECRET', index: 1, role: 'aside' },
      'page.visit': 'SECRET',
      'diagnosis.findings': [
        {
          code: 'screen-freeze',
          evidence: { ...figures, script: 'https://SECRET/a.js', function: 'SECRET' },
        },
        { code: 'slow-backend-step', evidence: { name: 'SECRET', durationMs: 900 } },
      ],
    }),
  );
  const json = inflateSync(Buffer.from(packed, 'base64url')).toString();
  assert.doesNotMatch(json, /SECRET/);
  const { turn, diagnosis } = JSON.parse(json);
  assert.deepEqual(
    [turn.role, ...diagnosis.findings.map(({ evidence }) => evidence)],
    ['aside', figures, { durationMs: 900 }],
  );
});
