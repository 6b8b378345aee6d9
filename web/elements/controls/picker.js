// A combobox that accepts any device name. Its list loads on first focus, and it works without it.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { getDevice } from '../../lib/devices.js';
import { OccupancyError, tryCall } from '../../util/error.js';
import { findDevice } from '../state/device.js';
import { defineElement, LightDomElement } from './define.js';
import { getInputValue, renderFieldError } from './field.js';
import { getLoadedModule, renderWhenLoaded } from './loader.js';

const loadList = () => import('./picker-list.js');

/**
 * An ambiguous name is not partial: it gets its error, not the first match.
 * @param {string} name
 */
function isPartialName(name) {
  const device = tryCall(() => getDevice(name));
  return device instanceof OccupancyError && device.code === 'unknown-device';
}

class DevicePicker extends LightDomElement {
  static properties = {
    label: {},
    name: {},
    error: {},
    query: { state: true },
    activeIndex: { state: true },
    isListRequested: { state: true },
  };

  constructor() {
    super();
    this.label = '';
    /** @type {string | undefined} The current device; undefined if the picker adds one to a list. */
    this.name = undefined;
    /** @type {string | undefined} */
    this.error = undefined;
    /** @type {(name: string) => void} */
    this.onSelect = () => {};
    /** @type {string | null} The uncommitted text. */
    this.query = null;
    /** @type {number | null} Set by the arrow keys; -1 for no option, null while the list is closed. */
    this.activeIndex = null;
    this.isListRequested = false;
  }

  /** The matches of `query`; empty until the list has loaded. */
  get options() {
    return getLoadedModule(loadList)?.findOptions(this.query ?? '', this.name) ?? [];
  }

  /** The option that Enter selects: the active one, or the first match of a partial name. */
  get highlightedIndex() {
    const isPartial = this.activeIndex === -1 && this.query?.trim() && isPartialName(this.query);
    return isPartial ? 0 : (this.activeIndex ?? -1);
  }

  /** @param {Event & { target: HTMLInputElement }} event */
  #openList({ type, target }) {
    if (type === 'focus') target.select();
    this.activeIndex ??= -1;
    this.isListRequested = true;
  }

  /** @param {Event} event */
  #handleInput(event) {
    this.query = getInputValue(event);
    this.activeIndex = -1;
  }

  /**
   * Closes the list, and selects the device by its id. A name that is unknown or matches several
   * products is selected as typed.
   * @param {string | null} name
   */
  commitName(name) {
    this.query = this.activeIndex = null;
    if (!name?.trim()) return;
    const device = findDevice(name);
    this.onSelect(device && !device.candidates ? device.id : name.trim());
  }

  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  async #handleKey(event) {
    const { key, target } = event;
    const { options, highlightedIndex } = this;
    const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (direction) {
      event.preventDefault();
      const currentIndex = options.findIndex((option) => option.name === this.name);
      const from = highlightedIndex < 0 && !this.query ? currentIndex : highlightedIndex;
      this.activeIndex = Math.min(Math.max(from + direction, 0), options.length - 1);
    } else if (key === 'Enter' || key === 'Escape') {
      this.commitName(key === 'Enter' ? (options[highlightedIndex]?.id ?? this.query) : null);
      await this.updateComplete;
      target.select();
    }
  }

  updated() {
    const highlighted = this.querySelector('[aria-selected=true]');
    (highlighted ?? this.querySelector('[aria-current=true]'))?.scrollIntoView({
      block: 'nearest',
    });
  }

  render() {
    const id = this.name === undefined ? 'another-device' : 'device';
    const isOpen = this.activeIndex !== null && this.options.length > 0;
    /** @param {Awaited<ReturnType<typeof loadList>>} list */
    const renderList = (list) => (isOpen ? list.renderListbox(this, id) : '');
    return html`<label for=${id}>${this.label}</label>
      <input id=${id} class=${this.query === null ? nothing : 'pending'} part="input" role="combobox" aria-autocomplete="list" aria-expanded=${isOpen}
        aria-controls=${isOpen ? `${id}-list` : nothing} aria-invalid=${!!this.error}
        aria-activedescendant=${isOpen && this.highlightedIndex >= 0 ? `${id}-${this.highlightedIndex}` : nothing}
        aria-describedby=${this.error ? `${id}-error` : nothing} autocomplete="off" spellcheck="false"
        placeholder="H100, MI300X, sm_90…" .value=${live(this.query ?? this.name ?? '')}
        @focus=${this.#openList} @click=${this.#openList} @input=${this.#handleInput} @keydown=${this.#handleKey} @blur=${() => this.commitName(this.query)}>
      ${this.isListRequested ? renderWhenLoaded(this, loadList, renderList) : ''}${renderFieldError(id, this.error)}`;
  }
}

defineElement('gpu-occupancy-picker', DevicePicker);
