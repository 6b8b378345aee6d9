import { OccupancyError } from '../web/util/error.js';

export const EXIT_CODES = { ok: 0, gateFailed: 1, badInput: 2, internalError: 3 };

/** @param {string} message What to change. */
export const createInputError = (message) => new OccupancyError('bad-input', message);

/**
 * @param {string} action Such as "write chart.svg".
 * @param {unknown} error From the file system.
 */
export function createFileError(action, error) {
  const { message } = /** @type {Error} */ (error);
  return createInputError(`cannot ${action}: ${/^[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message}`);
}
