// The guide's examples run with the rest of the docs. This checks its other numbers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assess } from 'gpu-occupancy';
import { readVectors } from './support/vectors.js';

const readText = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const guide = readText('docs/guide.md');

test("the log that the guide quotes is the compiler's", () => {
  const excerpt = /```text\n([^`]*)\n```/.exec(guide)[1].split('\n');
  const log = readText('examples/guide/build.log').split('\n');
  assert.deepEqual(
    excerpt.filter((line) => !log.includes(line)),
    [],
  );
});

test("the guide's times are the measured ones", () => {
  const measured = readVectors('hopper/timings').filter(
    (row) => row.kernel === 'saxpy' && row.items === 2 ** 24,
  );
  const rows = [...guide.matchAll(/^\| ([\d,]+) \| (\d+)% \| (\d+) µs \|$/gm)];
  assert.equal(rows.length, 4);
  for (const row of rows) {
    const [blockSize, percent, time] = row.slice(1).map((cell) => Number(cell.replace(',', '')));
    const { microseconds, registers } = measured.find((timing) => timing.block_size === blockSize);
    assert.equal(time, Math.round(microseconds));
    assert.equal(percent, 100 * assess('H200', { blockSize, registers }).occupancy);
  }
});

test("the guide's headroom is the calculator's", () => {
  const { headroom } = assess('H200', { blockSize: 256, registers: 126, staticShared: 8192 });
  const [{ value, blocksAfter }] = headroom;
  assert.match(guide, RegExp(`grow to ${value} registers, and at ${value + 1} it loses half`));
  assert.equal(blocksAfter, 1);
});
