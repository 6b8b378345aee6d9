// The one writer of results. A command describes its result, and the format is chosen here.
import { escapeControls } from '../../web/util/escape.js';
import { parseCount } from '../../web/util/parse.js';
import { escapeMarkdown, renderMarkdownTable } from './markdown.js';
import { getOutputWidth, writeOutput } from './streams.js';
import { wrapText } from './text.js';
import { renderTextTable } from './text-table.js';

/** @import { Flags } from '../flags.js' */
/** @import { Table } from './text-table.js' */

/**
 * @typedef {object} Paragraph
 * @property {string} [text]
 * @property {string[]} [items] A bulleted list.
 * @property {string[]} [notes] A line each in a terminal, and a bulleted list in Markdown.
 * @property {boolean} [isVerbatim] Whether its strings are valid Markdown that needs no escaping.
 */
/** @typedef {Paragraph | Table<any>} Block */

/**
 * Only the function for the chosen format is called.
 * @typedef {object} Document
 * @property {() => Iterable<Block>} getBlocks For a terminal, and for Markdown.
 * @property {() => Iterable<Block>} [getMarkdownBlocks] If Markdown has other content.
 * @property {() => Iterable<string>} getJson
 * @property {() => Iterable<string>} getCsv
 */

/** @typedef {ReturnType<typeof parseLayout>} Layout */

const TERMINAL_ROW_LIMIT = 50;
const MIN_WIDTH = 20;

/**
 * The destination of the output, its format and its size.
 * @param {Flags} flags
 */
export function parseLayout(flags) {
  const format = flags.getChoice('format', ['table', 'json', 'markdown', 'csv']);
  const path = flags.getText('output');
  const isTerminal = format === 'table' && !path && process.stdout.isTTY;
  const explicitLimit = flags.parse('limit', (text) =>
    text === 'all' ? Infinity : parseCount(text),
  );
  return {
    format,
    path,
    isTerminal,
    isQuiet: flags.has('quiet') && !path,
    explicitLimit,
    limit: explicitLimit ?? (isTerminal ? TERMINAL_ROW_LIMIT : Infinity),
    width: Math.max(flags.parse('width', parseCount) ?? getOutputWidth(path), MIN_WIDTH),
  };
}

/** @type {(block: Block, width: number) => Iterable<string | Uint8Array>} */
function renderText(block, width) {
  if ('columns' in block) return renderTextTable(block, width);
  const { text, items = [], notes = [] } = block;
  const lines = [
    text ? wrapText(escapeControls(text), width) : [],
    items.flatMap((item) => wrapText(`  - ${escapeControls(item)}`, width, '    ')),
    notes.flatMap((note) => wrapText(escapeControls(note), width, '  ')),
  ];
  return lines.flat().map((line) => `${line}\n`);
}

/** @type {(block: Block) => Iterable<string>} */
function renderMarkdown(block) {
  if ('columns' in block) return renderMarkdownTable(block);
  const { text, items = [], notes = [] } = block;
  const escapeText = block.isVerbatim ? String : escapeMarkdown;
  const list = items.concat(notes).map((item) => `- ${escapeText(item)}\n`);
  return text ? [`${escapeText(text)}\n`, ...list] : list;
}

/** @param {Block} block */
const isEmpty = (block) =>
  'columns' in block
    ? !block.rows.length
    : !(block.text || block.items?.length || block.notes?.length);

/**
 * Separates the blocks by blank lines, and omits the empty ones.
 * @param {Iterable<Block>} blocks
 * @param {(block: Block) => Iterable<string | Uint8Array>} renderBlock
 */
function* renderBlocks(blocks, renderBlock) {
  let separator = '';
  for (const block of blocks) {
    if (isEmpty(block)) continue;
    yield separator;
    yield* renderBlock(block);
    separator = '\n';
  }
}

/** @type {(document: Document, layout: Layout) => Promise<void>} */
export async function writeDocument(document, { format, path, width }) {
  const { getBlocks, getMarkdownBlocks = getBlocks } = document;
  const renderers = {
    table: () => renderBlocks(getBlocks(), (block) => renderText(block, width)),
    markdown: () => renderBlocks(getMarkdownBlocks(), renderMarkdown),
    json: document.getJson,
    csv: document.getCsv,
  };
  await writeOutput(renderers[format](), path);
}
