import {
  checkFlag,
  checkInteger,
  checkOptionalInteger,
  copyOptions,
  createValueError,
} from '../util/checks.js';
import { OccupancyError } from '../util/error.js';
import { formatList, formatNumber, toKebabCase } from '../util/format.js';
import { createStatusError, createTooLargeError, queryRecords } from './bridge/call.js';
import {
  MAX_COUNT,
  SEGMENT_FORMAT,
  SEGMENT_MAPPING,
  SEGMENT_PLAN,
  SEGMENT_SUPPORT,
  SEGMENTS,
  SPLIT,
  STATUS,
} from './bridge/generated/layout.js';
import { toNullable } from './bridge/memory.js';
import { resolveDevice } from './devices.js';

/** @import { Inputs } from './bridge/call.js' */
/** @import { ResolvedDevice } from './bridge/catalogue.js' */
/** @import { SegmentPlanRecord, SegmentsRecord } from './bridge/generated/layout.js' */
/** @import { Device, DeviceInput, SegmentLaunch, SegmentOptions } from './types.js' */

/** @typedef {Partial<SegmentsRecord>} SegmentRequest */

export const SEGMENT_FORMATS = SEGMENT_FORMAT;
export const SEGMENT_MAPPINGS = SEGMENT_MAPPING;

const COUNT_OPTIONS = /** @type {const} */ ([
  'blockSize',
  'sliceSize',
  'valueBytes',
  'workItems',
  'minThreadsPerSegment',
  'maxThreadsPerSegment',
]);
const OTHER_OPTIONS = [
  ...['segments', 'format', 'operation', 'mapping', 'threadsPerSegment', 'order', 'elements'],
  ...['indexList', 'withArgument', 'stream', 'blockHostUntilFinished'],
];

/**
 * The index of a name, in any letter case and with or without hyphens. The first is the default.
 * @param {string} key
 * @param {unknown} value
 * @param {readonly string[]} names
 */
function parseChoice(key, value, names) {
  /** @param {unknown} name */
  const normalizeName = (name) =>
    typeof name === 'string' ? name.toLowerCase().replace(/[-_ ]/g, '') : '';
  const index =
    value == null ? 0 : names.findIndex((name) => normalizeName(name) === normalizeName(value));
  if (index < 0) throw createValueError(key, formatList(names.map(toKebabCase), 'or'), value);
  return index;
}

/** @param {SegmentOptions['segments']} segments */
function parseRange(segments) {
  if (!Array.isArray(segments))
    return { rangeEnd: checkInteger('segments', segments), allSegments: 1 };
  if (segments.length !== 2)
    throw createValueError('segments', 'a count or [begin, end]', segments);
  return {
    rangeBegin: checkInteger('segments', segments[0]),
    rangeEnd: checkInteger('segments', segments[1]),
  };
}

/**
 * @param {SegmentOptions} options
 * @param {Device} device
 */
function parseThreadsPerSegment({ threadsPerSegment, elements }, device) {
  if (threadsPerSegment === 'warp') return { threadsPerSegment: device.warpSize };
  if (threadsPerSegment === 'auto' || (threadsPerSegment == null && elements != null)) {
    return { elements: checkInteger('elements', elements) };
  }
  return { threadsPerSegment: checkOptionalInteger('threadsPerSegment', threadsPerSegment) };
}

/**
 * Lists the mappings that the format supports, each with its range of `threadsPerSegment`.
 * @type {(device: ResolvedDevice, request: SegmentRequest) => string[]}
 */
const formatSupportedMappings = (device, request) =>
  SEGMENT_MAPPING.flatMap((name, mapping) => {
    /** @type {Inputs} */
    const inputs = { device, request: [SEGMENTS, { ...request, mapping }] };
    const [, support] = queryRecords('occ_segment_supports', inputs, SEGMENT_SUPPORT);
    const { least: min, most: max, alsoOne } = support;
    const range = `${alsoOne ? '1, or ' : ''}${min === max ? min : `${min} to ${max}`}`;
    return max ? [toKebabCase(name) + (max < MAX_COUNT ? ` (${range})` : '')] : [];
  });

