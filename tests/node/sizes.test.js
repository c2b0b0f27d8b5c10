import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measureSizes } from '../../scripts/sizes.js';

/** The budget that docs/performance.md reports as missed. It must not grow past this, which allows for other compilers. */
const MISSED = { 'all that a measuring page loads': 190_000 };

for (const { what, bytes, budget } of measureSizes()) {
  const assertWithin = (limit) => () => assert.ok(bytes <= limit, `it is ${bytes}`);
  test(`${what} is within ${budget} bytes`, { todo: what in MISSED }, assertWithin(budget));
  if (what in MISSED) test(`${what} has not grown`, assertWithin(MISSED[what]));
}
