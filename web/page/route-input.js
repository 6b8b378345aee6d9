// Routes pasted or dropped input to the part of the page that parses it.
import { parseFragment } from '../elements/state/links.js';
import { getDevice } from '../lib/devices.js';
import { isTileText } from '../tiles/detect.js';
import { OccupancyError, tryCall } from '../util/error.js';

/** @import { Input, Page } from './types.js' */

/** A line up to this length is a device name or a typo, and not a tool's output. */
const MAX_NAME_LENGTH = 48;
const MAX_TILE_FILE_BYTES = 4e6;

/**
 * The fragment of a link to this calculator, wherever that is hosted.
 * @param {string} line
 */
function extractFragment(line) {
  const fragment = /^\S*?(#\S+)$/.exec(line)?.[1];
  return fragment && Object.keys(parseFragment(fragment).state).length ? fragment : undefined;
}

/**
 * @param {string} line
 * @param {Page} page
 * @returns {Promise<boolean>} Whether the line was handled.
 */
async function routeLine(line, page) {
  const fragment = extractFragment(line);
  if (fragment) {
    location.hash = fragment;
    return true;
  }
  const device = tryCall(() => getDevice(line));
  if (device instanceof OccupancyError) {
    const isToolOutput = line.length > MAX_NAME_LENGTH || /\d+ registers|REG:\d/.test(line);
    const notice = `The pasted text is not a log, a link or a GPU's name: ${device.message}`;
    if (!isToolOutput) page.showNotice(notice);
    return !isToolOutput;
  }
  if (page.isTableVisible()) (await page.showTable()).selectDevice(line);
  else page.calculator.edit({ device: line });
  return true;
}

/**
 * The input as text, if it may hold Triton configs or errors. vLLM has the dtype only in the file name.
 * @param {Input} input
 */
async function readCandidateText(input) {
  if (typeof input === 'string') return input;
  const [file, ...others] = input;
  if (others.length || !(file instanceof File) || file.size > MAX_TILE_FILE_BYTES) return '';
  // The kernel table reports an unreadable file.
  const text = await file.text().catch(() => '');
  if (text.includes('\0')) return '';
  return file.name.includes('dtype=') ? `${file.name}\n${text}` : text;
}

/**
 * @param {Input} input
 * @param {Page} page
 */
export async function routeInput(input, page) {
  const text = await readCandidateText(input);
  if (isTileText(text)) {
    page.openState({ ...page.calculator.state, view: 'tiles', tiles: text });
    page.calculator.revealView();
    return;
  }
  const isLine = typeof input === 'string' && !input.trim().includes('\n');
  if (isLine && (await routeLine(input.trim(), page))) return;
  (await page.showTable()).readInput(input);
}
