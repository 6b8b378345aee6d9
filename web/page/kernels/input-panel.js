// The controls that choose an input. It can also be pasted or dropped anywhere.
import { html } from 'lit';
import { showLoadError } from '../load-error.js';

/** @import { Page } from '../types.js' */

/** A longer text would freeze the text area. */
const MAX_TEXT_LENGTH = 200_000;

const INPUT_KINDS = [
  [
    'Build logs',
    html`From <code>nvcc -Xptxas -v</code>, <code>cuobjdump -res-usage</code> or
      <code>hipcc -Rpass-analysis=kernel-resource-usage</code>, and errors about shared memory.`,
  ],
  [
    'Binaries',
    'Cubins, fatbins, AMD code objects and Intel zebins, and the programs, libraries, wheels and archives that hold them.',
  ],
  [
    'Profiles',
    'Nsight Compute, Nsight Systems, rocprof, PyTorch traces and Triton cache directories.',
  ],
  [
    'Two builds',
    html`Drop them together, or one after the other, to see what changed. A baseline or a
      <code>gpu-occupancy.json</code> can come with them.`,
  ],
];

/**
 * @param {Page} page
 * @param {string} label
 * @param {boolean} isDirectory
 */
function renderChooser(page, label, isDirectory) {
  /** @param {Event & { target: HTMLInputElement }} event */
  const handleChange = ({ target }) => {
    if (target.files?.length) page.readInput([...target.files]);
    target.value = '';
  };
  /** @param {Event & { target: HTMLElement }} event */
  const openPicker = ({ target }) => /** @type {HTMLElement} */ (target.nextElementSibling).click();
  return html`<button @click=${openPicker}>${label}</button>
    <input type="file" hidden multiple ?webkitdirectory=${isDirectory} @change=${handleChange}>`;
}

async function fetchSample() {
  const response = await fetch(new URL('sample.txt', import.meta.url));
  if (!response.ok) throw new Error(`the server responded with status ${response.status}`);
  return [new File([await response.blob()], 'sample.log')];
}

/**
 * @param {Page} page
 * @param {string} text What was last pasted.
 * @param {unknown} title The names of the inputs, once there is a table.
 */
export function renderInputPanel(page, text, title) {
  const choosers = [
    renderChooser(page, 'Choose files', false),
    renderChooser(page, 'Choose a directory', true),
  ];
  if (title) return html`<div class="heading">${title}<div class="row">${choosers}</div></div>`;
  /** @param {Event & { target: HTMLTextAreaElement }} event */
  const handleChange = ({ target }) => target.value.trim() && page.readInput(target.value);
  /** @param {ClipboardEvent} event */
  const handlePaste = (event) => {
    const content = event.clipboardData?.getData('text');
    if (!content?.trim()) return;
    event.preventDefault();
    page.readInput(content);
  };
  return html`<div class="drop stack">
    <h2>Every kernel's occupancy, from what your build already makes</h2>
    <dl class="kinds">${INPUT_KINDS.map(([kind, examples]) => html`<div><dt>${kind}</dt><dd>${examples}</dd></div>`)}</dl>
    <div class="row">${choosers}
      <button @click=${() => fetchSample().then(page.readInput, showLoadError)}>Try a sample</button>
      <span class="muted">Or paste or drop anywhere. Nothing is uploaded.</span></div>
    <div><label for="log">Build log</label>
      <textarea id="log" spellcheck="false" placeholder="ptxas info : Used 168 registers, used 1 barriers"
        .value=${text.length > MAX_TEXT_LENGTH ? '' : text} @paste=${handlePaste} @change=${handleChange}></textarea></div>
  </div>`;
}
