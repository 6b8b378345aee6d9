import { html } from 'lit';

/**
 * Copies `text` to the clipboard, and displays the outcome on `button` for 1.5 seconds.
 * @param {EventTarget | null} button
 * @param {string | undefined} text Undefined while an input is invalid.
 */
export async function copyToClipboard(button, text) {
  const { dataset } = /** @type {HTMLElement} */ (button);
  try {
    if (text) await navigator.clipboard.writeText(text);
    dataset.done = text ? 'Copied' : 'Fix the input';
    setTimeout(() => delete dataset.done, 1500);
  } catch {
    // The Clipboard API needs a secure context.
    prompt('Copy this:', text);
  }
}

/**
 * A code snippet that is copied on click.
 * @param {string} code
 */
export const renderCodeSnippet = (code) => html`<button class="code" part="code" title="Copy"
  aria-label="Copy ${code}" @click=${(/** @type {Event} */ event) => copyToClipboard(event.currentTarget, code)}><code>${code}</code></button>`;
