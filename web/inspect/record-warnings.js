// Warnings about records that were parsed correctly, and may still give a wrong occupancy.
import { OccupancyError, tryCall } from '../util/error.js';
import { formatKernelNames } from './diagnostics.js';

/** @import { KernelRecord } from './types.js' */

/** LLVM's occupancy depends on the launch bound, which its remarks do not include. */
const COMMON_LAUNCH_BOUNDS = [1024, 512, 256, 128, 64];

/**
 * Finds the records for which LLVM reports a lower occupancy than their resource usage gives. That
 * is the only evidence in remarks of registers that are allocated and unused.
 * @param {KernelRecord[]} records
 */
async function findHiddenAllocations(records) {
  const candidates = records.filter(
    ({ arch, uncertain, reported }) =>
      reported.compilerOccupancy && !reported.allocatedRegisters && arch && !uncertain,
  );
  if (!candidates.length) return [];
  const { occupancy } = await import('../lib/occupancy.js');
  return candidates.filter(({ arch, kernel, reported }) =>
    COMMON_LAUNCH_BOUNDS.every((maxThreads) => {
      const uncapped = { blockSize: 1, maxThreads, ...kernel, maxWavesPerSimd: 0 };
      const result = tryCall(() => occupancy(String(arch), uncapped));
      if (result instanceof OccupancyError) return false;
      return Number(result.compilerWavesPerSimd) > Number(reported.compilerOccupancy);
    }),
  );
}

/** @param {import('./input-file.js').InputFile} file */
export async function addRecordWarnings(file) {
  const compiled = file.kernels.filter((record) => !record.reported.block);
  const padded = await findHiddenAllocations(compiled);
  if (padded.length) {
    file.addWarning(
      'lower-occupancy',
      `LLVM gives ${formatKernelNames(padded[0].name, padded.length)} a lower occupancy than the reported resource usage explains, as amdgpu_waves_per_eu or wave64 would; read the binary`,
    );
  }
  const unlinked = file.isLog ? compiled.filter(({ reported }) => reported.unlinked) : [];
  if (unlinked.length) {
    file.addWarning(
      'unlinked',
      `the resource usage of ${formatKernelNames(unlinked[0].name, unlinked.length)} is from before the device link, which can raise it; read the linked file, or add -Xnvlink -v to the link`,
    );
  }
  const isInterleaved = file.warnings.some(({ code }) => code === 'interleaved');
  if (!isInterleaved && compiled.some((record) => record.uncertain)) {
    file.addWarning(
      'ambiguous-target',
      'some kernels are reported more than once with no target, so they are marked uncertain; build for one target, or read the binary',
    );
  }
}
