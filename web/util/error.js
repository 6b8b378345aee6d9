/** Every error that the package throws. `code` is stable; `message` says what to change. */
export class OccupancyError extends Error {
  /**
   * @param {string} code
   * @param {string} reason
   * @param {string} [key] The kernel key, limit or option that is invalid.
   * @param {string} [hint] What to do, or what may have been meant.
   */
  constructor(code, reason, key, hint) {
    super(hint ? `${reason}; ${hint}` : reason);
    this.name = 'OccupancyError';
    this.code = code;
    this.key = key;
    /** The message without its hint. */
    this.reason = reason;
    /** @type {string | undefined} The message without the key that it starts with, if it does. */
    this.predicate = undefined;
    /** @type {string | undefined} The device limit that the call needs, and that is unknown. */
    this.limit = undefined;
  }
}

/**
 * The result of `call`, or the `OccupancyError` that it throws.
 * @template T
 * @param {() => T} call
 * @returns {T | OccupancyError}
 */
export function tryCall(call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof OccupancyError) return error;
    throw error;
  }
}
