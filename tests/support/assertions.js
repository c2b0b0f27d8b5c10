import assert from 'node:assert/strict';

export function assertNear(actual, expected, margin, what = 'value') {
  assert.equal(typeof actual, 'number', `${what} is ${actual}`);
  assert.ok(
    Math.abs(actual - expected) <= margin,
    `${what} is ${actual}, not within ${margin} of ${expected}`,
  );
}