/** @type {(status: number, device: ResolvedDevice, request: SegmentRequest, plan: SegmentPlanRecord) => Error} */
function createSegmentError(status, device, request, plan) {
  switch (STATUS[status]) {
    case 'unsupported': {
      const format = toKebabCase(SEGMENT_FORMAT[request.format ?? 0]);
      const mapping = toKebabCase(SEGMENT_MAPPING[plan.mapping]);
      const reason = `${format} cannot ${request.reduce ? 'reduce' : 'traverse'} by ${mapping} with ${plan.threadsPerSegment} threads per segment`;
      const hint = `it supports ${formatList(formatSupportedMappings(device, request), 'and')}`;
      return new OccupancyError('unsupported', reason, 'mapping', hint);
    }
    case 'notPowerOfTwo':
    case 'invalidArgument': {
      if (request.elements === undefined) {
        return createValueError('threadsPerSegment', 'a power of two', request.threadsPerSegment);
      }
      const { minThreadsPerSegment = 1, maxThreadsPerSegment = device.properties.warpSize } =
        request;
      const reason = `minThreadsPerSegment and maxThreadsPerSegment must be powers of two, in order, not ${minThreadsPerSegment} and ${maxThreadsPerSegment}`;
      return new OccupancyError('invalid-value', reason, 'maxThreadsPerSegment');
    }
    case 'cannotLaunch': {
      const reason = `a block of ${formatNumber(plan.blockSize)} threads and ${formatNumber(plan.dynamicShared)} B of shared memory cannot launch on ${device.properties.name}`;
      const hint = 'lower blockSize or valueBytes';
      return new OccupancyError('cannot-launch', reason, 'blockSize', hint);
    }
    case 'tooLarge': {
      const segments = (request.rangeEnd ?? 0) - (request.rangeBegin ?? 0);
      const predicate = 'whose launch exceeds the maximum of 2^53 blocks or 2^63 threads';
      return createTooLargeError('segments', segments, predicate);
    }
    default:
      return createStatusError(status, device);
  }
}

/**
 * The launch for work on segments, such as the rows of a sparse matrix.
 * @param {DeviceInput} device
 * @param {SegmentOptions} request
 * @returns {SegmentLaunch}
 */
export function segmentLaunch(device, request) {
  const options = copyOptions(request, [...OTHER_OPTIONS, ...COUNT_OPTIONS]);
  const resolved = resolveDevice(device);
  /** @type {SegmentRequest} */
  const segmentRequest = {
    ...parseRange(options.segments),
    ...parseThreadsPerSegment(options, resolved.properties),
    format: parseChoice('format', options.format, SEGMENT_FORMATS),
    mapping: parseChoice('mapping', options.mapping, SEGMENT_MAPPINGS),
    reduce: parseChoice('operation', options.operation, ['traverse', 'reduce']),
    rowMajor: parseChoice('order', options.order, ['columnMajor', 'rowMajor']),
    indexList: checkFlag('indexList', options.indexList),
    withArgument: checkFlag('withArgument', options.withArgument),
  };
  for (const key of COUNT_OPTIONS) segmentRequest[key] = checkOptionalInteger(key, options[key], 1);

  /** @type {Inputs} */
  const inputs = { device: resolved, request: [SEGMENTS, segmentRequest] };
  const [status, plan, split] = queryRecords('occ_segment_launch', inputs, SEGMENT_PLAN, SPLIT);
  if (status) throw createSegmentError(status, resolved, segmentRequest, plan);
  const { grid, launches, lastGrid, blocks } = split;
  return {
    mapping: /** @type {SegmentLaunch['mapping']} */ (toKebabCase(SEGMENT_MAPPINGS[plan.mapping])),
    threadsPerSegment: toNullable(plan.threadsPerSegment),
    grid,
    blockSize: plan.blockSize,
    dynamicShared: plan.dynamicShared,
    launches,
    lastGrid,
    blocks,
    strided: plan.strided > 0,
    assumptions: plan.assumedWorkItems ? ['workItems'] : [],
    stream: request.stream ?? 0,
    blockHostUntilFinished:
      checkFlag('blockHostUntilFinished', options.blockHostUntilFinished ?? true) > 0,
  };
}
