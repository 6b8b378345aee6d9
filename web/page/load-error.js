/**
 * Reports a failed load, with a retry button. That reloads the page, because a browser may cache a
 * failed import; the URL preserves the inputs.
 * @param {unknown} [error]
 */
export function showLoadError(error) {
  const message = document.getElementById('failure');
  if (!message) {
    addEventListener('DOMContentLoaded', () => showLoadError(error));
    return;
  }
  const [cause, retryButton] = message.children;
  cause.textContent = error instanceof Error ? `(${error.message})` : '';
  retryButton.addEventListener('click', () => location.reload());
  message.hidden = false;
  // The prerendered example cannot update without its scripts, so it must not accept edits.
  document.querySelector('gpu-occupancy:not(:defined)')?.setAttribute('inert', '');
}
