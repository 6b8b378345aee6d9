// The footnotes of a table of kernels: the totals, and the legend of its markers.
import { formatKeyValue } from '../lib/messages/keys.js';
import { getVolume, groupBy } from '../util/collections.js';
import { formatCount, formatList, formatNumber } from '../util/format.js';
import { assignMarkers, formatExtent } from './cells.js';
import { listKeys } from './kernel-keys.js';
import { listFailureDiagnostics, MAY_REALLOCATE_MESSAGE } from './row.js';

/** @import { KernelKey } from '../lib/index.js' */
/** @import { Assessment, UnknownKey } from './assessment.js' */
/** @import { Row } from './row.js' */

/** @typedef {Partial<Record<UnknownKey | 'limit', string>>} Hints The control that sets each key. */

/** @type {[UnknownKey, string][]} */
const UNKNOWN_KEY_LABELS = [
  ['blockSize', 'the block size'],
  ['dynamicShared', 'dynamic shared memory'],
  ['registers', 'registers'],
  ['barriers', 'barriers'],
  ['usesTensorMemory', 'whether a kernel uses tensor memory'],
  ['cuMode', 'whether a kernel is built for CU mode'],
];

const MAX_EXPLAINED_FAILURES = 5;

/**
 * Collects what the footnotes need in one pass, since a library has many rows.
 * @param {readonly Row[]} rows
 */
function collectStatistics(rows) {
  const counts = { launches: 0, shapes: 0, tails: 0, spills: 0, stacks: 0, unknownSpills: 0 };
  /** @type {Row[]} */
  const failing = [];
  /** @type {Row[]} */
  const uncertain = [];
  /** @type {Map<Assessment, Row>} What depends on the verdict is read from one row of each. */
  const distinct = new Map();
  for (const row of rows) {
    const { launches, spills } = row;
    if (launches) counts.shapes++;
    counts.launches += launches?.count ?? 0;
    if (launches?.hasTail) counts.tails++;
    if (spills) counts.spills++;
    if (spills === null && row.stack) counts.stacks++;
    if (spills === null && !launches && row.excessShared === null) counts.unknownSpills++;
    if (row.occupancy === 0) failing.push(row);
    if (row.problem ?? row.doubt) uncertain.push(row);
    if (!distinct.has(row.assessment) || row.mayReallocate) distinct.set(row.assessment, row);
  }
  return { counts, failing, uncertain, distinct: [...distinct.values()] };
}

/** @typedef {ReturnType<typeof collectStatistics>} Statistics */

/** @type {(rows: readonly Row[], total: number, statistics: Statistics) => string} */
function formatTotals(rows, total, { counts, failing, distinct }) {
  const [{ target, assessment, loaderName }] = rows;
  const subject = [
    rows.length < total && `${formatNumber(rows.length)} of`,
    formatCount(total, counts.shapes === rows.length ? 'launch shape' : 'kernel'),
    target && rows.every((row) => row.target === target) && `for ${target}`,
    loaderName &&
      distinct.every((row) => row.assessment.target === assessment.target) &&
      `on ${loaderName}`,
  ];
  /** @type {[number, string][]} */
  const parts = [
    [counts.launches, counts.launches > 1 ? 'launches' : 'launch'],
    [failing.length, 'unable to launch'],
    [counts.spills, 'with spills'],
    [counts.stacks, 'with a stack'],
    [counts.tails, 'with a tail'],
  ];
  const details = parts.map(([count, label]) => (count ? `, ${formatNumber(count)} ${label}` : ''));
  return `${subject.filter(Boolean).join(' ')}${details.join('')}.`;
}

/** @type {(rows: readonly Row[], hints: Hints) => Generator<string>} */
function* describeUnknownKeys(rows, hints) {
  const keys = new Set(rows.flatMap((row) => (row.occupancy ? row.unknown : [])));
  const labels = UNKNOWN_KEY_LABELS.filter(([key]) => keys.has(key)).map(([key, label]) =>
    hints[key] ? `${label} (${hints[key]})` : label,
  );
  if (labels.length)
    yield `≤ marks a best case: the input does not state ${formatList(labels, 'or')}.`;
  const markers = [
    keys.has('blockSize') && '"best" marks the block size that gives it',
    keys.has('dynamicShared') && '+? marks dynamic shared memory that is counted as 0',
  ].filter(Boolean);
  if (markers.length) yield `${markers.join(', and ')}.`;
  if (keys.has('cuMode')) {
    yield 'WGP mode is assumed, and a kernel built with -mcumode may hold fewer waves; its binary states the mode.';
  }
}

