// A line of progress on a terminal.

const CLEAR_LINE = '\r\x1b[K';
/** A quick read shows no progress, which would only flicker. */
const DELAY_MILLISECONDS = 250;

export class ProgressLine {
  #startTime = performance.now();
  #text = '';
  isEnabled = process.stderr.isTTY && process.env.TERM !== 'dumb';

  /** @param {string} text */
  showText(text) {
    if (
      !this.isEnabled ||
      text === this.#text ||
      performance.now() - this.#startTime < DELAY_MILLISECONDS
    )
      return;
    process.stderr.write(CLEAR_LINE + text);
    this.#text = text;
  }

  clearText() {
    if (this.#text) process.stderr.write(CLEAR_LINE);
  }
}
