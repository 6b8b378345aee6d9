// The "Use this computer's GPU" button, which is visible only if WebGL identifies one product.
import { findDevice } from '../elements/state/device.js';

/** @import { Page } from './types.js' */

function getRendererName() {
  const context = document.createElement('canvas').getContext('webgl', {
    powerPreference: 'high-performance',
    failIfMajorPerformanceCaveat: true,
  });
  const info = context?.getExtension('WEBGL_debug_renderer_info');
  const name = info && context?.getParameter(info.UNMASKED_RENDERER_WEBGL);
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return `${name ?? ''}`;
}

/**
 * @param {HTMLElement} button
 * @param {Page} page
 */
export function enableLocalGpuButton(button, { calculator, showNotice }) {
  // Firefox reports only a class of GPUs, which matches no device.
  const device = findDevice(getRendererName());
  if (!device?.multiProcessorCount || device.candidates) return;
  button.title = device.name;
  button.addEventListener('click', () => {
    calculator.edit({ device: device.id });
    if (device.note) showNotice(`${device.name}: ${device.note}.`);
  });
  button.hidden = false;
}
