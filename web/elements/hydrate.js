// A page may contain the element prerendered, in a declarative shadow root.

/** @param {HTMLInputElement | HTMLSelectElement} control */
function isEdited(control) {
  if (control instanceof HTMLInputElement) return control.value !== control.defaultValue;
  const defaultIndex = [...control.options].findIndex((option) => option.defaultSelected);
  return control.selectedIndex !== Math.max(defaultIndex, 0);
}

/**
 * Empties a prerendered root, and returns the edits and the focus from before the script loaded.
 * @param {ShadowRoot} root
 */
export function hydrateRoot(root) {
  const controls = [...root.querySelectorAll('input'), ...root.querySelectorAll('select')];
  const edits = Object.fromEntries(controls.filter(isEdited).map(({ id, value }) => [id, value]));
  const focusedId = root.activeElement?.id;
  root.replaceChildren();
  return { edits, focusedId };
}
