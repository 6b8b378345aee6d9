// Helpers that several views share: property tables, error lists and view-local forms.

import { html } from 'lit';
import { parseKey } from '../state/calculation.js';
import { captureError } from '../state/errors.js';

/** @import { FormContext } from '../controls/field.js' */
/** @import { Errors } from '../state/errors.js' */

/** @typedef {([name: string, value: unknown] | false)[]} PropertyRows False entries are skipped. */

/** @param {PropertyRows} rows */
export const renderProperties = (rows) =>
  html`<table class="properties"><tbody>${rows.map((row) => (row ? html`<tr><th scope="row">${row[0]}</th><td>${row[1]}</td></tr>` : ''))}</tbody></table>`;

/** @param {string[]} messages */
export const renderErrors = (messages) =>
  messages.map((message) => html`<p class="error">${message}</p>`);

/**
 * A form that is local to a view, so its errors do not make the rest of the calculator stale.
 * @template {FormContext} C
 * @param {C} parent
 * @param {Record<string, string>} [fieldKeys] Maps an API option to its field, if their names differ.
 */
export function createViewForm(parent, fieldKeys = {}) {
  /** @type {Errors} */
  const errors = {};
  return {
    context: { ...parent, errors },
    errors,
    /**
     * @template T
     * @param {string} key
     * @param {(text: string) => T} parseText
     * @param {string} [defaultText] Parsed in place of an empty field.
     */
    parseField(key, parseText, defaultText) {
      const usesDefault = defaultText && !parent.state[key]?.trim();
      return parseKey(usesDefault ? { [key]: defaultText } : parent.state, errors, key, parseText);
    },
    /**
     * Returns the result of `compute`, or undefined if a field is invalid.
     * @template T
     * @param {() => T} compute
     */
    tryCompute(compute) {
      if (Object.keys(errors).length) return undefined;
      /** @type {Errors} */
      const optionErrors = {};
      const result = captureError(optionErrors, 'form', compute);
      for (const option in optionErrors) errors[fieldKeys[option] ?? option] = optionErrors[option];
      return result;
    },
    /** @param {string[]} keys Of the visible fields, which render their errors themselves. */
    renderOtherErrors: (keys) =>
      renderErrors(Object.keys(errors).flatMap((key) => (keys.includes(key) ? [] : errors[key]))),
  };
}
