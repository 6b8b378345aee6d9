// The gate's check of tile configs: each has to fit every device.
import { createUnknown, createViolation, decideGate } from '../report/gate.js';
import { formatCount } from '../util/format.js';
import { describeCell } from './format-matrix.js';
import { isUndetermined } from './matrix.js';

/** @import { TileMatrix } from './matrix.js' */

/** For each code. It exceeds what the verdict lists, and each search for alternatives is slow. */
const MAX_DESCRIBED_FINDINGS = 100;

/**
 * It fails if no config has a prediction, even with `allowUnknown`.
 * @param {readonly (TileMatrix & { file: string | null })[]} matrices
 * @param {boolean} allowUnknown
 */
export function evaluateTileGate(matrices, allowUnknown) {
  const findings = [];
  const counts = { predicted: 0, fitting: 0, unknown: 0, 'does-not-fit': 0 };
  for (const { file, list, columns } of matrices) {
    const prefix = file ? `${file}: ` : '';
    for (const { message } of list.unread) findings.push(createUnknown(prefix + message));
    if (!list.entries.length)
      findings.push(createViolation('no-configs', `${prefix}There is no config to check.`));
    for (const [index, { config, line }] of list.entries.entries()) {
      for (const { device, at } of columns) {
        const result = at(index);
        if (!result.refusal) counts.predicted++;
        if (result.fits && result.certainty !== 'estimate') {
          counts.fitting++;
          continue;
        }
        const code = result.fits || isUndetermined(result) ? 'unknown' : 'does-not-fit';
        const isDescribed = counts[code]++ < MAX_DESCRIBED_FINDINGS;
        const text = isDescribed ? describeCell(config, device, result) : `On ${device.name}.`;
        const caveat = result.fits ? ' That is only an estimate.' : '';
        findings.push(createViolation(code, (file ? `${file}:${line}: ` : '') + text + caveat));
      }
    }
  }
  const summary = findings.length
    ? `${formatCount(counts.fitting, 'case')} fit`
    : 'every config fits';
  return decideGate(findings, { count: counts.predicted, summary, allowUnknown });
}
