// The curves of occupancy against the keys that most kernels can change.

import { html } from 'lit';
import { createCurveChart } from '../charts/curve.js';
import { getRegisterKey } from '../lib/kernel.js';
import { renderChart } from './chart-view.js';

/** @import { DeviceInput, KernelKey } from '../lib/types.js' */
/** @import { ResultContext } from './context.js' */

/** @type {Record<string, (device: DeviceInput) => KernelKey>} Each curve's key, by its name in `show`. */
export const CURVES = {
  curve: () => 'blockSize',
  'registers-curve': getRegisterKey,
  'shared-curve': () => 'dynamicShared',
  'tensor-memory-curve': () => 'tensorMemory',
};

/** @type {(name: string, context: ResultContext) => unknown} */
export const renderCurve = (name, context) =>
  renderChart(createCurveChart(context, CURVES[name](context.device)), context);

/** @param {ResultContext} context */
export function renderCurves(context) {
  const usesTensorMemory = context.result.limits.tensorMemory !== null;
  return html`<div class="curves">
    ${renderCurve('curve', context)}
    <div class="secondary">
      ${renderCurve('registers-curve', context)}${renderCurve('shared-curve', context)}
      ${usesTensorMemory ? renderCurve('tensor-memory-curve', context) : ''}
    </div>
  </div>`;
}
