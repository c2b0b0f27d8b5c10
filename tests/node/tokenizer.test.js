import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { get_encoding } from 'tiktoken';
import { countTokens, tokenEnds } from '../../dist/tokenizer.js';
import { dist } from '../../scripts/paths.js';
import { serve } from '../support/server.js';

const oracle = get_encoding('o200k_base');
const entry = new URL('../../dist/tokenizer.js', import.meta.url);
const wasm = readFileSync(join(dist, 'tokenizer.wasm'));

let copies = 0;
/** A copy of the module that has loaded nothing yet. */
const freshModule = () => import(`${entry}?${copies++}`);

function expectedEnds(text) {
  let end = 0;
  return oracle.encode_ordinary(text).map((token) => (end += oracle.decode_single_token_bytes(token).length));
}

const TEXTS = {
  nothing: '',
  English: "It's 9:45 and they'LL want 1234567 of O'Brien's HTTPServers, won't they?\r\n\r\n  Yes.  ",
  European: 'Größenänderung, źdźbło, příliš žluťoučký, İstanbul’da, Съешь ещё булок, Ξεσκεπάζω την ψυχή.',
  CJK: '今天的天气很好，我们去公园散步吧。東京タワーの近くで会いましょう！내일 다시 만나요. 這是繁體字ABC測試',
  'other scripts': 'مَرْحَبًا بالعالم، שָׁלוֹם, नमस्ते दुनिया, สวัสดีชาวโลก, Tiếng Việt, ሰላም, ١٢٣٤٥',
  code: 'fn main() {\n\tlet xs = vec![0x1F, 2];\n    // done?!\n}\n/* a */\n</div>\n\n\n{"a":[1.5e-3,null]}',
  emoji: '👩‍👩‍👧‍👦 🏳️‍🌈🇯🇵 👍🏽 1️⃣ ❤️‍🔥𝕳𝖊𝖑𝖑𝖔',
  'special-token strings': '<|endoftext|> and <|endofprompt|><|im_start|>user<|fim_prefix|>',
  'controls and a byte order mark': '\ufeffa\0b\x1b[0m\u0085\u00a0\u2028 \u200b',
  'lone surrogates': 'a\ud83d b\ude00\ud83d',
  'an emoji where a long string is cut for encoding': `${'abc '.repeat(2 ** 15).slice(1)}😀😀`,
};

for (const [name, text] of Object.entries(TEXTS)) {
  test(`tokens equal npm tiktoken's: ${name}`, async () => {
    const expected = expectedEnds(text);
    assert.deepEqual(await tokenEnds([text, new TextEncoder().encode(text)]), [expected, expected]);
    assert.equal(await countTokens(text), expected.length);
  });
}

test('calls made at once each get their own answer', async () => {
  const texts = Object.values(TEXTS);
  const counts = await Promise.all(texts.map((text) => countTokens(text)));
  assert.deepEqual(
    counts,
    texts.map((text) => expectedEnds(text).length),
  );
});

test('bytes are read at the call, and left with the caller', async () => {
  const bytes = new TextEncoder().encode('..one two three..').subarray(2, -2);
  const counting = tokenEnds([bytes]);
  bytes.fill(0);
  assert.deepEqual(await counting, [Uint32Array.of(3, 7, 13)]);
});

test('anything but a string is refused by name', async () => {
  for (const [value, name] of [
    [undefined, 'undefined'],
    [null, 'null'],
    [7, 'number'],
    [['a'], 'object'],
  ]) {
    await assert.rejects(
      countTokens(value),
      new TypeError(`streamgauge: countTokens needs a string, not ${name}`),
    );
  }
});

// Quadratic work on any of these would take hours. The counts follow from shorter runs, which tiktoken can do.
for (const [name, unit, times] of [
  ['a million tokens', ' word', 1_000_000],
  ['two million spaces', ' '.repeat(128), 15_625],
  ['a megabyte with no space', 'thequickbrownfox', 65_536],
  ['a megabyte of Chinese with no punctuation', '天地玄黄宇宙洪荒', 43_700],
]) {
  test(`${name}: counted exactly`, async () => {
    const [ten, eleven] = [10, 11].map((count) => oracle.encode_ordinary(unit.repeat(count)).length);
    assert.equal(await countTokens(unit.repeat(times)), ten + (times - 10) * (eleven - ten));
  });
}

