// The Tiles view: which Triton configs fit which GPUs. They are pasted as text, or swept from lists.
import { css, html } from 'lit';
import { live } from 'lit/directives/live.js';
import { getDevice } from '../../lib/devices.js';
import { TILE_TYPES } from '../../lib/tiles.js';
import { describeDiagnoses } from '../../tiles/format-diagnosis.js';
import { buildMatrix, DEFAULT_TILE_GPUS, isEmptyList } from '../../tiles/matrix.js';
import { NO_CONFIGS } from '../../tiles/messages.js';
import { TILE_SIZE_KEYS, TILE_SIZES, TILE_VARIANTS } from '../../tiles/options.js';
import { parseSizes, parseTileType, parseVariants } from '../../tiles/parse-options.js';
import { readTiles } from '../../tiles/read/read-tiles.js';
import { sweepTiles } from '../../tiles/sweep.js';
import { OccupancyError } from '../../util/error.js';
import { capitalize } from '../../util/format.js';
import { getInputValue, renderFields } from '../controls/field.js';
import { viewStyles } from '../controls/view-styles.js';
import { captureError } from '../state/errors.js';
import { createViewForm, renderErrors } from './shared.js';
import { matrixStyles, ROW_FILTERS, renderMatrix } from './tiles-matrix.js';

/** @import { TileMatrix } from '../../tiles/matrix.js' */
/** @import { TileConfig } from '../../tiles/types.js' */
/** @import { PartContext } from '../context.js' */
/** @import { Field } from '../controls/field.js' */

export const styles = css`${viewStyles}${matrixStyles}
  .config-text { display: block; width: 100%; padding: 0.5em 0.6em; resize: vertical; white-space: pre; font: 0.86em/1.4 ui-monospace, Menlo, Consolas, monospace; color: inherit; background: var(--surface); border: 1px solid color-mix(in srgb, currentColor 28%, transparent); border-radius: var(--radius) }
  .config-text:placeholder-shown { white-space: normal; font: inherit }
  .sweep { grid-template-columns: repeat(auto-fill, minmax(9.5em, 1fr)) }
  .diagnosis { gap: 0.4em; overflow-wrap: anywhere }
  .diagnosis p:not(:first-child):has(b) { margin-top: 0.8em }
  .diagnosis li { display: list-item; margin: 0.2em 0 0 1.4em }
`;

const MAX_GPUS = 16;
/** @type {Record<string, string | undefined>} The values of the sweep's empty fields. */
const DEFAULT_SWEEP = {
  blockM: '128',
  blockN: '128, 256',
  blockK: '64',
  numWarps: '8',
  numStages: '2, 3, 4',
};

/** @type {Field[]} */
const CHOICE_FIELDS = [
  {
    key: 'tileType',
    label: 'Input type',
    hint: 'Automatic',
    choices: Object.fromEntries(TILE_TYPES.map((type) => [type, type])),
  },
  {
    key: 'tileVariant',
    label: 'Kernel',
    hint: 'Ordinary',
    choices: Object.fromEntries(
      Object.entries(TILE_VARIANTS).map(([name, { label }]) => [name, label]),
    ),
  },
  { key: 'tileRows', label: 'Show', hint: 'All configs', choices: ROW_FILTERS },
];

/** @type {{ text: string, options: string, matrix: TileMatrix } | undefined} */
let cached;

/**
 * Cached, because the view renders on every edit of the calculator, and a long log is slow to read.
 * @type {(text: string, overrides: TileConfig, gpus: string[]) => TileMatrix}
 */
function readMatrix(text, overrides, gpus) {
  const options = JSON.stringify([overrides, gpus]);
  if (cached?.text !== text || cached.options !== options) {
    const list = readTiles(text, overrides);
    if (isEmptyList(list))
      throw new OccupancyError('unreadable-value', `${capitalize(NO_CONFIGS)}.`);
    cached = { text, options, matrix: buildMatrix(list, gpus) };
  }
  return cached.matrix;
}

