// Groups architectures by family, and formats a group with a few of its well-known products.
import { groupBy } from '../../util/collections.js';
import { architectures, devices } from '../devices.js';
import { getVendorTerms } from '../messages/terms.js';

/** @import { Device } from '../types.js' */

/**
 * @typedef {object} GpuGroup
 * @property {Device['vendor']} vendor
 * @property {string} family
 * @property {string[]} archs
 * @property {string[]} products The names of its well-known products.
 * @property {boolean} provisional Whether the limits are unconfirmed.
 */

const MAX_LISTED_PRODUCTS = 5;

/** Every architecture except the generic targets, with each vendor's newest first. */
export function listChips() {
  const chips = architectures().filter(({ status }) => status !== 'generic');
  return [...groupBy(chips, ({ vendor }) => vendor).values()].flatMap((list) => list.reverse());
}

/**
 * One row for the chips that have the same family, device status and result.
 * @template {object} T
 * @param {readonly Device[]} chips
 * @param {(chip: Device) => T} [getResult] Further fields of a row.
 * @returns {(GpuGroup & T)[]}
 */
export function groupByFamily(chips, getResult = () => /** @type {T} */ ({})) {
  const wellKnownProducts = devices().filter(({ wellKnown }) => wellKnown);
  const byArch = groupBy(wellKnownProducts, ({ arch }) => arch);
  const items = chips.map((chip) => ({
    chip,
    family: chip.family.replace(/ \(.*/, ''),
    result: getResult(chip),
  }));
  const groups = groupBy(items, ({ chip, ...row }) => chip.status + JSON.stringify(row));
  return [...groups.values()].map((members) => {
    const [{ chip, family, result }] = members;
    const { vendor, provisional } = chip;
    const archs = members.map(({ chip }) => chip.arch).reverse();
    const products = archs.flatMap((arch) => byArch.get(arch) ?? []).map(({ name }) => name);
    return { vendor, family, archs, products, provisional, ...result };
  });
}

/** @param {GpuGroup} group */
export const formatArchs = ({ archs }) =>
  archs.length > 4 ? `${archs[0]} and ${archs.length - 1} more` : archs.join(', ');

/**
 * A product's name without its brand, such as "RTX 4090".
 * @param {string} name
 */
export const removeBrand = (name) =>
  name.replace(/^(GeForce|Instinct|Tesla|Radeon(?= [A-Z]+ )) /, '');

/** @param {GpuGroup} group */
export function formatProducts({ products }) {
  // The product is an example of its architecture, so its form factor and memory size are omitted.
  const names = products.map((name) =>
    removeBrand(name).replace(/( \(|[- ](SXM|PCIE)| Blackwell).*/, ''),
  );
  return [...new Set(names)].slice(0, MAX_LISTED_PRODUCTS).join(', ');
}

/** @param {GpuGroup} group */
export const formatFamily = ({ family, provisional }) =>
  provisional ? `${family} (provisional)` : family;

/**
 * Such as "Ada sm_89 (RTX 4090, L4)".
 * @param {GpuGroup} group
 */
export const formatFamilyGroup = (group) =>
  `${formatFamily(group)} ${formatArchs(group)}${group.products.length ? ` (${formatProducts(group)})` : ''}`;

/** @param {GpuGroup} group */
export const getVendorName = ({ vendor }) =>
  getVendorTerms(/** @type {Device} */ ({ vendor })).vendor;
