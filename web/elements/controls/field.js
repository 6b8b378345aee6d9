// One labelled input, with its unit, note and error message.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { uncapitalize } from '../../charts/labels.js';
import { formatNumber } from '../../util/format.js';
import { parseBytes, parseCount, parseFlag } from '../../util/parse.js';
import { ignoreError } from '../state/errors.js';

/** @import { Errors } from '../state/errors.js' */
/** @import { State } from '../state/links.js' */

/**
 * @typedef {object} FormContext
 * @property {State} state
 * @property {Errors} errors
 * @property {(changes: Record<string, unknown>, options?: { isTyping?: boolean }) => void} setInputs An
 *   empty string clears its key.
 * @property {(key: string) => boolean} canEdit
 */

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} [type] As in `KEY_DESCRIPTIONS`: `bytes` and `percent` have a unit, and `flag` is a list.
 * @property {string} [hint] The placeholder: what an empty field means.
 * @property {string} [help] The tooltip.
 * @property {string} [note] Displayed below the input.
 * @property {Record<string, string>} [choices] Labels by value.
 * @property {number} [step] For the up and down arrow keys.
 */

/** @typedef {(spec: Field, context: FormContext, describedBy: unknown) => unknown} ControlRenderer */

/** @type {(id: string, message?: string) => unknown} */
export const renderFieldError = (id, message) =>
  message
    ? html`<p class="error" part="error" id="${id}-error" role="alert">${message}</p>`
    : nothing;

/** @param {Event} event */
export const getInputValue = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * The labels of a <select> by value, and the selected value.
 * @param {Field} spec
 * @param {string | undefined} text
 * @returns {{ selected: string, labels: Record<string, string | undefined> }}
 */
function getSelectOptions({ type, hint, choices }, text) {
  if (type !== 'flag') return { selected: text ?? '', labels: { ...choices, '': hint } };
  const flag = text === undefined ? undefined : ignoreError(() => parseFlag(text));
  const selected = `${flag ?? text ?? ''}`;
  if (hint) return { selected, labels: { '': hint, true: 'Yes', false: 'No' } };
  // Without a hint, an empty field already means false.
  return { selected: flag === false ? '' : selected, labels: { '': 'No', true: 'Yes' } };
}

/** @type {ControlRenderer} */
function renderSelect(spec, { state, errors, setInputs, canEdit }, describedBy) {
  const { key, help } = spec;
  const { selected, labels } = getSelectOptions(spec, state[key]);
  // An invalid value gets an option too, so that it stays visible beside its error.
  const options = [...new Set(['', ...Object.keys(labels), selected])].map(
    (value) =>
      html`<option value=${value} .selected=${live(value === selected)}>${Object.hasOwn(labels, value) ? labels[value] : value}</option>`,
  );
  return html`<select id=${key} part="input" title=${help ?? nothing} aria-invalid=${!!errors[key]}
    aria-describedby=${describedBy} ?disabled=${!canEdit(key)}
    @change=${(/** @type {Event} */ event) => setInputs({ [key]: getInputValue(event) })}>${options}</select>`;
}

/** @type {ControlRenderer} */
function renderTextInput({ key, type, hint = '', help, step }, context, describedBy) {
  const { state, errors, setInputs, canEdit } = context;
  const text = state[key] ?? '';
  const value = ignoreError(() => (type === 'bytes' ? parseBytes : parseCount)(text || hint));
  /** @param {unknown} newValue */
  const setValue = (newValue) => setInputs({ [key]: newValue }, { isTyping: true });
  /** @param {KeyboardEvent} event */
  const stepValue = (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || !direction || (text && value === undefined)) return;
    event.preventDefault();
    setValue(Math.max(0, (value ?? 0) + direction * step));
  };
  // A size with a suffix, such as "48k", is echoed in bytes.
  const bytesUnit =
    value !== undefined && /[^\d\s,]/.test(text) ? `${formatNumber(value)} B` : 'bytes';
  const unit = type === 'bytes' ? bytesUnit : type === 'percent' && '%';
  return html`<div class="entry">
    <input id=${key} part="input" title=${help ?? nothing} aria-invalid=${!!errors[key]}
      aria-describedby=${describedBy} ?disabled=${!canEdit(key)} .value=${live(text)}
      placeholder=${hint} autocomplete="off" autocapitalize="off" spellcheck="false"
      @input=${(/** @type {Event} */ event) => setValue(getInputValue(event))} @keydown=${stepValue}>
    ${unit ? html`<span class="unit" id="${key}-unit" ?hidden=${text.length + unit.length > 15}>${unit}</span>` : ''}
  </div>`;
}

/**
 * @param {Field} spec
 * @param {FormContext} context
 */
export function renderField(spec, context) {
  const { key, label, type, note, choices } = spec;
  // The API's messages name the key; beside a field, its label replaces the key.
  const keyPattern = new RegExp(`(?<!["\\w])${key.replace(/\W/g, '.')}\\b`);
  const error = context.errors[key]?.replace(keyPattern, () => uncapitalize(label));
  const suffixes = [type === 'bytes' && 'unit', note && 'note', error && 'error'].filter(Boolean);
  const describedBy = suffixes.map((suffix) => `${key}-${suffix}`).join(' ') || nothing;
  return html`<div class="field" part="field">
    <label for=${key}>${label}</label>
    <div>
      ${(choices || type === 'flag' ? renderSelect : renderTextInput)(spec, context, describedBy)}
      ${note ? html`<p class="muted" id="${key}-note">${note}</p>` : ''}
      ${renderFieldError(key, error)}
    </div>
  </div>`;
}

/**
 * Keyed, so that a field keeps its focus when the list changes.
 * @type {(specs: Field[], context: FormContext) => unknown}
 */
export const renderFields = (specs, context) =>
  repeat(
    specs,
    (spec) => spec.key,
    (spec) => renderField(spec, context),
  );