/**
 * @param {ReturnType<typeof createViewForm>} form
 * @param {string | undefined} text
 * @param {typeof TILE_SIZE_KEYS} keys The sizes that have a field.
 * @param {string[]} gpus
 */
function evaluateForm(form, text, keys, gpus) {
  const kernel = {
    type: form.parseField('tileType', parseTileType),
    ...form.parseField('tileVariant', parseVariants),
  };
  const sizes = Object.fromEntries(
    keys.map((key) => [key, form.parseField(key, parseSizes, DEFAULT_SWEEP[key])]),
  );
  return form.tryCompute(() =>
    text
      ? readMatrix(text, { ...kernel, headDim: sizes.headDim?.[0] }, gpus)
      : buildMatrix(sweepTiles({ ...kernel, ...sizes }), gpus),
  );
}

/** @param {PartContext} context */
function listGpuNames({ state, properties }) {
  if (state.tileGpus) return state.tileGpus.split(',').flatMap((name) => name.trim() || []);
  const isCovered = DEFAULT_TILE_GPUS.some((name) => getDevice(name).arch === properties?.arch);
  return properties && !isCovered ? [properties.id, ...DEFAULT_TILE_GPUS] : DEFAULT_TILE_GPUS;
}

/** @param {TileMatrix} matrix */
const renderDiagnoses = ({ diagnoses }) =>
  describeDiagnoses(diagnoses).map(
    ({ text, items, isHeading }) => html`<p>${isHeading ? html`<b>${text}</b>` : text}</p>
      ${items && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}`,
  );

/** @param {PartContext} context */
const renderTextArea = ({ state, setInputs, canEdit }) => html`<div class="field" part="field">
  <label for="tiles">Triton configs, or an “out of resource” error</label>
  <textarea id="tiles" class="config-text" part="input" rows=${state.tiles ? 5 : 2} spellcheck="false"
    placeholder="Paste an autotune list, vLLM's MoE JSON or Inductor's log, or sweep the values below."
    autocapitalize="off" .value=${live(state.tiles ?? '')} ?readonly=${!canEdit('tiles')}
    @input=${(/** @type {Event} */ event) => setInputs({ tiles: getInputValue(event) }, { isTyping: true })}></textarea>
</div>`;

/** @param {PartContext} context */
export function renderView(context) {
  const { state, canEdit } = context;
  /** @type {Record<string, string>} */
  const gpuErrors = {};
  const gpus = listGpuNames(context)
    .slice(0, MAX_GPUS)
    .filter((name, index) => captureError(gpuErrors, `${index}`, () => getDevice(name)));

  const form = createViewForm(context);
  const text = state.tiles?.trim() && state.tiles;
  const sweptKeys = TILE_SIZE_KEYS.filter((key) => key !== 'blockK' || !state.headDim?.trim());
  const keys = text ? /** @type {typeof TILE_SIZE_KEYS} */ (['headDim']) : sweptKeys;
  const matrix = evaluateForm(form, text, keys, gpus);
  const sizeFields = keys.map((key) => ({
    key,
    label: TILE_SIZES[key][0],
    help: TILE_SIZES[key][1],
    hint: DEFAULT_SWEEP[key] ?? 'for attention',
  }));
  const hasFields = !matrix || matrix.list.entries.length > 0;
  const fields = [...sizeFields, ...CHOICE_FIELDS].filter(({ key }) => hasFields && canEdit(key));
  return html`<div class="stack">
    ${text || canEdit('tiles') ? renderTextArea(context) : ''}
    <div class="stack diagnosis" role="status">${form.renderOtherErrors(fields.map(({ key }) => key))}${matrix && renderDiagnoses(matrix)}</div>
    <div class="inputs sweep">${renderFields(fields, form.context)}</div>
    ${renderErrors(Object.values(gpuErrors))}
    ${matrix && renderMatrix(matrix, gpus, context)}
  </div>`;
}
