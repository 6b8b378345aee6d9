// Shared by the benchmarks. Each time is the minimum of several rounds, since load only raises it.

/** A random integer from `min` to `max`. The seed is new in each run, so nothing is tuned to the inputs. */
export const getRandomInteger = (min, max) => min + Math.floor(Math.random() * (max - min + 1));

export const createRandomColumn = (length, min, max) =>
  Int32Array.from({ length }, () => getRandomInteger(min, max));

/** Nanoseconds for each of the `count` operations that one call of `work` does. */
export function measureNanoseconds(work, count = 1, rounds = 9) {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return (best * 1e6) / count;
}

export function formatDuration(ns) {
  const [value, unit] = ns < 1e3 ? [ns, 'ns'] : ns < 1e6 ? [ns / 1e3, 'µs'] : [ns / 1e6, 'ms'];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
