import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import * as api from 'gpu-occupancy';
import { anyLaunch, generateInteger, sampleValues } from '../support/arbitraries.js';
import { assertIncludes } from '../support/assertions.js';
import { runWithCore } from '../support/native.js';

/** In the order in which native-results.c prints them. */
function computeWasmResults(device, kernel, blocks) {
  const result = api.occupancy(device, kernel);
  const advice = api.advise(device, kernel);
  return [
    ...[result.blocksPerSm, result.activeWarps, ...Object.values(result.limits)],
    ...[result.allocatedRegisters, result.allocatedShared],
    ...[result.runtimeBlocksPerSm, result.compilerWavesPerSimd],
    api.maxOccupancyBlockSize(device, kernel).blockSize,
    api.availableShared(device, kernel, blocks),
    api.registerBudget(device, kernel, blocks),
    ...advice.changes.map(({ blocksPerSm }) => blocksPerSm),
    ...advice.headroom.map(({ value }) => value),
    ...api.occupancyCurve(device, kernel, 'dynamicShared').map(({ value }) => value),
  ];
}

test('the native core and the WebAssembly one agree', () => {
  const cases = sampleValues(2000, fc.tuple(anyLaunch, generateInteger(1, 6)));
  const input = cases.map(([[device, kernel], blocks]) => {
    const keys = Object.entries(kernel).flatMap(([key, value]) => [
      api.KERNEL_KEYS.indexOf(key),
      Number(value),
    ]);
    return `${device} ${blocks} ${keys.join(' ')} -1\n`;
  });
  const program = fileURLToPath(new URL('native-results.c', import.meta.url));
  const lines = runWithCore(`#include "${program}"`, input.join('')).trim().split('\n');
  assert.equal(lines.length, cases.length);
  cases.forEach(([[device, kernel], blocks], i) => {
    const results = computeWasmResults(device, kernel, blocks).map((value) => value ?? -1);
    assertIncludes({ results }, { results: lines[i].trim().split(' ').map(Number) }, input[i]);
  });
});
