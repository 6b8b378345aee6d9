// What the element passes to each of its parts and views.
import { html } from 'lit';

/** @import { FormContext } from './controls/field.js' */
/** @import { Calculation } from './state/calculation.js' */

/**
 * @typedef {object} LayoutContext
 * @property {boolean} isStale Whether an input is invalid, so that the calculation is the last valid one.
 * @property {boolean} isFullLayout Whether `show` is `all`.
 * @property {(part: string) => boolean} isPartVisible
 * @property {string} [page] The URL of the full calculator.
 */

/** @typedef {FormContext & LayoutContext & Partial<Calculation>} PartContext */
/** @typedef {FormContext & LayoutContext & Calculation} ResultContext */

/**
 * Renders content that depends on the calculation. While an input is invalid, it is faded and inert.
 * @param {PartContext} context
 * @param {(context: ResultContext) => unknown} renderContent
 */
export const renderResult = (context, renderContent) =>
  context.verdict
    ? html`<div class="result" ?inert=${context.isStale}>${renderContent(/** @type {ResultContext} */ (context))}</div>`
    : '';
