// Detects Triton input. This imports nothing, so that detection does not load the tile reader.

const MAX_SAMPLE_LENGTH = 1 << 22;

/** Matched with whitespace removed, because a terminal may wrap the error at any column. */
const RESOURCE_ERROR = /Required:\d+,?Hardwarelimit:\d/i;
const BLOCK_M_SETTING =
  /(?:\b|\dm)(?:(?:block|blk|tile)_?(?:size_)?|b)m1?(?:_size)?\\?["']?\s*[:=]/i;
const OTHER_INPUT = /ptxas info|"traceEvents"|Function Name:|\.amdhsa_kernel/;

/** @param {string} text The characters are whitespace and the borders of a traceback. */
export const removeLineWraps = (text) => text.replace(/[\s>│]+/g, '');

/**
 * True for Triton's "out of resource" error and for tile configs, and false for a compiler's log
 * or a profile that happens to mention them.
 * @param {string} text
 */
export function isTileText(text) {
  const sample = text.slice(0, MAX_SAMPLE_LENGTH);
  if (OTHER_INPUT.test(sample)) return false;
  return BLOCK_M_SETTING.test(sample) || RESOURCE_ERROR.test(removeLineWraps(sample));
}