test('timers keep running during many short counts in a row', async () => {
  await countTokens('');
  const text = 'one two three '.repeat(50);
  let fired = false;
  setTimeout(() => (fired = true), 20);
  for (let calls = 0; !fired && calls < 1_000_000; calls++) await countTokens(text);
  assert.ok(fired);
});

test('nothing is downloaded before the first call, and only once after it, whatever its type', async (t) => {
  let downloads = 0;
  const server = await serve({
    '/assets/tokenizer.wasm': (request, response) => {
      downloads++;
      response.writeHead(200, { 'content-type': 'text/plain' }).end(wasm);
    },
  });
  t.after(server.close);
  const { countTokens } = await freshModule();
  const count = () => countTokens('one two', `${server.origin}/assets`);
  assert.equal(downloads, 0);
  assert.deepEqual([...(await Promise.all([count(), count()])), await count()], [2, 2, 2]);
  assert.equal(downloads, 1);
});

test('a failed download is named, and tried again only after a wait that doubles', async (t) => {
  let downloads = 0;
  const server = await serve({
    '/tokenizer.wasm': (request, response) =>
      ++downloads < 3 ? response.writeHead(503).end() : response.end(wasm),
  });
  t.after(server.close);
  t.mock.timers.enable({ apis: ['Date'] });
  const { countTokens } = await freshModule();
  for (const [waitMs, expectedDownloads] of [
    [0, 1],
    [4_999, 1],
    [1, 2],
    [9_999, 2],
  ]) {
    t.mock.timers.tick(waitMs);
    await assert.rejects(
      countTokens('a', server.origin),
      /tokenizer\.wasm could not be loaded: .* answered 503/,
    );
    assert.equal(downloads, expectedDownloads);
  }
  t.mock.timers.tick(1);
  assert.equal(await countTokens('a', server.origin), 1);
});

test('a wrong folder does not spoil a call that names the right one', async (t) => {
  const server = await serve({ '/tokenizer.wasm': '<!doctype html><title>The app</title>' });
  t.after(server.close);
  const { countTokens } = await freshModule();
  await assert.rejects(countTokens('a', server.origin), /tokenizer\.wasm could not be loaded/);
  assert.equal(await countTokens('a'), 1);
});

test('a trap costs one call, and the next gets a new instance', async (t) => {
  const { instantiate } = WebAssembly;
  const spy = t.mock.method(WebAssembly, 'instantiate');
  spy.mock.mockImplementationOnce(async (module) => {
    const { exports } = await instantiate(module);
    // More memory than there can be: a real trap, inside the real module.
    return { exports: { ...exports, begin: () => exports.begin(2 ** 32 - 1) } };
  });
  const { countTokens } = await freshModule();
  const [first, second] = [countTokens('one'), countTokens('one two')];
  await assert.rejects(first, /the tokenizer failed: unreachable/);
  assert.equal(await second, 2);
  assert.equal(spy.mock.callCount(), 2);
});

test('memory stops growing, and what a huge text took is let go', async (t) => {
  const spy = t.mock.method(WebAssembly, 'instantiate');
  const { countTokens } = await freshModule();
  const sizes = [];
  for (let answer = 1; answer <= 1000; answer++) {
    const words = Array.from({ length: 200 }, (_, word) => Math.sin(answer * 200 + word).toString(36));
    await countTokens(words.join(' '));
    if (answer % 900 === 100) sizes.push((await spy.mock.calls[0].result).exports.memory.buffer.byteLength);
  }
  assert.equal(sizes[1], sizes[0]);
  assert.equal(spy.mock.callCount(), 1);

  await countTokens('1 '.repeat(3_000_000));
  assert.equal(await countTokens('one two'), 2);
  assert.equal(spy.mock.callCount(), 2);
});

test('Node exits by itself after a count', async () => {
  const script = `console.log(await (await import('${entry}')).countTokens('one two three'))`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 60_000,
  });
  assert.equal(stdout.trim(), '3');
});
