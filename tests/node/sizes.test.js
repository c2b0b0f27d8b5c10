import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measureSizes } from '../../scripts/sizes.js';
import { canRebuildStd, setUpToolchain } from '../../scripts/toolchain.js';

setUpToolchain();

/** The budget that docs/performance.md reports as missed. It must not grow past this. */
const MISSED = { 'all that a measuring page loads': canRebuildStd() ? 175_000 : 189_000 };

for (const { what, bytes, budget } of measureSizes()) {
  const limit = MISSED[what] ?? budget;
  const verdict = what in MISSED ? `misses its budget of ${budget} bytes, but is` : 'is';
  test(`${what} ${verdict} within ${limit} bytes`, () => assert.ok(bytes <= limit, `it is ${bytes}`));
}
