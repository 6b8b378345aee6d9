// The device's limits as editable fields, and their sources.
import { html } from 'lit';
import { DEVICE_LIMITS, getDevice } from '../../lib/devices.js';
import { getVendorTerms } from '../../lib/messages/terms.js';
import { capitalize, formatList, formatNumber, toKebabCase } from '../../util/format.js';
import { renderFields } from '../controls/field.js';
import { findDevice, formatLimits, splitLimits } from '../state/device.js';
import { renderErrors, renderProperties } from './shared.js';

/** @import { VendorTerms } from '../../lib/messages/terms.js' */
/** @import { Device } from '../../lib/types.js' */
/** @import { PartContext } from '../context.js' */
/** @import { FormContext } from '../controls/field.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/** @type {Record<string, string>} */
export const SOURCE_LABELS = {
  measured: 'counts measured on a GPU',
  header: "NVIDIA's calculator",
  nsight: 'Nsight Compute',
  cccl: 'CCCL',
  guide: 'the programming guide',
  spreadsheet: "NVIDIA's old spreadsheet",
  device: "a device's published output",
  llvm: 'LLVM',
  mesa: 'Mesa',
  hip: 'HIP',
  calculator: "Intel's calculator",
  driver: "Intel's driver",
  vendor: "the vendor's tables",
  report: 'a report by a user or reviewer',
  database: 'a public database',
  recalled: 'memory, unconfirmed',
  custom: 'you',
};

/** The limits for which null means unknown, rather than not applicable. */
const UNKNOWN_IF_NULL = ['multiProcessorCount', 'globalMemCapacityBytes', 'clusterGroups'];

/** @param {Device} device */
const listEditableLimits = (device) =>
  Object.keys(DEVICE_LIMITS).filter((key) => {
    if (key === 'clusterGroups') return device.portableClusterSize;
    // It is derived from maxGridDim, and is too large to type.
    if (key === 'maxBlocksPerGrid') return false;
    return [...UNKNOWN_IF_NULL, 'barriersPerSm'].includes(key) || Reflect.get(device, key) != null;
  });

/** @type {(key: string, terms: VendorTerms) => string} */
const formatLimitLabel = (key, { unit, warp, block }) =>
  capitalize(
    toKebabCase(key || 'unnamed')
      .replaceAll('-', ' ')
      .replace('multi processor', unit)
      .replace(/\bsm\b/, unit)
      .replace('warp', warp)
      .replace('block', block)
      .replace(/\b(simd|grf|xve)\b/g, (acronym) => acronym.toUpperCase())
      .replace(/ bytes$/, ', bytes'),
  );

/** @type {(device: Device, key: string) => string} */
function formatLimitValue(device, key) {
  const value = Reflect.get(device, key);
  if (value == null) return UNKNOWN_IF_NULL.includes(key) ? 'unknown' : 'none';
  return Array.isArray(value) ? value.join(' ') : formatNumber(value);
}

/** @type {(device: Device, editedKeys: string[], terms: VendorTerms) => unknown} */
function renderSources(device, editedKeys, terms) {
  const { name, arch, family, status, smCountSource, memorySource, note, candidates } = device;
  const edited = editedKeys.map((key) => formatLimitLabel(key, terms)).join('; ');
  const sources = device.sources.map((source) => SOURCE_LABELS[source] ?? source);
  const product = candidates
    ? `What ${formatList(candidates, 'and')} share`
    : name + (note ? `. ${note}.` : '');
  const memory = memorySource === 'shared' ? 'shared with the CPU' : memorySource;
  return renderProperties([
    [edited ? 'Based on' : 'Device', product],
    ['Architecture', `${arch}, ${family}; ${status}`],
    !!edited && ['Edited limits', edited],
    [edited ? 'The others come from' : 'Limits come from', formatList(sources, 'and')],
    !!smCountSource && [`${terms.unit} count comes from`, SOURCE_LABELS[smCountSource]],
    !!memory && !editedKeys.includes('globalMemCapacityBytes') && ['Memory size', memory],
  ]);
}

/** @param {PartContext & { properties: Device }} context */
export function renderView(context) {
  const { state, errors, setInputs, properties } = context;
  if (!findDevice(state.device)) return '';
  const terms = getVendorTerms(properties);
  const edits = Object.fromEntries(splitLimits(state.limits));
  const invalidKeys = Object.keys(errors).filter((key) => key in DEVICE_LIMITS);
  const editableKeys = listEditableLimits(getDevice(properties.id));
  // A misspelled limit in a link also gets a field, so that it can be cleared individually.
  const keys = new Set([...editableKeys, ...Object.keys(edits), ...invalidKeys]);
  const specs = [...keys].map((key) => ({
    key,
    label: formatLimitLabel(key, terms),
    hint: formatLimitValue(properties, key),
  }));
  const isEditable = context.canEdit('limits');
  /** @type {FormContext} */
  const form = {
    state: edits,
    errors,
    setInputs: (changes, options) =>
      setInputs({ limits: formatLimits({ ...edits, ...changes }) }, options),
    canEdit: () => isEditable,
  };
  const listSpecs = specs.filter(({ key }) => DEVICE_LIMITS[key] === 'list');
  const scalarSpecs = specs.filter((spec) => !listSpecs.includes(spec));
  const resetButton = html`<button class="link" @click=${() => setInputs({ limits: '' })}>Reset all</button>`;
  return html`<div class="stack">
    <p><b>Limits.</b> ${isEditable ? ['Edit any of them to define a custom device.', state.limits ? resetButton : ''] : ''}</p>
    ${renderErrors(errors.limits ? [errors.limits] : [])}
    <div class="inputs limits">${renderFields(scalarSpecs, form)}</div>
    <div class="inputs limits lists">${renderFields(listSpecs, form)}</div>
    <div class="columns">
      ${renderSources(properties, Object.keys(edits), terms)}
      <div class="stack"><b>What occupancy does not predict</b>
        <p>It counts the ${terms.warp}s that can be resident, not how fast they run. More of them hide more
          latency, but a kernel that keeps its data in registers or ${terms.shared} is often fastest at low occupancy,
          and spills cost more than an additional ${terms.block} returns. Measure before and after a change.</p></div>
    </div>
  </div>`;
}
