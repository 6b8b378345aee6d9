// Warnings about requested devices and targets for which the input has no code.
import { sumBy } from '../util/collections.js';
import { createWarning } from './diagnostics.js';

/** @import { WarningCode, WarningDetails } from './diagnostics.js' */
/** @import { InputFile } from './input-file.js' */
/** @import { NamedTarget, Selection } from './options.js' */
/** @import { MissingCode } from './reader.js' */
/** @import { Warning } from './types.js' */

const TARGET_FLAGS = { nvidia: '-arch=', amd: '--offload-arch=', intel: '' };
const PORTABLE_CODE = { nvidia: 'PTX', amd: 'SPIR-V', intel: 'SPIR-V' };

/** @param {NamedTarget} target */
const formatBuildAdvice = ({ arch, vendor }) =>
  TARGET_FLAGS[vendor] ? `build with ${TARGET_FLAGS[vendor]}${arch}` : `build for ${arch}`;

/** @param {Iterable<string>} targets */
const formatTargets = (targets) =>
  [...targets].sort(new Intl.Collator('en', { numeric: true }).compare).join(', ');

/** @type {(found: Iterable<string>, requested: readonly NamedTarget[]) => string} */
export const formatOtherTargets = (found, requested) =>
  `none is for ${requested.map(({ name }) => name).join(' or ')}, only for ${formatTargets(found)}; keep one of those, or ${formatBuildAdvice(requested[0])}`;

/** @param {{ count: number }} total */
const formatContainers = ({ count }) =>
  count === 1 ? '1 fatbin or bundle' : `${count} fatbins or bundles`;

/**
 * Sums one count over all files, and names the file if only one contributes.
 * @type {(files: InputFile[], deviceIndex: number, key: keyof MissingCode) => { count: number, file?: string }}
 */
function sumMissingCode(files, deviceIndex, key) {
  const affected = files.filter(({ missingCode }) => missingCode[deviceIndex]?.[key]);
  const count = sumBy(affected, ({ missingCode }) => missingCode[deviceIndex][key]);
  return { count, ...(affected.length === 1 && affected[0].name && { file: affected[0].name }) };
}

/**
 * Code can be missing in thousands of containers, so each device gets one warning of each kind.
 * @param {InputFile[]} files With their records.
 * @param {Selection} selection
 * @param {MissingCode[]} kernelCounts For each device, of the kernels that are in no container.
 * @returns {Warning[]}
 */
export function createMissingCodeWarnings(files, { devices }, kernelCounts) {
  if (!devices.length) return [];
  const records = files.flatMap(({ kernels }) => kernels.filter(({ loadedBy }) => loadedBy));
  const targets = new Set(files.flatMap(({ otherTargets }) => [...otherTargets]));
  for (const { arch } of records) if (arch) targets.add(arch);
  // A JIT cache compiles for each GPU on demand, so no code is missing from it.
  const caches = new Set(files.filter((file) => file.isJitMetadata).map((file) => file.directory));
  const isMissingOnlyInCaches =
    caches.size > 0 && files.every((file) => !file.otherTargets.size || caches.has(file.directory));

  /** @type {Warning[]} */
  const warnings = [];
  for (const [index, device] of devices.entries()) {
    /** @type {(code: WarningCode, predicate: string, details?: WarningDetails) => unknown} */
    const addWarning = (code, predicate, details) =>
      warnings.push(
        createWarning(code, `${device.name} ${predicate}`, { device: device.input, ...details }),
      );
    const compiled = sumMissingCode(files, index, 'compiled');
    const missing = sumMissingCode(files, index, 'missing');
    const kernelCount = kernelCounts[index].missing;
    const portableCode = PORTABLE_CODE[device.vendor];
    // Unlike a fatbin, a log or a bare cubin does not show what else was built.
    const caveat = kernelCount
      ? `; if the build also embeds ${portableCode}, it would compile that`
      : '';

    if (compiled.count) {
      const predicate = `has no machine code in ${formatContainers(compiled)} and would compile ${portableCode} instead, so the kernels there are not listed; ${formatBuildAdvice(device)}`;
      addWarning('compiles-ptx', predicate, compiled);
    } else if (!records.some(({ loadedBy }) => loadedBy?.includes(device.input))) {
      const predicate = `can load none of the machine code${targets.size ? `, which is for ${formatTargets(targets)}` : ''}${caveat}; ${formatBuildAdvice(device)}`;
      if (records.length || targets.size || missing.count) addWarning('no-code', predicate);
      continue;
    }
    if (missing.count) {
      const predicate = `has no code in ${formatContainers(missing)}, so the kernels there cannot run on it and are not listed`;
      addWarning('missing-code', predicate, missing);
    }
    if (kernelCount && !isMissingOnlyInCaches) {
      const predicate = `has no machine code for ${kernelCount === 1 ? '1 kernel, which is' : `${kernelCount} kernels, which are`} built only for other GPUs${caveat}`;
      addWarning('missing-code', predicate, { count: kernelCount });
    }
  }
  return warnings;
}
