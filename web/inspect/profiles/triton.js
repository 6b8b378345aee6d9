// Triton's cache: NAME.cubin or NAME.hsaco has the registers, and NAME.json the launch settings.
import { groupBy } from '../../util/collections.js';
import { toCount } from './numbers.js';

/** @import { InputFile } from '../input-file.js' */
/** @import { KernelRecord } from '../types.js' */

const MAX_METADATA_LENGTH = 1e6;
const DEFAULT_WARP_SIZE = 32;

/** @type {WeakMap<InputFile, { name: string, applyLaunch(record: KernelRecord): void }>} */
const launchByFile = new WeakMap();

/**
 * @param {InputFile} file
 * @param {string} text
 * @returns {boolean} Whether it is Triton's metadata.
 */
export function readMetadata(file, text) {
  file.isJitMetadata = true;
  if (text.length > MAX_METADATA_LENGTH || !/^\s*\{/.test(text)) return false;
  let metadata;
  try {
    metadata = JSON.parse(text.trimStart());
  } catch {
    if (text.includes('"num_stages"') && text.includes('"shared"')) {
      file.addWarning(
        'damaged',
        "Triton's metadata is not valid JSON, so its kernel's launch is unknown",
      );
    }
    return false;
  }
  // The autotuner's files have num_warps too, in a nested object.
  if (!('num_warps' in metadata && 'shared' in metadata)) return false;
  const { name, num_warps, num_stages, num_ctas, tmem_size, warp_size, target } = metadata;
  const [warps, shared] = [toCount(num_warps), toCount(metadata.shared)];
  if (typeof name !== 'string' || !warps || shared === undefined) {
    file.addWarning(
      'damaged',
      'Triton\'s metadata needs a string for "name", and integers for "num_warps" and "shared"',
    );
    return true;
  }
  const [stages, tensorMemory, clusterSize = 1] = [num_stages, tmem_size, num_ctas].map(toCount);
  const warpSize = toCount(metadata.threads_per_warp ?? warp_size ?? target?.warp_size);
  launchByFile.set(file, {
    name,
    applyLaunch({ reported, kernel }) {
      kernel.isTriton = true;
      kernel.blockSize ??= warps * (warpSize || reported.waveSize || DEFAULT_WARP_SIZE);
      kernel.dynamicShared = reported.dynamicShared = shared;
      reported.numWarps = warps;
      if (stages !== undefined) kernel.stages = reported.numStages = stages;
      if (tensorMemory) kernel.tensorMemory = tensorMemory;
      if (clusterSize > 1) kernel.clusterSize ??= clusterSize;
    },
  });
  return true;
}

/**
 * On AMD the cache also has the assembly, which would list the kernel a second time.
 * @param {InputFile} file
 */
const isAssembly = (file) => Boolean(file.name?.endsWith('.amdgcn'));

/**
 * Applies each metadata file to the kernel of the same name. Unnamed files are paired in order.
 * @param {InputFile[]} files The files of one directory.
 */
function joinMetadata(files) {
  const metadataFiles = files.filter((file) => launchByFile.has(file));
  // Reversed, so that pop() returns the files in input order.
  const unpairedByName = groupBy(
    metadataFiles.toReversed(),
    (file) => launchByFile.get(file)?.name,
  );
  for (const file of files.toSorted((a, b) => +isAssembly(a) - +isAssembly(b))) {
    if (file.kernels.length !== 1) continue;
    const candidates = unpairedByName.get(file.kernels[0].name ?? '');
    const metadata = candidates?.pop();
    if (metadata) {
      launchByFile.get(metadata)?.applyLaunch(file.kernels[0]);
      metadata.isUsed = true;
    } else if (candidates && isAssembly(file)) {
      file.kernels = [];
    }
  }
  // A binary for an unselected target has its own warning.
  if (files.some((file) => file.otherTargets.size)) return;
  for (const file of metadataFiles)
    file.emptyReason =
      "Triton's metadata has no registers; read its entire directory, with the .cubin or .hsaco";
}

/** @param {InputFile[]} files */
export function applyMetadata(files) {
  for (const siblings of groupBy(files, (file) => file.directory).values()) joinMetadata(siblings);
}
