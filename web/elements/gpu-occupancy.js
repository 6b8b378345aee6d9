import { LitElement } from 'lit';
import { KERNEL_KEYS } from '../lib/kernel.js';
import { toKebabCase } from '../util/format.js';
import { formatValue } from '../util/parse.js';
import { defineElement } from './controls/define.js';
import { preserveFocus } from './controls/event-guards.js';
import { hydrateRoot } from './hydrate.js';
import { createFormState } from './inputs.js';
import { renderLayout } from './layout.js';
import { parseOptions } from './options.js';
import { evaluateState } from './state/calculation.js';
import { toDeviceState } from './state/device.js';
import { STATE_KEYS } from './state/links.js';
import { switchDevice } from './state/switch-device.js';
import { styles } from './styles.js';

/** @import { Device, DeviceInput, Kernel, Result, Verdict } from '../lib/types.js' */
/** @import { PartContext } from './context.js' */
/** @import { Calculation, Evaluation } from './state/calculation.js' */
/** @import { State } from './state/links.js' */

const PROPERTY_KEYS = [...STATE_KEYS, 'show', 'editable', 'page'];

/**
 * A GPU occupancy calculator, or any part of one. docs/api/element.md has the full reference.
 * @attr device - A product or an architecture, such as H100 or sm_90.
 * @attr block-size - And so on: every kernel key, in kebab case.
 * @attr show - Which parts are visible.
 * @attr editable - Which inputs the user may change.
 * @attr page - The URL of the full calculator, for a link that opens the same state.
 * @fires change - After the user changes an input.
 */
export class GpuOccupancy extends LitElement {
  static styles = styles;
  static properties = Object.fromEntries(
    PROPERTY_KEYS.map((key) => [key, { attribute: toKebabCase(key) }]),
  );

  /** @type {{ state: State, evaluation: Evaluation } | undefined} */
  #cache;
  /** @type {Calculation | undefined} The last valid one, which stays visible while an input is invalid. */
  #calculation;
  /** @type {Device | undefined} */
  #properties;
  #formState = createFormState();
  /** @type {ReturnType<typeof hydrateRoot> | null} */
  #hydration = null;

  constructor() {
    super();
    /** @type {DeviceInput | undefined} */
    this.device = undefined;
    /** @type {string | undefined} */
    this.show = undefined;
    /** @type {string | undefined} */
    this.editable = undefined;
    /** @type {string | undefined} */
    this.page = undefined;
  }

  connectedCallback() {
    super.connectedCallback();
    // A property set before the upgrade shadows its setter. Lit handles only its reactive properties.
    for (const key of ['state', 'kernel']) {
      const descriptor = Object.getOwnPropertyDescriptor(this, key);
      if (descriptor && Reflect.deleteProperty(this, key)) Reflect.set(this, key, descriptor.value);
    }
  }

  /**
   * Every input as text, by key. Setting it replaces them all.
   * @type {State}
   */
  get state() {
    /** @type {State} */
    const state = {};
    for (const key of STATE_KEYS) {
      const value = /** @type {Record<string, any>} */ (this)[key];
      if (value != null) state[key] = formatValue(value);
    }
    if (typeof this.device === 'object')
      Object.assign(state, toDeviceState(this.device, state.limits));
    return state;
  }

  set state(state) {
    this.#calculation = this.#properties = undefined;
    this.#formState = createFormState();
    for (const key of STATE_KEYS) Reflect.set(this, key, state[key]);
  }

  /**
   * The kernel, or null while an input is invalid. Setting it replaces every kernel key.
   * @type {Kernel | null}
   */
  get kernel() {
    return this.#copyOutputs().kernel;
  }

  set kernel(kernel) {
    for (const key of KERNEL_KEYS) Reflect.set(this, key, kernel?.[key]);
  }

  /**
   * What `assess` returns for the inputs, or null while one is invalid.
   * @type {Verdict | null}
   */
  get verdict() {
    return this.#copyOutputs().verdict;
  }

  /**
   * The verdict's result, with 0 resident blocks unless the kernel launches.
   * @type {Result | null}
   */
  get result() {
    return this.#copyOutputs().result;
  }

