// The worked examples of OxiMedia's estimate and ALICE O2's fixed grids.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { estimateOccupancy, persistentGrid } from 'gpu-occupancy';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';

test('the estimate puts the entire grid on one SM, and says that it is rough', () => {
  for (const [workGroups, threadsPerGroup, limit, warpSize, ...expected] of [
    [2, 64, 32, 32, 4, 32, 0.125, 0, 1],
    [3, 100, 40, 64, 6, 40, 0.15, 0, 1],
    [100, 1024, 64, 32, 64, 64, 1, 3136, 0.02],
    [4, 0, 64, 32, 0, 64, 0, 0, 0],
    [2, 5, 64, 0, 10, 64, 0.15625, 0, 1],
    [4, 256, 0, 32, 0, 1, 0, 32, 0],
    [1, 4096, 64, 32, 64, 64, 1, 64, 0.5],
    [2 ** 27, 1024, 64, 32, 64, 64, 1, 2 ** 32 - 64, 2 ** -26],
    [1, 2 ** 32 - 1, 64, 32, 64, 64, 1, 2 ** 27 - 64, 2 ** -21],
  ]) {
    const estimate = estimateOccupancy({ workGroups, threadsPerGroup }, limit, warpSize);
    const keys = ['activeWarps', 'maxWarps', 'theoreticalOccupancy', 'stalledWarps', 'utilisation'];
    assert.deepEqual(
      keys.map((key) => estimate[key]),
      expected,
    );
    assert.match(estimate.note, /rough estimate/);
  }
  assertThrowsCode(
    () => estimateOccupancy({ workGroups: 1 }, 64, 32),
    'invalid-value',
    /threadsPer/,
  );
});

const listProblemCodes = (...args) => persistentGrid(...args).problems.map(({ code }) => code);

test('a persistent grid is units times depth, for a device or for plain numbers', () => {
  for (const [device, options, gridBlocks, gridThreads] of [
    [undefined, undefined, 240, 61440],
    ['MI50', { residentBlocks: 3 }, 180, 46080],
    ['H100 SXM', { residentBlocks: 4 }, 528, 135168],
    ['MI300X', {}, 1216, 311296],
    [82, { blockSize: [16, 8] }, 328, 41984],
    [{ computeUnits: 68, warpSize: 32 }, { blockSize: 96 }, 272, 26112],
    [{ arch: 'gfx942', computeUnits: 228 }, {}, 912, 233472],
    ['RX 7900 XTX', {}, 192, 49152],
    ['RX 7900 XTX', { kernel: { cuMode: true } }, 384, 98304],
  ]) {
    const expected = { gridBlocks, gridThreads, residentCoversFloor: true, problems: [] };
    assertIncludes(persistentGrid(device, options), expected, device);
  }
});

test("floors and depths by name: O2's table for Vega", () => {
  const table = Object.entries({
    computeLayerTracklets: [2, 4],
    computeLayerCells: [3, 3],
    computeLayerCellNeighbours: [3, 3],
    processNeighboursCellSeed: [3, 3],
    processNeighboursTrackSeed: [3, 3],
    fitTrackSeeds: [4, 4],
    fitTrackSeedsExtended: [3, 3],
    compileLookupTable: [1, 4],
  });
  const mapByName = (selectValue) =>
    Object.fromEntries(table.map(([name, pair]) => [name, selectValue(...pair)]));
  const [minBlocks, residentBlocks] = [mapByName((floor) => floor), mapByName((_, depth) => depth)];
  assertIncludes(persistentGrid(60, { minBlocks, residentBlocks }), {
    gridBlocks: mapByName((_, depth) => 60 * depth),
    gridThreads: mapByName((_, depth) => 15360 * depth),
    residentCoversFloor: true,
    problems: [],
  });

  // Kernel by kernel: the minimum depth, 3, is below the maximum floor above, and still covers.
  const shallow = persistentGrid(60, { minBlocks, residentBlocks: 3 });
  assertIncludes(shallow, { gridBlocks: 180, residentCoversFloor: false });
  assert.deepEqual(
    shallow.problems.map(({ kernel }) => kernel),
    ['fitTrackSeeds'],
  );
  assert.equal(shallow.problems[0].severity, 'error');
});

test('each failed rule is reported by name', () => {
  for (const [device, options, codes] of [
    [null, { minBlocks: 5 }, ['resident-covers-floor']],
    [null, { minBlocks: 0 }, ['floor-in-range']],
    [null, { residentBlocks: 11 }, ['depth-in-range']],
    [null, { residentBlocks: 11, maxDepth: 16 }, []],
    [null, { residentBlocks: 0 }, ['depth-in-range', 'resident-covers-floor']],
    [null, { blockSize: 96, residentBlocks: { a: 1, b: 2 } }, ['block-size-multiple-of-warp']],
    [0, { blockSize: 0 }, ['compute-units-positive', 'block-size-positive']],
    [{ warpSize: 0 }, {}, ['block-size-multiple-of-warp']],
  ]) {
    assert.deepEqual(listProblemCodes(device, options), codes);
  }
});

test('given a kernel, the depth is compared with the resident blocks', () => {
  const createGrid = (residentBlocks, kernel) => persistentGrid('A30', { residentBlocks, kernel });
  assertIncludes(createGrid(4), { depthIsResident: null, blocksPerSm: null });
  assertIncludes(createGrid(4, { registers: 64 }), { depthIsResident: true, blocksPerSm: 4 });
  assertIncludes(createGrid(10, {}), { depthIsResident: false, blocksPerSm: 8 });
  assertIncludes(createGrid(10, { blockSize: 128 }), { depthIsResident: true, gridThreads: 71680 });
  assertThrowsCode(() => persistentGrid(60, { kernel: {} }), 'incomplete-device');
  assertThrowsCode(() => persistentGrid('H100'), 'ambiguous-device');
  assertThrowsCode(
    () => persistentGrid(2 ** 50),
    'too-large',
    /^gridThreads is 2\^50 x 4 x 256, above the maximum of 2\^53$/,
  );
});

test('kernel names that are Object.prototype keys work', () => {
  const residentBlocks = JSON.parse('{ "__proto__": 2, "constructor": 3 }');
  const { gridBlocks } = persistentGrid(10, { residentBlocks, minBlocks: { toString: 1 } });
  assert.deepEqual(Object.entries(gridBlocks).flat(), [
    ...['toString', 40, '__proto__', 20, 'constructor', 30],
  ]);
});
