import assert from 'node:assert/strict';
import { readPage } from './doc-checks.js';

/** The README's own pages and pictures that a package with these files lacks. */
export function readmeLinksMissingFrom(files) {
  const paths = readPage('README.md')
    .ofType('link', 'image')
    .map(({ href }) => href.split('#')[0])
    .filter((path) => path && !/^[a-z]+:/.test(path));
  assert.ok(paths.some((path) => path.endsWith('.png')));
  return paths.filter((path) => !files.includes(path));
}
