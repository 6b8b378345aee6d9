// The same kernel on several GPUs. The list is text, such as "A100, MI300X@96" for 96 registers.
import { html } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import {
  createComparisonChart,
  createComparisonEntry,
  formatDroppedKeys,
  formatOccupancyOrStatus,
  formatOtherWarnings,
  MAX_COMPARED_DEVICES,
} from '../../charts/comparison.js';
import { findRecommendation, getDefaultValue } from '../../charts/context.js';
import { getDevice } from '../../lib/devices.js';
import { getRegisterKey } from '../../lib/kernel.js';
import { formatDeviceName, formatLimiters } from '../../lib/messages/outcome.js';
import { OccupancyError, tryCall } from '../../util/error.js';
import { capitalize, formatCount } from '../../util/format.js';
import { parseCount } from '../../util/parse.js';
import { renderChart } from '../chart-view.js';
import { getInputValue } from '../controls/field.js';

/** @import { ComparisonEntry } from '../../charts/comparison.js' */
/** @import { ChartInput } from '../../charts/context.js' */
/** @import { ResultContext } from '../context.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/**
 * `defaultRegisters` applies unless the row has a count. Either `entry` or `error` is present.
 * @typedef {{ gpu: string, defaultRegisters: string, entry?: ComparisonEntry, error?: string }} ComparisonRow
 */

const DEFAULT_DEVICES = ['a100-sxm4-80gb', 'geforce-rtx-4090', 'instinct-mi300x', 'arc-b580'];
const MAX_OTHER_DEVICES = MAX_COMPARED_DEVICES - 1;

/** @param {ChartInput} input */
function formatRegisters({ device, kernel }) {
  const key = getRegisterKey(device);
  return `${kernel[key] ?? getDefaultValue(device, key) ?? 'unknown'}`;
}

/**
 * The calculator's kernel and launch on another device.
 * @param {string} device
 * @param {string} registers As typed for that device; may be empty.
 * @param {ResultContext} context
 * @returns {ComparisonRow}
 */
function createRow(device, registers, { kernel, options, name }) {
  const properties = tryCall(() => getDevice(device));
  if (properties instanceof OccupancyError)
    return { gpu: device, defaultRegisters: '', error: properties.message };
  const input = { device, kernel, options, name };
  const row = { gpu: formatDeviceName(properties), defaultRegisters: formatRegisters(input) };
  const entry = tryCall(() => {
    const overrides = registers.trim() ? { [getRegisterKey(device)]: parseCount(registers) } : {};
    return createComparisonEntry(input, overrides);
  });
  return entry instanceof OccupancyError ? { ...row, error: entry.message } : { ...row, entry };
}

/** @param {ComparisonRow} row */
function renderCells({ entry, error }) {
  if (!entry?.verdict) return html`<td colspan="4"><p class="error" role="alert">${error}</p></td>`;
  const { verdict, terms } = entry;
  const [problem] = verdict.problems;
  const details = problem
    ? html`<td class="muted" colspan="2">${problem.message}</td>`
    : html`<td class="resident">${formatCount(verdict.blocksPerSm, terms.block)} per ${terms.unit}</td>
        <td>${formatLimiters(verdict.result, terms)}</td>`;
  return html`<td><b>${capitalize(formatOccupancyOrStatus(verdict))}</b></td>${details}
    <td>${findRecommendation(entry)?.blockSize ?? '–'}</td>`;
}

/** @param {ComparisonRow} row */
const renderHeading = ({ gpu, entry }) =>
  html`<th scope="row">${gpu}${entry?.dropped.length ? html`<p class="warning">${formatDroppedKeys(entry)}</p>` : ''}</th>`;

/** @param {ResultContext} context */
export function renderView(context) {
  const { state, setInputs, canEdit, properties } = context;
  const items = (state.compare ?? DEFAULT_DEVICES.filter((id) => id !== properties.id).join())
    .split(',')
    .map((item) => item.trimStart())
    .filter((item) => item && item !== 'none');
  // The current device keeps every key, so that its row matches the verdict above.
  const entry = { ...context, dropped: [] };
  const firstRow = { gpu: context.gpu, defaultRegisters: formatRegisters(context), entry };
  const otherRows = items.slice(0, MAX_OTHER_DEVICES).map((item, index) => {
    const [id, registers = ''] = item.split(/@(.*)/, 2);
    return { ...createRow(id, registers, context), id, registers, index };
  });
  const isEditable = canEdit('compare');
  /** @type {(newItems: string[], isTyping?: boolean) => void} */
  const setItems = (newItems, isTyping) =>
    setInputs({ compare: newItems.join() || 'none' }, { isTyping });

  /** @param {typeof otherRows[number]} row */
  function renderRow(row) {
    const { id, gpu, defaultRegisters, registers, index } = row;
    /** @param {Event} event */
    const setRegisters = (event) => {
      const item = `${id}@${getInputValue(event).replaceAll(',', '')}`.replace(/@$/, '');
      setItems(items.with(index, item), true);
    };
    return html`<tr>${renderHeading(row)}
      <td class="narrow">${isEditable ? html`<input part="input" aria-label="Registers on ${gpu}" placeholder=${defaultRegisters} .value=${registers} @input=${setRegisters}>` : registers || defaultRegisters}</td>
      ${renderCells(row)}
      <td>${isEditable ? html`<button class="link" aria-label="Remove ${gpu}" @click=${() => setItems(items.toSpliced(index, 1))}>Remove</button>` : ''}</td></tr>`;
  }
  // The keys change on removal, so the focused button goes and key repeat cannot remove another row.
  const rows = repeat(otherRows, ({ id, index }) => `${items.length} ${index} ${id}`, renderRow);
  /** @param {string} name */
  const addDevice = (name) => setItems([...items, name.replace(/[,@]/g, ' ')]);
  const entries = [entry, ...otherRows.flatMap((row) => row.entry ?? [])];
  const warnings = formatOtherWarnings(entries);
  return html`<div class="stack">
    <div class="scroll" role="group" aria-label="Comparison" tabindex="0"><table class="comparison">
      <thead><tr><th>GPU</th><th>Registers</th><th>Occupancy</th><th>Resident</th><th>Limited by</th><th>Advised size</th><td></td></tr></thead>
      <tbody><tr>${renderHeading(firstRow)}<td>${firstRow.defaultRegisters}</td>${renderCells(firstRow)}<td></td></tr>${rows}</tbody>
    </table></div>
    ${warnings.length ? html`<p class="warning" part="notes">${warnings.join(' ')}</p>` : ''}
    <div class="columns">
      <p class="muted">Each compiler allocates registers differently, so give each GPU its own count.
        ${items.length > MAX_OTHER_DEVICES ? `Only the first ${MAX_OTHER_DEVICES} are shown.` : ''}</p>
      ${isEditable ? html`<gpu-occupancy-picker label="Add a GPU" .onSelect=${addDevice}></gpu-occupancy-picker>` : ''}
    </div>
  </div>
  ${renderChart(createComparisonChart(entries, 'blockSize'), context)}`;
}
