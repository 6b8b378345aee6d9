// "Did you mean", for keys, flags and columns. The core has its own for the names of GPUs.

/** @param {string} name */
const normalizeName = (name) => name.toLowerCase().replace(/[^a-z\d]/g, '');

/**
 * The Levenshtein distance.
 * @type {(a: string, b: string) => number}
 */
function computeEditDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (const letter of a) {
    const next = [row[0] + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (letter === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/**
 * The known names within two edits of `input`, or else those that contain it. Letter case and
 * punctuation are ignored.
 * @template {string} T
 * @param {string} input
 * @param {readonly T[]} knownNames
 * @returns {T[]}
 */
export function findSimilarNames(input, knownNames) {
  const normalized = normalizeName(input.slice(0, 80));
  if (!normalized) return [];
  const distances = knownNames.map((name) => computeEditDistance(normalized, normalizeName(name)));
  const minDistance = Math.min(...distances);
  // Without its last letter, an abbreviation such as "regs" is found too.
  const stem = normalized.length > 3 ? normalized.slice(0, -1) : normalized;
  return minDistance <= Math.min(2, normalized.length / 3)
    ? knownNames.filter((_, i) => distances[i] === minDistance)
    : knownNames.filter((name) => normalizeName(name).includes(stem));
}

/**
 * @template {string} T
 * @param {string} input
 * @param {readonly T[]} knownNames
 * @returns {T | undefined}
 */
export const findSimilarName = (input, knownNames) => findSimilarNames(input, knownNames)[0];
