// Names and paths come from the input, and must not control a terminal.

/** Controls, line separators, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[^ -~\u00a0-\u2027\u202f-\u2065\u206a-\uffff]/g;

/**
 * Replaces each of these characters with its JSON escape sequence.
 * @param {string} text
 */
export const escapeControls = (text) =>
  text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
