// Writes the licences of the code and data that others wrote and `dist/` holds, from their own packages.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dist, root } from './paths.js';
import { fail, output } from './shell.js';
import { WASM_TARGET } from './toolchain.js';

export const NOTICES = 'THIRD-PARTY-NOTICES.txt';
const read = (...path) => readFileSync(join(...path), 'utf8').trim();

function mitLicence(holder) {
  const ours = read(root, 'LICENSE');
  return `Copyright (c) ${holder}\n\n${ours.slice(ours.indexOf('Permission is hereby granted'))}`;
}

/** Where a package offers a choice of licences, this takes MIT. */
function licenceOf(folder, { name, license, authors }) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  const mit = files.find((file) => /mit/i.test(file));
  const chosen = mit && !/\bAND\b/.test(license) ? [mit] : files;
  if (chosen.length > 0) return chosen.map((file) => read(folder, file)).join('\n\n');
  if (!/^MIT( OR|$)/.test(license) || !authors?.length)
    fail(`${name} is bundled, but its licence text was not found.`);
  return mitLicence(authors.map((author) => author.replace(/ <.*/, '')).join(', '));
}

function npmNotice(name) {
  const folder = join(root, 'node_modules', name);
  const manifest = JSON.parse(read(folder, 'package.json'));
  return [`${name} ${manifest.version} (${manifest.license})`, licenceOf(folder, manifest)];
}

function askCargo(...query) {
  const options = { maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] };
  return (
    output('cargo', [...query, '--quiet', '--all-features'], options) ?? fail(`cargo ${query[0]} failed.`)
  );
}

/** Every crate that is handed to the linker, even where it keeps nothing of one. */
function linkedCrates() {
  const ours = ['--package=streamgauge', '--package=streamgauge-tokenizer'];
  const tree = askCargo(
    'tree',
    ...ours,
    '--edges=normal,no-proc-macro',
    '--prefix=none',
    '--target',
    WASM_TARGET,
  );
  const linked = new Set(tree.match(/^\S+ \S+/gm));
  const { packages } = JSON.parse(
    askCargo('metadata', '--format-version=1', '--filter-platform', WASM_TARGET),
  );
  return packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

function crateNotices(crate) {
  const folder = dirname(crate.manifest_path);
  const notices = [[`${crate.name} ${crate.version} (${crate.license})`, licenceOf(folder, crate)]];
  const unicode = join(folder, 'src', 'unicode_tables', 'LICENSE-UNICODE');
  if (existsSync(unicode)) notices.push([`Unicode character classes, from ${crate.name}`, read(unicode)]);
  return notices;
}

/** Bundlers and minifiers keep a comment of this form, so the credit travels into a user's own bundle. */
function credit(file, works) {
  const path = join(dist, file);
  writeFileSync(path, `/*! Uses ${works}. See streamgauge's ${NOTICES}. */\n${readFileSync(path, 'utf8')}`);
}

/** The text of the file, for these npm packages and for `others`, each of which is a title and a licence. */
export function noticesOf(packages, others = []) {
  const notices = [...packages.map(npmNotice), ...others];
  const sections = notices.map(([title, text]) => `${title}\n${'-'.repeat(title.length)}\n\n${text}`);
  const opening = ['streamgauge', read(root, 'LICENSE'), 'Its files are built with these works of others.'];
  return `${[opening.join('\n\n'), ...sections].join('\n\n\n')}\n`;
}

/** `bundled` maps each file in `dist/` to the names of the npm packages inside it. */
export function writeNotices(bundled) {
  const others = [
    ["The o200k_base vocabulary, from OpenAI's tiktoken (MIT)", mitLicence('OpenAI, Shantanu Jain')],
    ["The Buffer in csv-parse's browser build (MIT)", mitLicence('Feross Aboukhadijeh and contributors')],
    ["Rust's standard library (MIT OR Apache-2.0)", mitLicence('The Rust Project Contributors')],
    ...linkedCrates().flatMap(crateNotices),
  ];
  writeFileSync(join(dist, NOTICES), noticesOf([...new Set([...bundled.values()].flat())], others));

  credit('tokenizer.js', "OpenAI's o200k_base vocabulary and tiktoken-rs");
  for (const [file, names] of bundled) if (names.length > 0) credit(file, names.join(', '));
}
