// One training step on an H200, which Nsight Compute and PyTorch both recorded.
import assert from 'node:assert/strict';
import { getDevice, occupancy } from '../../../web/lib/index.js';
import { getWarningCodes, readCorpusText } from '../inspect/corpus.js';

export const LAUNCHES = JSON.parse(readCorpusText('profiles/transformer.launches.json'));
export const readProfile = (extension) => readCorpusText(`profiles/transformer.${extension}.gz`);
const multiplyAxes = ([x, y, z]) => x * y * z;

/** `toleranceBytes` is the maximum error of a shared memory size. */
export function assertLaunches(result, toleranceBytes = 0) {
  const { kernels } = result;
  const codes = kernels[0].durationMicroseconds ? [] : ['no-durations'];
  assert.deepEqual([kernels.length, getWarningCodes(result)], [LAUNCHES.length, codes]);
  kernels.forEach(({ arch, device, grid, kernel }, i) => {
    const expected = LAUNCHES[i];
    const shared = (kernel.staticShared ?? 0) + kernel.dynamicShared;
    assert.deepEqual(
      [
        arch,
        getDevice(device).multiProcessorCount,
        multiplyAxes(grid),
        kernel.blockSize,
        kernel.registers,
      ],
      ['sm_90', 132, expected.grid_blocks, expected.block_size, expected.registers],
    );
    assert.ok(
      Math.abs(shared - expected.static_shared - expected.dynamic_shared) <= toleranceBytes,
      `launch ${i}`,
    );
    assert.equal(occupancy(device, kernel).activeWarps, expected.active_warps, `launch ${i}`);
  });
}
