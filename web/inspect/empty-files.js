// The `no-kernels` warnings, which explain why files produced no records.
import { createWarning } from './diagnostics.js';
import { formatOtherTargets } from './missing-code.js';

/** @import { InputFile } from './input-file.js' */
/** @import { Selection } from './options.js' */

const LOG_FLAGS =
  'for a build log, add -Xptxas -v to nvcc or -Rpass-analysis=kernel-resource-usage to hipcc';

/**
 * The reason for each of a file's `hints`, the likeliest first.
 * @type {{ [kind in import('./reader.js').ReaderDiagnostic['kind']]?: string }}
 */
const HINT_REASONS = {
  deviceCode:
    'its GPU code has no __global__ function; if it was built with -rdc or -dc, read the linked file, or add -Xnvlink -v to the link',
  lto: 'it holds only code for link-time optimisation; read the linked file, or add -Xnvlink -v to the link',
  ptx: 'it holds only PTX, whose registers are allocated when the driver compiles it; build for a real target, such as with -arch=sm_90',
  spirv:
    'it holds only SPIR-V, whose registers are allocated when the driver compiles it; build for a real target, such as with -fsycl-targets=spir64_gen or --offload-arch=gfx942',
  bitcode:
    'it holds only bitcode, whose registers are allocated at link time; read the linked file, or build without -fgpu-rdc',
  hostCode:
    'it holds no GPU code; read a file that nvcc, hipcc or icpx compiled, or the library that has the kernels',
};

/** Intermediate code has kernels that are not listed, so it is reported even if other files have some. */
const INTERMEDIATE_CODE_CAUSES = ['ptx', 'lto', 'spirv', 'bitcode'];
/** These are normal in a collection, so they are never reported there. */
const UNRELATED_FILE_CAUSES = ['hostCode', 'unknownFormat'];

/** @param {number} memberCount */
function formatEmptyArchive(memberCount) {
  if (!memberCount) return 'the archive is empty';
  const subject =
    memberCount === 1 ? 'its one file has no' : `none of its ${memberCount} files has any`;
  return `${subject} compiled GPU code, compiler's report or profile`;
}

/** @type {(file: InputFile, selection: Selection) => [cause: string, reason: string]} */
function findCause(file, selection) {
  if (file.otherTargets.size) {
    return ['otherTargets', formatOtherTargets(file.otherTargets, selection.requested)];
  }
  if (file.emptyReason) return ['knownFormat', file.emptyReason];
  if (!file.size && !file.isInCollection) {
    return ['emptyFile', `it is empty; compilers report on standard error, and ${LOG_FLAGS}`];
  }
  if (file.warnings.length) {
    return ['otherWarnings', 'none could be read, for the reasons in the other warnings'];
  }
  if (file.memberCount !== undefined && !file.isInCollection) {
    return ['emptyArchive', formatEmptyArchive(file.memberCount)];
  }
  const hints = /** @type {Set<string>} */ (file.hints);
  const hintReason = Object.entries(HINT_REASONS).find(([hint]) => hints.has(hint));
  return hintReason ?? ['unknownFormat', `its format is not recognized; ${LOG_FLAGS}`];
}

/**
 * Adds a warning to each file that should have had kernels. In a collection, most files have none.
 * @param {InputFile[]} files
 * @param {Selection} selection
 * @returns {import('./types.js').Warning[]} Those that concern no single file.
 */
export function explainEmptyFiles(files, selection) {
  const hasKernels = files.some((file) => file.kernels.length);
  /** @type {Set<InputFile | undefined>} Archives with a member that has a result or a warning. */
  const coveredArchives = new Set();
  let isExplained = false;
  for (const file of files.toReversed()) {
    const hasResult = file.kernels.length || file.gpus.length || coveredArchives.has(file);
    if (!hasResult && !(hasKernels && file.isUsed)) {
      const [cause, reason] = findCause(file, selection);
      const isRelevant = hasKernels
        ? INTERMEDIATE_CODE_CAUSES.includes(cause)
        : !UNRELATED_FILE_CAUSES.includes(cause);
      if (isRelevant || !file.isInCollection || files.length === 1) {
        const details = cause === 'otherWarnings' ? /** @type {const} */ ({ isSummary: true }) : {};
        file.addWarning('no-kernels', `no kernels: ${reason}`, details);
        isExplained = true;
      }
    }
    if (hasResult || file.warnings.length) coveredArchives.add(file.archive);
  }
  if (isExplained || hasKernels || files.some((file) => file.gpus.length)) return [];
  const fileCount = files.filter((file) => !file.memberCount).length;
  const reason = fileCount ? `none of the ${fileCount} files has any` : 'there are no files';
  return [createWarning('no-kernels', `no kernels: ${reason}; ${LOG_FLAGS}`)];
}
