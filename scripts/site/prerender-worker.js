// Renders <gpu-occupancy> for the example in a simulated DOM, and posts it as HTML.
import { parentPort } from 'node:worker_threads';
import { GlobalWindow } from 'happy-dom';
import { EXAMPLE } from '../../web/page/example.js';
import { toKebabCase } from '../../web/util/format.js';
import { formatScalableCurve, SCALABLE_CURVE_STYLES } from './scalable-curve.js';

// happy-dom's elements reject Node's event classes, so those are replaced too.
const window = new GlobalWindow();
for (const name of Object.getOwnPropertyNames(window)) {
  if (!(name in globalThis) || name.includes('Event')) {
    Reflect.set(globalThis, name, Reflect.get(window, name));
  }
}

const { GpuOccupancy } = await import('../../web/elements/index.js');
const calculator = new GpuOccupancy();
for (const [key, value] of Object.entries({ ...EXAMPLE, show: 'all' })) {
  calculator.setAttribute(toKebabCase(key), value);
}
document.body.append(calculator);
await new Promise((resolve) => setTimeout(resolve));

const root = /** @type {ShadowRoot} */ (calculator.shadowRoot);
for (const input of root.querySelectorAll('input')) input.setAttribute('value', input.value);
const styles = `<style>${GpuOccupancy.elementStyles.join('')}${SCALABLE_CURVE_STYLES}</style>`;
// Without layout the charts have no size, so each has rendered an empty <svg>.
const curves = [...root.querySelectorAll('gpu-occupancy-chart')].map((view) =>
  formatScalableCurve(Reflect.get(view, 'chart')),
);
const content = root.innerHTML
  .replace(/<!--.*?-->/g, '')
  .replace(/<svg role="img"[^>]*><\/svg>/g, () => curves.shift() ?? '');
const template = `<template shadowrootmode="open">${styles}${content}</template>`;
parentPort?.postMessage(calculator.outerHTML.replace('></', () => `>${template}</`));
