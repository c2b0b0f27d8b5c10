import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { analyze } from '../../dist/index.js';
import { root } from '../../scripts/paths.js';
import { WASM_TARGET } from '../../scripts/toolchain.js';
import { readPage } from '../support/doc-checks.js';
import { readmeLinksMissingFrom } from '../support/readme-links.js';
import { sse } from '../support/paced.js';
import { run, temporaryFolder } from '../support/programs.js';

const CRATE = ['--package', 'streamgauge'];
const RECORDING = join(root, 'tests', 'recordings', 'llamacpp-chat.json');
const text = readFileSync(RECORDING, 'utf8');
const recording = JSON.parse(text);
const folder = temporaryFolder();

const example = (...args) => run(root, ['cargo', 'run', '-q', '--example', 'analyze', '--', ...args]);

function saved(content) {
  const path = join(folder, 'recording.json');
  writeFileSync(path, content);
  return path;
}

test('cargo package builds the crate from its own files alone', async () => {
  await run(root, ['cargo', 'package', ...CRATE, '--allow-dirty', '--target', WASM_TARGET]);
  const { stdout } = await run(root, ['cargo', 'package', ...CRATE, '--allow-dirty', '--list']);
  const files = stdout.trim().replaceAll('\\', '/').split(/\r?\n/);
  const others = files.filter((file) => !/\.rs$|README|^(\.cargo_vcs|Cargo\.|LICENSE|docs\/)/.test(file));
  assert.deepEqual(others, ['CHANGELOG.md', 'js/generated/report.ts']);
  assert.deepEqual(readmeLinksMissingFrom(files), []);
  for (const file of ['LICENSE', 'examples/analyze.rs']) assert.ok(files.includes(file), file);
});

test('the dependency in docs/rust.md brings web-sys, which a native build otherwise goes without', async () => {
  const { code } = readPage('docs/rust.md').blocks.find(({ language }) => language === 'toml');
  const dependency = code.replace('"../streamgauge"', JSON.stringify(root));
  const manifest = `[package]\nname = "app"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[dependencies]\n${dependency}`;
  writeFileSync(join(folder, 'Cargo.toml'), manifest);
  const treeOf = async (cwd) => (await run(cwd, ['cargo', 'tree', '--edges=normal'])).stdout;
  assert.match(await treeOf(folder), /web-sys/);
  assert.doesNotMatch(await treeOf(root), /wasm-bindgen/);
});

test('rustdoc has no warning', async () => {
  await run(root, ['cargo', 'doc', ...CRATE, '--no-deps', '--all-features'], { RUSTDOCFLAGS: '-D warnings' });
});

test('the native example gives the numbers that the wasm gives', async () => {
  const native = JSON.parse((await example(RECORDING)).stdout);
  assert.deepEqual(
    [native.tokens.source, native.tokens.answer],
    ['o200k_base', recording.expect.answerTokens],
  );
  const inWasm = await analyze(recording);
  for (const part of ['outcome', 'timing', 'tokens', 'speed', 'cadence', 'diagnosis', 'trace']) {
    assert.deepEqual(native[part], inWasm[part], part);
  }
});

test('it reads a file as Windows saves it', async () => {
  const marked = `\ufeff${JSON.stringify(recording, null, 2).replaceAll('\n', '\r\n')}`;
  const { stdout } = await example(RECORDING);
  for (const encoding of ['utf8', 'utf16le']) {
    assert.equal((await example(saved(Buffer.from(marked, encoding)))).stdout, stdout, encoding);
  }
});

test('it names what is wrong with a bad file, and prints no report', async () => {
  const refused = (args, stderr) => assert.rejects(example(...args), { code: 1, stdout: '', stderr });
  await refused([], /usage: /);
  await refused([join(folder, 'missing.json')], /missing\.json: .*os error 2/);

  const changed = (fields) => JSON.stringify({ ...recording, ...fields });
  const spaces = sse({ choices: [{ index: 0, delta: { content: `a${' '.repeat(2e6)}b` } }] });
  for (const [content, message] of [
    ['', /recording\.json: not a recording: EOF/],
    [text.slice(0, 500), /not a recording: EOF .* line 1 column 500/],
    [Buffer.from([0x1f, 0x8b, 0x08]), /not UTF-8/],
    [changed({ contentType: undefined }), /missing field `contentType`/],
    [changed({ status: 7 }), /status must be an HTTP status/],
    [changed({ chunks: [[500, 'not base64!']] }), /chunks\[0\] is not base64/],
    [changed({ chunks: recording.chunks.toReversed() }), /chunks\[\d+\] is at .* before/],
    [changed({ endAtMs: 1 }), /endAtMs is at 1 ms, before/],
    [changed({ chunks: [[500, btoa(spaces)]] }), /tiktoken-rs cannot count/],
  ]) {
    await refused([saved(content)], message);
  }
});