/** @type {(rows: readonly Row[]) => Generator<string>} */
function* describeDefaults(rows) {
  /** @type {Map<KernelKey, string>} */
  const labels = new Map();
  let isBounded = false;
  for (const { assessment } of rows) {
    for (const key of listKeys(assessment.defaults)) {
      const { defaults, specified, input, terms } = assessment;
      const value = defaults[key];
      if (value === undefined || key in specified || !terms) continue;
      isBounded ||= input[key] !== value;
      if (labels.has(key)) continue;
      const label =
        key === 'blockSize'
          ? `a block size of ${formatExtent(value)}`
          : formatKeyValue(key, getVolume(value), terms);
      labels.set(key, label);
    }
  }
  if (labels.size)
    yield `Assumed where the input does not say: ${formatList([...labels.values()], 'and')}.`;
  if (isBounded)
    yield 'A kernel whose launch bound is below that block size is shown at its bound.';
}

/** @type {(visible: Statistics, marked: readonly Row[]) => Generator<string>} */
function* describeMarkers({ counts, distinct }, marked) {
  if (distinct.some((row) => row.isEstimate)) {
    yield '~ marks a kernel that is assumed to hold all the tensor memory, since its binary does not say how much it takes. With fewer columns, more blocks may fit.';
  }
  if (distinct.some((row) => row.gain?.spillRisk)) {
    yield 'Fewer registers can make a kernel spill, so compile and time it before you keep a cut.';
  }
  const conditions = assignMarkers(distinct);
  for (const [text, marker] of conditions.size ? assignMarkers(marked) : []) {
    if (conditions.has(text)) yield `${marker} ${text}`;
  }
  if (distinct.some((row) => row.mayReallocate)) yield MAY_REALLOCATE_MESSAGE;
  if (counts.unknownSpills)
    yield "Spills marked ? are not in the input; the compiler's log has them.";
  if (distinct.some((row) => row.compilerWaves !== null)) {
    yield "LLVM is the compiler's occupancy, in waves per SIMD. It is for the best size that the launch bounds allow, so a given launch may hold fewer.";
  }
}

/**
 * What stops a kernel, with the values that distinguish it from other rows of its name.
 * @param {Row} row
 */
function describeFailure(row) {
  const { numWarps, numStages } = row.record.reported;
  const config = [
    numWarps ? formatCount(numWarps, 'warp') : [],
    numStages ? formatCount(numStages, 'stage') : [],
  ].flat();
  const label = [
    row.shortName.slice(0, 200),
    row.target && `for ${row.target}`,
    config.length && `with ${formatList(config, 'and')}`,
  ];
  const messages = Array.from(listFailureDiagnostics(row), ({ message }) => message);
  return `${label.filter(Boolean).join(' ')}: ${messages.join(' ')}`;
}

/**
 * @typedef {object} FootnoteOptions
 * @property {number} [total] The number of rows before any filter.
 * @property {readonly Row[]} [visible] The rows within the table's limit.
 * @property {readonly Row[]} [marked] The rows that `columnsFor` was called with, if not `visible`.
 * @property {boolean} [hasDetails] Whether each row has its notes under it.
 * @property {Hints} [hints]
 */

/**
 * @param {readonly Row[]} rows
 * @param {FootnoteOptions} [options]
 * @returns {string[]} Sentences, in plain text.
 */
export function tableNotes(rows, options = {}) {
  const { total = rows.length, visible = rows, marked = visible, hasDetails, hints = {} } = options;
  if (!rows.length) return [];
  const all = collectStatistics(rows);
  const isTruncated = visible.length < rows.length;
  const inTable = isTruncated ? collectStatistics(visible) : all;
  const notes = [formatTotals(rows, total, all)];
  if (isTruncated && visible.length) {
    notes.push(
      `The table has the first ${formatNumber(visible.length)}${hints.limit ? `; see ${hints.limit}` : ''}.`,
    );
  }
  notes.push(
    ...describeUnknownKeys(all.distinct, hints),
    ...describeDefaults(all.distinct),
    ...describeMarkers(inTable, marked),
  );
  if (all.counts.tails) notes.push('A tail is a last wave that leaves much of the GPU idle.');
  const provisional = all.distinct.filter((row) => row.assessment.target.properties?.provisional);
  if (provisional.length) {
    notes.push(
      `The limits of ${formatList([...new Set(provisional.map((row) => `${row.architecture}`))], 'and')} are provisional.`,
    );
  }
  for (const [reason, group] of groupBy(all.uncertain, (row) => row.problem ?? row.doubt)) {
    const hint =
      hints.target && group[0].unknown.includes('target') ? `; give ${hints.target}` : '';
    notes.push(`For ${formatCount(group.length, 'kernel')}, ${reason}${hint}.`);
  }
  return hasDetails
    ? notes
    : notes.concat(inTable.failing.slice(0, MAX_EXPLAINED_FAILURES).map(describeFailure));
}
