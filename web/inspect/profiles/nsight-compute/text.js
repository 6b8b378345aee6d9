// Parses ncu's text output: its details page, its raw page or a summary.
import { pushWithinLimit } from '../../limits.js';
import { forEachLine, splitTokens } from '../lines.js';

import { findMetric } from './metrics.js';

/** @import { PrintedLaunch } from './metrics.js' */

const TITLE_END =
  /, (?:Context \d+, Stream \d+|(?:Device \d+, (?:CC [\d.,]+, )?)?(?:Invocations \d|[\d.,]+ invocations$))/;
const INVOCATIONS = /(?<=Invocations )\S+|(?<= )\S+(?= invocations)/;
const SHAPES = / (\([\d, ]+\))x(\([\d, ]+\))$/;
/** Before 2023, a title had the launch's timestamp in place of its shapes. */
const TIMESTAMP = /, \d{4}-\w{3}-\d\d [\d:]+$/;
/** Older summaries give labeled sizes, the block's first. */
const NAMED_SHAPES = /, Block Size ([\d,.]+), Grid Size ([\d,.]+)$/;
const CAPABILITY = /Device \d+, CC (\d+[.,]\d+)/;
const MAX_METRIC_LINE_LENGTH = 400;
const MAX_LABEL_TOKENS = 5;
const NOT_AVAILABLE = /(?:\(!\) )?(?:n\/a|nan)$/;

/**
 * A metric's line is its label, an optional name in parentheses, an optional unit, and its value.
 * A summary has a minimum, a maximum and an average.
 * @param {string[]} tokens
 * @param {boolean} isSummary
 */
function parseMetricLine(tokens, isSummary) {
  for (let count = Math.min(MAX_LABEL_TOKENS, tokens.length - 1); count > 0; count--) {
    const metric = findMetric(tokens.slice(0, count).join(' '));
    if (!metric) continue;
    const rest = tokens.slice(count).filter((token) => !/^\(\w+__/.test(token));
    if (metric === 'deviceName') return { metric, value: rest.join(' '), unit: '' };
    if (NOT_AVAILABLE.test(rest.join(' '))) return { metric, value: '', unit: '' };
    const unit = rest.length > 1 && /^\D/.test(rest[0]) ? rest.splice(0, 1)[0] : '';
    // Advice can start with the same tokens as a label.
    if (!/^\d[\d.,'’\s\ufffd]*$/.test(rest.join(' '))) return undefined;
    if (!isSummary || rest.length !== 3) return { metric, value: rest.join(' '), unit };
    const [min, max, value] = rest;
    return { metric, value, unit, min, max };
  }
  return undefined;
}

/** @type {(title: string) => PrintedLaunch} */
function parseTitle(title) {
  const [sizes, blockSize, gridSize] = NAMED_SHAPES.exec(title) ?? [];
  if (sizes) {
    const metrics = {
      blockSize: { value: blockSize, unit: '' },
      gridSize: { value: gridSize, unit: '' },
    };
    return { name: title.slice(0, -sizes.length), metrics };
  }
  const [shapes = '', grid, block] = SHAPES.exec(title) ?? TIMESTAMP.exec(title) ?? [];
  return { name: title.slice(0, title.length - shapes.length), grid, block, metrics: {} };
}

/**
 * @param {import('../../job.js').Job} job
 * @param {string} text
 */
export async function parseText(job, text) {
  /** @type {PrintedLaunch[]} */
  const launches = [];

  /** @type {string | undefined} A per-GPU summary prints it once, above that GPU's kernels. */
  let sectionCapability;
  await forEachLine(job, text, (rawLine) => {
    const tokens = splitTokens(rawLine);
    const line = tokens.join(' ');
    const titleEnd = TITLE_END.exec(line);
    const launch = launches.at(-1);
    if (titleEnd) {
      const rest = line.slice(titleEnd.index);
      pushWithinLimit(launches, {
        ...parseTitle(line.slice(0, titleEnd.index)),
        capability: CAPABILITY.exec(rest)?.[1] ?? sectionCapability,
        invocations: INVOCATIONS.exec(rest)?.[0],
      });
    } else if (tokens[0] === 'Device' && CAPABILITY.test(line)) {
      sectionCapability = CAPABILITY.exec(line)?.[1];
    } else if (launch && line.length <= MAX_METRIC_LINE_LENGTH) {
      const printedMetric = parseMetricLine(tokens, launch.invocations !== undefined);
      if (printedMetric) launch.metrics[printedMetric.metric] ??= printedMetric;
    }
  });
  return launches;
}