  /**
   * Changes inputs as the user would, and fires `change`. An empty string clears its key.
   * @param {Record<string, unknown>} changes
   * @param {{ isTyping?: boolean }} [options]
   */
  edit(changes, { isTyping = false } = {}) {
    const { device, ...others } = changes;
    const values =
      typeof device === 'string' ? { ...this.#switchDevice(device), ...others } : changes;
    const keys = Object.keys(values).filter((key) => STATE_KEYS.includes(key));
    if (!keys.length) return;
    for (const key of keys) Reflect.set(this, key, values[key] === '' ? undefined : values[key]);
    const edited = Object.keys(changes).map(toKebabCase);
    const unknown = this.state.unknown?.split(',').filter((key) => !edited.includes(key.trim()));
    Reflect.set(this, 'unknown', unknown?.join() || undefined);

    const detail = { keys, isTyping, ...this.#copyOutputs() };
    this.dispatchEvent(new CustomEvent('change', { detail, bubbles: true, composed: true }));
    if (changes.view) this.revealView().then((tab) => tab?.focus({ preventScroll: true }));
  }

  /** Scrolls the open view into the viewport, and returns its tab. */
  async revealView() {
    await this.updateComplete;
    const tab = this.renderRoot.querySelector('[role=tab][aria-selected=true]');
    tab?.parentElement?.scrollIntoView({ block: 'nearest' });
    return /** @type {HTMLElement | null} */ (tab);
  }

  /** Cached, so that the event, the getters and the rendering of one edit share one verdict. */
  #evaluateInputs() {
    const { state } = this;
    if (!this.#cache || STATE_KEYS.some((key) => state[key] !== this.#cache?.state[key]))
      this.#cache = { state, evaluation: evaluateState(state) };
    return this.#cache.evaluation;
  }

  /** The host gets copies, so that it cannot mutate the cache. */
  #copyOutputs() {
    const { calculation } = this.#evaluateInputs();
    const { device = null, kernel = null, result = null, verdict = null } = calculation ?? {};
    return structuredClone({ device, kernel, result, verdict });
  }

  /** @param {string} name */
  #switchDevice(name) {
    const { stash, specifiedKeys } = this.#formState;
    const changes = switchDevice(this.state, name, stash);
    for (const key of stash.latestKeys) specifiedKeys.delete(key);
    return changes;
  }

  createRenderRoot() {
    this.#hydration = this.shadowRoot && hydrateRoot(this.shadowRoot);
    return super.createRenderRoot();
  }

  /** @param {Map<PropertyKey, unknown>} changed */
  update(changed) {
    preserveFocus(/** @type {ShadowRoot} */ (this.renderRoot), () => super.update(changed));
  }

  async firstUpdated() {
    if (!this.#hydration) return;
    const { edits, focusedId } = this.#hydration;
    await this.updateComplete;
    this.edit(edits);
    await this.updateComplete;
    if (focusedId) this.shadowRoot?.getElementById(focusedId)?.focus();
  }

  render() {
    const { state, page } = this;
    const { specifiedKeys, promotedKeys } = this.#formState;
    // A key with a value moves out of "More options", but not while that section is open.
    const isSectionOpen = this.renderRoot.querySelector('.sidebar details[open]');
    for (const key in state) {
      specifiedKeys.add(key);
      if (!isSectionOpen) promotedKeys.add(key);
    }
    const { attributeErrors, needsKernel, ...layout } = parseOptions(this, specifiedKeys);
    const { errors: inputErrors, properties, calculation } = this.#evaluateInputs();
    // A stale calculation stays while a value is incomplete, but never across a change of device.
    if (this.#calculation?.properties.id !== properties?.id) this.#calculation = undefined;
    this.#calculation = calculation ?? this.#calculation;
    this.#properties = properties ?? this.#properties;
    const errors = needsKernel ? inputErrors : {};
    /** @type {PartContext} */
    const context = {
      ...(needsKernel && this.#calculation),
      ...layout,
      properties: this.#properties,
      state,
      errors,
      page,
      isStale: Object.keys(errors).length > 0,
      setInputs: this.edit.bind(this),
    };
    return renderLayout(this, context, this.#formState, attributeErrors);
  }
}

defineElement('gpu-occupancy', GpuOccupancy);
