/** @import { Input } from './types.js' */

/**
 * Text pasted into a field belongs to that field, except a link or multiple lines in an <input>.
 * @param {EventTarget} target
 * @param {string} text
 */
const isFieldInput = (target, text) =>
  target instanceof HTMLTextAreaElement ||
  (target instanceof HTMLInputElement && !/\n|^\S*#\S*=/.test(text));

/**
 * Passes what is pasted or dropped anywhere on the page to `readInput`.
 * @param {(input: Input) => void} readInput
 */
export function acceptInput(readInput) {
  /** @param {boolean} isDragging */
  const setDragging = (isDragging) => document.body.classList.toggle('dragging', isDragging);
  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  function handleTransfer(event, data) {
    setDragging(false);
    const files = [...(data?.items ?? [])].flatMap((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? entry : (item.getAsFile() ?? []);
    });
    const text = data?.getData('text') ?? '';
    // Spreadsheets and word processors add an image of the copied text to the clipboard.
    const hasFiles = files.length > 0 && !(text && data?.files[0]?.type.startsWith('image/'));
    if (!hasFiles && (!text.trim() || isFieldInput(event.composedPath()[0], text.trim()))) return;
    event.preventDefault();
    readInput(hasFiles ? files : text);
  }
  addEventListener('paste', (event) => handleTransfer(event, event.clipboardData));
  addEventListener('drop', (event) => handleTransfer(event, event.dataTransfer));
  addEventListener('dragover', (event) => {
    event.preventDefault();
    setDragging(Boolean(event.dataTransfer?.types.includes('Files')));
  });
  addEventListener('dragleave', () => setDragging(false));
}
