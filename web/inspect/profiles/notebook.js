// Reads the cell outputs of a Jupyter notebook as one log.
import { createLimitError, MAX_STRING_BYTES } from '../limits.js';
import { readJsonItems } from './json-items.js';

const ITEM_FILTER = { keys: ['outputs'], markers: ['text', 'text/plain', 'evalue'] };

/**
 * @param {import('../job.js').Job} job
 * @param {AsyncIterable<Uint8Array>} chunks
 */
export async function readNotebook(job, chunks) {
  // The first line keeps a cell's JSON output from being detected as the format of the entire log.
  let log = 'notebook\n';
  await readJsonItems(job, chunks, ITEM_FILTER, (output) => {
    const lines = [output.text ?? output.data?.['text/plain'] ?? output.evalue].flat();
    const text = lines.filter((line) => typeof line === 'string').join('');
    if (log.length + text.length > MAX_STRING_BYTES) throw createLimitError('textTooLarge');
    // A stream is saved in chunks, which can end inside a line.
    log += output.output_type === 'stream' ? text : `\n${text}\n`;
  });
  await job.readText(log);
  if (!job.file.isLog)
    job.file.emptyReason ??=
      "it is a notebook, and no cell's output holds a compiler's or a profiler's report; save it after running the cells";
}
