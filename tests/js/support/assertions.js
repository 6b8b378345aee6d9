import assert from 'node:assert/strict';
import { OccupancyError } from 'gpu-occupancy';

/** Compares only the keys that `expected` has. `context` is shown on failure. */
export function assertIncludes(actual, expected, context) {
  const selected = Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]]));
  assert.deepEqual({ context, ...selected }, { context, ...expected });
}

export function assertThrowsCode(action, code, message = /./) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof OccupancyError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    assert.doesNotMatch(error.message, /\[object|\$\{/);
    return true;
  });
}
