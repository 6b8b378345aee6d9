// The picker's list of every product and architecture.
import { css, html } from 'lit';
import { architectures, devices } from '../../lib/devices.js';
import { getVendorTerms } from '../../lib/messages/terms.js';
import { groupBy } from '../../util/collections.js';
import { formatDeviceDetail } from '../state/device.js';

/** @import { Device } from '../../lib/types.js' */

export const styles = css`
  [role=listbox] {
    position: absolute;
    z-index: 9;
    width: max(100%, min(25em, 86cqw));
    max-height: 24em;
    margin-top: 4px;
    overflow: auto;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    box-shadow: 0 8px 24px #0003;
  }
  [role=listbox] b, [role=option] { display: flex; justify-content: space-between; gap: 1em; padding: 0.3em 0.7em }
  [role=listbox] b { position: sticky; top: 0; background: var(--surface); border-bottom: 1px solid var(--border) }
  [role=option] { cursor: pointer; scroll-margin: 2.2em }
  [role=listbox] small { flex: none; font-weight: normal }
  [role=option]:hover, [role=option][aria-selected=true] { background: var(--border) }
  [aria-current=true] { font-weight: 600 }
`;

/** @typedef {ReturnType<typeof createOption>} PickerOption */

/** @type {PickerOption[] | undefined} */
let allOptions;

/** @param {string} text */
const normalizeText = (text) => text.toLowerCase().replace(/[^a-z\d ]/g, '');

/** @param {Device} device */
function createOption(device) {
  const { id, name, arch, family, wellKnown } = device;
  const { vendor } = getVendorTerms(device);
  const isProduct = name !== arch;
  // Each suffix of the name is also one token, so that "rtx4090" matches.
  const suffixes = name.split(/[ -]/).map((_, i, tokens) => tokens.slice(i).join(''));
  const searchText = normalizeText(
    ` ${vendor} ${suffixes.join(' ')} ${name.replace(/\d+/g, ' $&')} ${arch} ${family}`,
  );
  const group = isProduct ? vendor : `${vendor} architectures`;
  const isCommon = wellKnown || !isProduct;
  return { id, name, group, detail: formatDeviceDetail(device), searchText, isCommon };
}

/**
 * In display order. An empty `query` matches only the common devices and the current one.
 * @param {string} query
 * @param {string} [currentName]
 */
export function findOptions(query, currentName) {
  allOptions ??= [...devices(), ...architectures()].map(createOption);
  const tokens = normalizeText(query).split(' ');
  const matches = allOptions.filter((option) =>
    query.trim()
      ? tokens.every((token) => option.searchText.includes(` ${token}`))
      : option.isCommon || option.name === currentName,
  );
  return [...groupBy(matches, (option) => option.group).values()].flatMap((group) =>
    group.sort((a, b) => Number(b.isCommon) - Number(a.isCommon)),
  );
}

/**
 * @param {{ options: PickerOption[], highlightedIndex: number, name?: string, query: string | null,
 *   commitName: (name: string) => void }} picker
 * @param {string} id Of the picker's input.
 */
export function renderListbox(picker, id) {
  const options = picker.options.map((option, index) => ({ ...option, index }));
  const { highlightedIndex } = picker;
  /** @param {typeof options[number]} option */
  const renderOption = (option) => html`<div role="option" id="${id}-${option.index}"
    aria-selected=${option.index === highlightedIndex} aria-current=${option.name === picker.name} @click=${() => picker.commitName(option.id)}>
    ${option.name} <small class="muted">${option.detail}</small></div>`;
  // A mousedown must not blur the input, or the list would close before the click.
  return html`<div role="listbox" id="${id}-list" aria-label="GPUs" tabindex="-1"
    @mousedown=${(/** @type {Event} */ event) => event.preventDefault()}>
    ${[...groupBy(options, (option) => option.group)].map(
      ([group, members]) => html`<div role="group" aria-label=${group}>
        <b aria-hidden="true">${group} <small class="muted">${picker.query ? '' : 'Type to find others'}</small></b>
        ${members.map(renderOption)}</div>`,
    )}
  </div>`;
}
