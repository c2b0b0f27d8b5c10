// Checks of Markdown pages against the built library and the repository. Each returns a list of faults.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { marked } from 'marked';
import { format } from 'prettier';
import { dist, root } from '../../scripts/paths.js';
import { typeErrors } from './type-errors.js';

const LANGUAGES = { typescript: 'ts', javascript: 'js', mjs: 'js', yml: 'yaml', bash: 'sh' };
const PARSED = ['css', 'html', 'yaml'];
/** Blocks that are checked here, and `text`, which is output. */
const CHECKED = [...PARSED, 'js', 'json', 'jsonl', 'jsx', 'sh', 'text', 'ts', 'tsx'];
/** The pages whose other blocks a test reads. */
const CHECKED_ELSEWHERE = {
  'README.md': ['rust'], // tests/crate
  'docs/field-data.md': ['sql'], // tests/clickhouse
  'docs/install.md': ['http', 'python', 'toml'], // tests/browser/shipping.test.js and tests/apps
  'docs/rust.md': ['rust', 'toml'], // tests/crate and tests/packaging/crate.test.js
};
const SCRIPT_ELEMENT = /<script\b((?:"[^"]*"|'[^']*'|[^>])*)>(.*?)<\/script>/gs;

/** `name` is the page's path in the repository. */
export function readPage(name, text = readFileSync(join(root, name), 'utf8')) {
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const ofType = (...types) => tokens.filter(({ type }) => types.includes(type));
  const blocks = ofType('code').map(({ lang = '', text: code }) => {
    const [language] = lang.split(/[ ,]/);
    return { language: LANGUAGES[language] ?? language, code };
  });
  return { name, text, blocks, ofType };
}

const codeIn = (page, language) =>
  page.blocks.filter((block) => block.language === language).map(({ code }) => code);

function scriptsIn(page) {
  const elements = codeIn(page, 'html').flatMap((html) => [...html.matchAll(SCRIPT_ELEMENT)]);
  return elements.map(([, opening, code]) => {
    const pairs = [...opening.matchAll(/([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g)];
    const attributes = pairs.map(([, name, ...values]) => [name, values.find(Boolean) ?? '']);
    return { attributes: Object.fromEntries(attributes), code };
  });
}

/** TypeScript is held to `strict`. JavaScript, also that inside `html` blocks, needs no annotations. */
export function typeFaults(pages) {
  const check = (languages, options) => {
    const snippets = pages.flatMap((page) => {
      const inline = scriptsIn(page)
        .filter(({ attributes: { type = 'module' }, code }) => type === 'module' && code.trim())
        .map(({ code }) => ({ language: 'js', code }));
      const blocks = [...page.blocks, ...inline].filter(({ language }) => languages.includes(language));
      return blocks.map((block) => ({ ...block, page: page.name }));
    });
    const byFile = new Map(
      snippets.map((snippet, index) => [`snippet${index}.${snippet.language}`, snippet]),
    );
    const sources = Object.fromEntries([...byFile].map(([file, { code }]) => [file, code]));
    sources['globals.ts'] = "import type {} from 'streamgauge/streamgauge.js';";
    const common = { jsx: 'react-jsx', types: ['node'], lib: ['esnext', 'dom'], skipLibCheck: true };
    // In the root, the package's own name leads through its `exports` to the built declarations.
    return typeErrors(root, sources, { ...common, ...options }).map(({ file, line, message }) => {
      const { page = file, code = '' } = byFile.get(file) ?? {};
      return `${page}: ${message} In: ${code.split('\n')[line]?.trim()}`;
    });
  };
  return [...check(['ts', 'tsx']), ...check(['js', 'jsx'], { strict: false, allowJs: true, checkJs: true })];
}

/** The tag's `data-` attributes: those that load something more, and the options, which it passes on. */
function scriptAttributes() {
  const source = (name) => readFileSync(join(root, 'js', name), 'utf8');
  const [, extras] = /\{ (.*) \}: DOMStringMap/.exec(source('attributes.ts'));
  const [options] = /interface Options \{.*?\n\}/s.exec(source('common/options.ts'));
  const names = [...extras.split(', '), ...options.match(/(?<=^ {2})\w+(?=\?:)/gm)];
  return new Set(names.map((name) => `data-${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`));
}

export function scriptFaults(page) {
  const known = scriptAttributes();
  const paths = codeIn(page, 'html').flatMap(
    (html) => html.match(/[^\s"'=]*streamgauge[^\s"'<>]*\.(js|wasm)\b/g) ?? [],
  );
  const ours = scriptsIn(page).filter(({ attributes }) => attributes.src?.includes('streamgauge'));
  const names = ours.flatMap(({ attributes }) => Object.keys(attributes));
  return [
    ...paths.filter((path) => !existsSync(join(dist, basename(path)))).map((path) => `no file ${path}`),
    ...names
      .filter((name) => name.startsWith('data-') && !known.has(name))
      .map((name) => `no attribute ${name}`),
  ];
}

export function jsonFaults(page) {
  const values = [...codeIn(page, 'json'), ...codeIn(page, 'jsonl').flatMap((lines) => lines.split('\n'))];
  return values.flatMap((json) => {
    try {
      JSON.parse(json);
      return [];
    } catch (error) {
      return `${error.message} In: ${json.slice(0, 40)}`;
    }
  });
}

export function uncheckedFaults({ name, blocks }) {
  const checked = [...CHECKED, ...(CHECKED_ELSEWHERE[name] ?? [])];
  return blocks
    .filter(({ language }) => !checked.includes(language))
    .map(({ language }) => `no test reads its "${language}" block`);
}

export async function syntaxFaults(page) {
  const faults = [];
  for (const parser of PARSED) {
    for (const code of codeIn(page, parser))
      await format(code, { parser }).catch((error) => faults.push(error.message));
  }
  for (const input of codeIn(page, 'sh')) {
    const { status, stderr } = spawnSync('sh', ['-n'], { input, encoding: 'utf8' });
    if (status) faults.push(stderr);
  }
  return faults;
}

/** Each call of the `streamgauge` command is held to that subcommand's own help. */
export function optionFaults(page) {
  const code = page.ofType('code', 'codespan').filter(({ lang }) => lang !== 'text');
  const calls = code.flatMap(({ text }) => [
    ...text.replaceAll('\\\n', '').matchAll(/(?:^|npx (?:--no (?:-- )?)?)streamgauge ([a-z]+)(.*)/gm),
  ]);
  return calls.flatMap(([, command, rest]) => {
    const { stdout } = spawnSync('node', [join(dist, 'cli.js'), command, '--help'], { encoding: 'utf8' });
    if (!stdout.startsWith(`Usage: streamgauge ${command} `)) return `no command ${command}`;
    const known = stdout.match(/--[a-z-]+/g);
    const unknown = (rest.match(/(?<= )--[a-z-]+/g) ?? []).filter((option) => !known.includes(option));
    return unknown.map((option) => `no option ${option} of ${command}`);
  });
}

export function commandFaults({ text }) {
  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const named = (pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
  const files = named(/\bnode\s+(?:--\S+\s+)*((?:benches|examples|scripts|tests|tokenizer)\/[\w./-]*\w)/g);
  return [
    ...named(/\bnpm\s+run\s+(?:-\S+\s+)*([\w:-]*\w)/g)
      .filter((name) => !scripts[name])
      .map((name) => `no script ${name}`),
    ...files.filter((file) => !existsSync(join(root, file))).map((file) => `no file ${file}`),
  ];
}

/** The anchors that GitHub makes for a page's headings. */
function anchorsOf(page) {
  const textOf = (token) => token.tokens?.map(textOf).join('') ?? (token.type === 'html' ? '' : token.text);
  const slugs = page.ofType('heading').map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

export function linkFaults(page) {
  const inHtml = page
    .ofType('html')
    .flatMap(({ text }) => [...text.matchAll(/\b(?:href|src|srcset)="([^"]+)"/g)]);
  const links = [...page.ofType('link', 'image').map(({ href }) => href), ...inHtml.map((match) => match[1])];
  const resolves = (link) => {
    const [path, anchor] = decodeURI(link).split('#');
    const name = join(dirname(page.name), path);
    if (path && (name.startsWith('..') || !existsSync(join(root, name)))) return false;
    if (!anchor || (path && !path.endsWith('.md'))) return true;
    return anchorsOf(path ? readPage(name) : page).includes(anchor);
  };
  return links
    .filter((link) => !/^[a-z]+:/.test(link) && !resolves(link))
    .map((link) => `nothing at ${link}`);
}
