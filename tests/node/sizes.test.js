import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measureSizes } from '../../scripts/sizes.js';

for (const { what, bytes, budget } of measureSizes()) {
  test(`${what} is within ${budget} bytes`, () => assert.ok(bytes <= budget, `it is ${bytes}`));
}
