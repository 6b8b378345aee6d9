// The minimum occupancy of one kernel that the user describes, on each of several devices.
import { formatDeviceName } from '../../lib/messages/outcome.js';
import { getVendorTerms } from '../../lib/messages/terms.js';
import { formatCount, formatPercent } from '../../util/format.js';
import { createUnknown, createViolation, decideGate } from '../gate.js';
import { formatCause, isBelowMinimum } from './budgets.js';

/** @import { Device, Kernel, Verdict } from '../../lib/index.js' */

/**
 * @param {readonly (Verdict & { device: Device, kernel: Kernel })[]} calculations
 * @param {number} minimum In percent.
 * @param {boolean} isCooperative Only then does the launch depend on the number of resident clusters.
 */
export function evaluateCalculations(calculations, minimum, isCooperative) {
  const findings = calculations.flatMap((verdict) => {
    const { device, kernel, occupancy, cautions } = verdict;
    const name = formatDeviceName(device);
    if (isBelowMinimum(occupancy, minimum)) {
      const cause = formatCause({ verdict, kernel, terms: getVendorTerms(device, kernel) });
      const message = `${formatPercent(occupancy)} on ${name} is below the minimum of ${minimum}%${cause}`;
      return createViolation('min-occupancy', message);
    }
    return cautions
      .filter(({ code }) => code === 'best-case' || (code === 'upper-bound' && isCooperative))
      .map(({ message }) => createUnknown(`${name}: ${message}`));
  });
  const count = calculations.length;
  return decideGate(findings, {
    count,
    summary: `at least ${minimum}% on ${formatCount(count, 'device')}`,
  });
}
