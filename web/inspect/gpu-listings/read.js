// Resolves the GPUs of a listing to devices.
import { groupBy } from '../../util/collections.js';
import { quoteKernelName as quoteName } from '../diagnostics.js';
import { findGpuByPrefix, identifyGpu } from '../profiles/gpus.js';
import { parseGpuNames, parseListings } from './parse.js';

/** @import { InputFile } from '../input-file.js' */
/** @import { ParsedGpu } from './parse.js' */

const MAX_GPUS = 1024;

/**
 * @param {ParsedGpu} parsed
 * @returns {[gpu: ReturnType<typeof identifyGpu>, warningMessage?: string]}
 */
function resolveGpu({ name = '', arch, multiProcessorCount, isPartitioned }) {
  if (name.endsWith('...')) {
    // For a truncated name, only the values that all products with that prefix share are certain.
    const shared = findGpuByPrefix(name.slice(0, -'...'.length));
    const count = multiProcessorCount ?? shared.multiProcessorCount;
    const gpu = identifyGpu({ arch: shared.arch, multiProcessorCount: count });
    const message = `nvidia-smi truncated the name ${quoteName(name)}; read the output of nvidia-smi -L instead`;
    return gpu.arch && count ? [gpu] : [gpu, message];
  }
  const gpu = identifyGpu({ name, arch, multiProcessorCount });
  if (!gpu.arch) {
    const subject = name ? quoteName(name) : 'a listed GPU';
    return [
      gpu,
      `${subject} is not a known product; specify the device, or read deviceQuery's output`,
    ];
  }
  const message = `${quoteName(name)} is partitioned by MIG, and this listing omits each slice's SM count; read the output of nvidia-smi without flags instead`;
  return isPartitioned ? [identifyGpu({ arch: gpu.arch }), message] : [gpu];
}

/** @type {(file: InputFile, parsedGpus: ParsedGpu[]) => void} */
function addGpus(file, parsedGpus) {
  const groups = groupBy(parsedGpus.slice(0, MAX_GPUS), (parsed) => JSON.stringify(parsed));
  for (const group of groups.values()) {
    const { name = null, multiProcessorCount } = group[0];
    const [{ arch, device }, warningMessage] = resolveGpu(group[0]);
    // In a build log, the listing is incidental.
    if (warningMessage && !file.isLog) file.addWarning('unknown-device', warningMessage);
    file.gpus.push({
      name,
      arch,
      ...(multiProcessorCount && { multiProcessorCount }),
      ...(device && { device }),
      copies: group.length,
      ...(file.name !== undefined && { file: file.name }),
    });
  }
}

/** @type {(file: InputFile, text: string) => void} */
export const readListings = (file, text) => addGpus(file, parseListings(text));

/** @type {(file: InputFile, text: string) => void} */
export function readGpuNames(file, text) {
  const parsedGpus = parseGpuNames(text);
  // Any text can mention a vendor, so a listing must have at least one known GPU.
  if (parsedGpus.some((parsed) => identifyGpu(parsed).arch)) addGpus(file, parsedGpus);
}
