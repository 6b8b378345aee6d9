// A compact form for each launch model.
import { html, noChange } from 'lit';
import { estimateOccupancy } from '../../lib/estimate.js';
import { persistentGrid } from '../../lib/persistent-grid.js';
import { SEGMENT_FORMATS, SEGMENT_MAPPINGS, segmentLaunch } from '../../lib/segment-launch.js';
import {
  capitalize,
  formatCount,
  formatNumber,
  formatPercent,
  toKebabCase,
} from '../../util/format.js';
import { parseBytes, parseCount, parseFlag } from '../../util/parse.js';
import { renderFields } from '../controls/field.js';
import { createViewForm, renderErrors, renderProperties } from './shared.js';

/** @import { SegmentOptions } from '../../lib/types.js' */
/** @import { ResultContext } from '../context.js' */
/** @import { Field } from '../controls/field.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/**
 * The field of a model's option. `option` is its name in the API, if that is not `key`, and `parse`
 * defaults to `parseCount`. An advanced field is under "More options".
 * @typedef {Field & { parse?: (text: string) => unknown, option?: string, isAdvanced?: boolean }} OptionField
 */

const DEFAULT_SEGMENTS = 1000;
const DEFAULT_WORK_GROUPS = 8;

/** @type {(key: string, label: string, names: readonly string[]) => OptionField} `names[0]` is the default. */
function createChoiceField(key, label, names) {
  const [hint, ...others] = names.map(toKebabCase);
  const choices = Object.fromEntries(others.map((name) => [name, name]));
  return { key, label, hint, choices, parse: String };
}

/** @param {string} text A count, or a range such as "100..200" or "[100, 200]". */
function parseSegments(text) {
  const bounds = /^\s*\[(.*),(.*)[\])]\s*$/.exec(text)?.slice(1) ?? text.split('..');
  return bounds.length > 1 ? bounds.map(parseCount) : parseCount(text);
}

/** @type {OptionField[]} */
const SEGMENT_FIELDS = [
  {
    key: 'segments',
    label: 'Segments',
    hint: `${DEFAULT_SEGMENTS}`,
    help: 'A count, or a range such as 100..200',
    parse: parseSegments,
  },
  createChoiceField('format', 'Format', SEGMENT_FORMATS),
  createChoiceField('operation', 'Operation', ['traverse', 'reduce']),
  createChoiceField('order', 'Storage', ['columnMajor', 'rowMajor']),
  createChoiceField('mapping', 'Mapping', SEGMENT_MAPPINGS),
  {
    key: 'threadsPerSegment',
    label: 'Threads per segment',
    hint: "the format's",
    help: 'A power of two, "warp" or "auto"',
    parse: (text) => /^\s*(warp|auto)\s*$/i.exec(text)?.[1].toLowerCase() ?? parseCount(text),
  },
  { key: 'elements', label: 'Stored elements', hint: 'unknown' },
  ...[
    { key: 'minThreadsPerSegment', label: 'Min threads, if auto', hint: '1' },
    { key: 'maxThreadsPerSegment', label: 'Max threads, if auto', hint: 'a warp' },
    { key: 'segmentBlockSize', label: 'Traversal block size', hint: '256', option: 'blockSize' },
    { key: 'sliceSize', label: 'Segments per slice', hint: '32' },
    { key: 'valueBytes', label: 'Value size', hint: '8', type: 'bytes', parse: parseBytes },
    { key: 'workItems', label: 'Work items', hint: 'estimated' },
    { key: 'indexList', label: 'From an index list', type: 'flag', parse: parseFlag },
    { key: 'withArgument', label: 'Finds a position', type: 'flag', parse: parseFlag },
  ].map((spec) => ({ ...spec, isAdvanced: true })),
];

/**
 * @param {string} title
 * @param {OptionField[]} specs
 * @param {ResultContext} context
 * @param {(options: Record<string, any>) => unknown} renderOutput Called if every field is valid.
 */
function renderModel(title, specs, context, renderOutput) {
  const fieldKeys = Object.fromEntries(specs.map(({ key, option }) => [option ?? key, key]));
  const form = createViewForm(context, fieldKeys);
  const options = specs.map(({ key, option, parse }) => [
    option ?? key,
    form.parseField(key, parse ?? parseCount),
  ]);
  const output = form.tryCompute(() => renderOutput(Object.fromEntries(options)));
  const basic = specs.filter((spec) => !spec.isAdvanced);
  const advanced = specs.filter((spec) => spec.isAdvanced);
  const moreOptions = html`<details .open=${advanced.some(({ key }) => key in context.state || form.errors[key]) || noChange}>
    <summary>More options</summary><div class="inputs">${renderFields(advanced, form.context)}</div></details>`;
  return html`<div class="stack" role="group" aria-label=${title}><b>${title}</b>
    <div class="inputs">${renderFields(basic, form.context)}</div>${advanced.length ? moreOptions : ''}
    ${form.renderOtherErrors(specs.map(({ key }) => key))}${output}</div>`;
}

