import { OccupancyError, tryCall } from '../../util/error.js';

/** @typedef {Record<string, string>} Errors Error messages, by the key of the invalid field. */

/**
 * Returns the result of `compute`, or undefined after recording its `OccupancyError` in `errors`.
 * @template T
 * @param {Errors} errors
 * @param {string} defaultKey For an error that has no `key`.
 * @param {() => T} compute
 */
export function captureError(errors, defaultKey, compute) {
  const result = tryCall(compute);
  if (!(result instanceof OccupancyError)) return result;
  errors[result.key ?? defaultKey] ??= result.message;
}

/** @type {<T>(compute: () => T) => T | undefined} Undefined in place of an `OccupancyError`. */
export const ignoreError = (compute) => captureError({}, '', compute);
