// The device picker and the kernel's fields, labelled in the vendor's terms.
import { html } from 'lit';
import './controls/picker.js';
import { formatKeyName } from '../charts/labels.js';
import { kernelKeysFor } from '../lib/kernel.js';
import { hasFlagType, KEY_DESCRIPTIONS } from '../lib/messages/keys.js';
import { getVendorTerms } from '../lib/messages/terms.js';
import { formatList, formatNumber } from '../util/format.js';
import { renderFields } from './controls/field.js';
import { findDevice, formatDeviceDetail } from './state/device.js';

/** @import { Device, KernelKey, KeyInfo } from '../lib/types.js' */
/** @import { PartContext } from './context.js' */
/** @import { Field } from './controls/field.js' */
/** @import { Stash } from './state/switch-device.js' */

/** What the form keeps between renders. */
export const createFormState = () => ({
  /** @type {Set<string>} The keys that have had a value, and so keep their field when cleared. */
  specifiedKeys: new Set(),
  /** @type {Set<string>} The keys whose fields have moved out of "More options". */
  promotedKeys: new Set(),
  /** @type {Stash} */
  stash: { limits: new Map(), values: {}, latestKeys: [] },
});

/** @typedef {ReturnType<typeof createFormState>} FormState */

/** @type {Partial<Record<KernelKey, string>>} For the keys whose default does not describe an empty field. */
const PLACEHOLDERS = {
  blockSize: '',
  registers: 'unknown',
  scalarRegisters: 'unknown',
  paddedRegisters: 'as used',
  maxWavesPerSimd: 'any',
  optIn: 'If needed',
};

/**
 * @param {KeyInfo} keyInfo
 * @param {boolean} isAssumed Whether the verdict assumes a value for the key.
 */
function formatPlaceholder({ key, defaultValue, choices }, isAssumed) {
  if (key in PLACEHOLDERS || hasFlagType(key)) return PLACEHOLDERS[key];
  if (choices) return `Default (${defaultValue})`;
  if (isAssumed) return 'unknown';
  return defaultValue === null ? 'none' : formatNumber(defaultValue);
}

/**
 * A field for each key that the device supports, and for any other key that has had a value.
 * @param {Device} device
 * @param {PartContext} context
 * @param {FormState} formState
 */
function createKernelFields(device, { canEdit, isFullLayout, verdict }, formState) {
  const terms = getVendorTerms(device);
  const ignored = verdict?.cautions.filter(({ code }) => code === 'ignored-key') ?? [];
  return kernelKeysFor(device)
    .filter(
      ({ key, hasFeature }) => (hasFeature || formState.specifiedKeys.has(key)) && canEdit(key),
    )
    .map((keyInfo) => {
      const { key, isMain, choices, step } = keyInfo;
      const { type, label, help } = KEY_DESCRIPTIONS[key];
      const hint = formatPlaceholder(keyInfo, !!verdict?.result.assumptions.includes(key));
      /** @type {Field} */
      const spec = { key, type, help, step, hint, label: label(terms) };
      if (choices) spec.choices = Object.fromEntries(choices.map((value) => [value, `${value}`]));
      if (ignored.some((warning) => warning.key === key)) spec.note = 'Ignored on this GPU';
      return { ...spec, isCollapsed: isFullLayout && !isMain && !formState.promotedKeys.has(key) };
    });
}

/** @type {(device: Device, context: PartContext) => unknown} */
function renderDeviceSummary(device, { state, setInputs, canEdit }) {
  const label = state.limits ? 'Edited limits' : canEdit('limits') ? 'Edit limits' : 'Limits';
  return html`<p class="device-summary muted">${formatDeviceDetail(device)} ·${device.note ? ` ${device.note} ·` : ''}
    <button class="link" @click=${() => setInputs({ view: 'device' })}>${label}</button></p>`;
}

/** @type {(device: Device, stash: Stash) => unknown} */
function renderStashWarning(device, { latestKeys }) {
  const names = latestKeys.map((key) =>
    key === 'limits' ? 'edited limits' : formatKeyName(key, getVendorTerms(device)),
  );
  return names.length
    ? html`<p class="wide warning" part="notes">Not applied on this GPU: ${formatList(names, 'and')}. Choosing the previous GPU restores them.</p>`
    : '';
}

/**
 * @param {PartContext} context Its `properties` are those of the last valid device, if any.
 * @param {FormState} formState
 */
export function renderInputs(context, formState) {
  const { state, errors, setInputs, canEdit, isFullLayout, properties: device } = context;
  const specs = device ? createKernelFields(device, context, formState) : [];
  const expanded = specs.filter((spec) => !spec.isCollapsed);
  const collapsed = specs.filter((spec) => spec.isCollapsed);
  const specifiedCount = collapsed.filter(({ key }) => key in state).length;
  const moreOptions = html`<details class="wide">
    <summary>More options${specifiedCount ? ` (${specifiedCount} set)` : ''}</summary>
    <div class="inputs">${renderFields(collapsed, context)}</div>
  </details>`;
  const picker = html`<gpu-occupancy-picker label="GPU" .error=${errors.device}
    .name=${errors.device ? (state.device ?? '') : device?.name}
    .onSelect=${(/** @type {string} */ name) => setInputs({ device: name })}></gpu-occupancy-picker>`;
  return html`<div class="inputs" part="inputs" tabindex="-1">
    ${canEdit('device') ? picker : ''}
    ${isFullLayout && device && findDevice(state.device) ? renderDeviceSummary(device, context) : ''}
    ${device ? renderStashWarning(device, formState.stash) : ''}
    ${renderFields(expanded, context)}
    ${collapsed.length ? moreOptions : ''}
  </div>`;
}