/** @param {ResultContext} context */
function renderPersistentGrid(context) {
  const { device, kernel, terms } = context;
  const { residentBlocks, minBlocks } = persistentGrid();
  const specs = [
    {
      key: 'depth',
      label: `Depth per ${terms.unit}`,
      hint: `${residentBlocks}`,
      option: 'residentBlocks',
    },
    { key: 'floor', label: 'Floor (min blocks)', hint: `${minBlocks}`, option: 'minBlocks' },
    { key: 'maxDepth', label: 'Max depth', hint: '10', isAdvanced: true },
  ].map((spec) => ({ ...spec, step: 1 }));
  return renderModel('Persistent grid', specs, context, (options) => {
    const grid = persistentGrid(device, { ...options, kernel });
    const size = `${formatCount(grid.gridBlocks, terms.block)}, ${formatCount(grid.gridThreads, terms.thread)}`;
    const table = renderProperties([
      ['Grid', size],
      ['Depth covers floor', grid.residentCoversFloor ? 'yes' : 'no'],
      ['Depth is resident', grid.depthIsResident ? 'yes' : 'no'],
    ]);
    // The messages name the API's options, and the form calls them depth and floor.
    const messages = grid.problems.map(({ message }) =>
      message.replace('residentBlocks', 'the depth').replace(/(the )?minBlocks/, 'the floor'),
    );
    return [table, renderErrors(messages.map((message) => `${capitalize(message)}.`))];
  });
}

/** @param {ResultContext} context */
const renderSegmentLaunch = (context) =>
  renderModel('Segment launch', SEGMENT_FIELDS, context, (options) => {
    options.segments ??= DEFAULT_SEGMENTS;
    // The default mapping ignores threadsPerSegment.
    if (options.threadsPerSegment !== undefined) options.mapping ??= 'uniform';
    const launch = segmentLaunch(context.device, /** @type {SegmentOptions} */ (options));
    const { threadsPerSegment: threads, grid, lastGrid, launches, dynamicShared } = launch;
    const { block, thread } = context.terms;
    const size = `${formatCount(grid[0], block)} of ${launch.blockSize}`;
    const split = `${formatNumber(launches)} launches; the last has ${formatNumber(lastGrid[0])}`;
    const assumption = 'a count of work items, which depends on the segments';
    return renderProperties([
      [
        'Mapping',
        launch.mapping + (threads ? `, ${formatCount(threads, thread)} per segment` : ''),
      ],
      ['Launch', launch.strided ? `${size}, striding` : size],
      launches > 1 && ['Split', split],
      dynamicShared > 0 && ['Dynamic memory', `${formatNumber(dynamicShared)} B`],
      launch.assumptions.length > 0 && ['Assumes', assumption],
    ]);
  });

/** @param {ResultContext} context */
function renderEstimate(context) {
  const { breakdown, result, terms } = context;
  const spec = { key: 'workGroups', label: 'Work groups', hint: `${DEFAULT_WORK_GROUPS}`, step: 1 };
  return renderModel('Quick estimate', [spec], context, ({ workGroups = DEFAULT_WORK_GROUPS }) => {
    const work = { workGroups, threadsPerGroup: breakdown.threads };
    const estimate = estimateOccupancy(work, result.maxWarps, breakdown.warpSize);
    const warps = `${estimate.activeWarps} of ${estimate.maxWarps} ${terms.warp}s`;
    const table = renderProperties([
      ['Estimate', `${formatPercent(estimate.theoreticalOccupancy)}: ${warps}`],
      ['Waiting', formatCount(estimate.stalledWarps, terms.warp)],
    ]);
    return [table, html`<p class="muted">${estimate.note}</p>`];
  });
}

/** @param {ResultContext} context */
export const renderView = (context) =>
  html`<div class="columns">
    <div class="stack spacious">${renderPersistentGrid(context)}${renderEstimate(context)}</div>${renderSegmentLaunch(context)}
  </div>`;
