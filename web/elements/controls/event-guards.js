// Guards against the side effects of clicks, keys and re-rendering.

/**
 * The first click of a double click often moves another control under the pointer. This capturing
 * listener cancels the second click.
 */
export const SECOND_CLICK_GUARD = {
  capture: true,
  /** @param {MouseEvent} event */
  handleEvent(event) {
    const control = /** @type {Element} */ (event.target).closest('button, a, summary, .plot');
    if (event.detail < 2 || !control) return;
    event.preventDefault();
    event.stopPropagation();
  },
};

/**
 * The shadow root hides the focused field from the host, which would treat typing as its shortcuts.
 * @param {KeyboardEvent} event
 */
export function stopKeyPropagation(event) {
  if (!event.ctrlKey && !event.metaKey && event.key !== 'Escape') event.stopPropagation();
}

/**
 * If `updateDom` removes the focused control, moves the focus to its nearest focusable ancestor.
 * @param {ShadowRoot} root
 * @param {() => void} updateDom
 */
export function preserveFocus(root, updateDom) {
  const focused = root.activeElement;
  const part = focused?.parentElement?.closest('[tabindex]');
  updateDom();
  if (part instanceof HTMLElement && !focused?.isConnected) part.focus({ preventScroll: true });
}
