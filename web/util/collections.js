// Functions on lists and maps.
/** @param {number | boolean | readonly number[]} value */
export const getVolume = (value) =>
  typeof value === 'object' ? value.reduce((product, size) => product * size, 1) : Number(value);

/**
 * `Map.groupBy`, which Node 20 lacks.
 * @template T, K
 * @param {readonly T[]} items
 * @param {(item: T) => K} getKey
 */
export function groupBy(items, getKey) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * Caches the result of `compute` by the key of its argument.
 * @template T, A
 * @param {(item: T) => unknown} getKey
 * @param {(item: T) => A} compute Must not return undefined.
 * @returns {(item: T) => A}
 */
export function memoizeBy(getKey, compute) {
  const cache = new Map();
  return (item) => {
    const key = getKey(item);
    let cached = cache.get(key);
    if (cached === undefined) {
      cached = compute(item);
      cache.set(key, cached);
    }
    return cached;
  };
}

/** @type {<T>(items: readonly T[], getValue: (item: T) => number | null | undefined) => number} */
export const sumBy = (items, getValue) =>
  items.reduce((sum, item) => sum + (getValue(item) ?? 0), 0);
