import { LitElement } from 'lit';

/**
 * Safe on a server, and when the script is loaded twice.
 * @param {string} tag
 * @param {CustomElementConstructor} element
 */
export function defineElement(tag, element) {
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, element);
}

/** Renders into its owner's shadow tree, to share one set of styles and CSS parts. */
export class LightDomElement extends LitElement {
  createRenderRoot() {
    return this;
  }
}
