// The styles that the element needs for its first render.
import { css, unsafeCSS } from 'lit';
import { formatChartStyles } from '../charts/styles.js';
import { toKebabCase } from '../util/format.js';
import { controlStyles } from './controls/styles.js';

/** @type {(color: string, name: string) => string} */
const formatColor = (color, name) =>
  `var(--occupancy-${toKebabCase(name)}-color,color-mix(in srgb,${color} 75%,currentColor))`;

const layoutStyles = css`
  /* A size container has no intrinsic width, so it would collapse as a centered flex or grid item. */
  :host { container-type: inline-size; contain-intrinsic-inline-size: 16em; width: 100%; width: stretch }
  .root, .body, .output, .result, .views, .curves, [role=tabpanel] { display: flex; flex-direction: column; gap: 1em; min-width: 0 }
  .root {
    min-height: inherit;
    font-size: var(--occupancy-font-size, 14px);
    line-height: 1.4;
    font-variant-numeric: tabular-nums;
    text-align: left;
  }
  .body, .output:has(.plot), .result:has(.plot), .views, .curves, [role=tabpanel] { flex: auto }
  .output { position: relative }
  .output > .result { gap: 0.7em }
  .result:not(:has(*)), .output:not(:has(p, .result > *)) { display: none }
  /* The delay keeps an incomplete value, such as "16x", from flashing an error. */
  .result[inert], .root:has(#device.pending) .result { opacity: 0.25; transition: opacity 0.2s 0.6s }
  .field:focus-within .error, .stale-notice { animation: delay-reveal 0.6s }
  @keyframes delay-reveal { from, to { position: absolute; visibility: hidden } }
  .stale-notice { padding: 0.6em 1em; background: var(--surface); border: 1px solid var(--error); border-radius: var(--radius) }
  .stale-notice:has(+ .result) { position: absolute; z-index: 1 }
  .sidebar { display: contents }
  .sidebar > .result, .page-link { order: 1 }
  .page-link { align-self: end; justify-self: end }

  .inputs { display: grid; grid-template-columns: repeat(auto-fill, minmax(10em, 1fr)); gap: 0.8em; align-content: start }
  .root:not(.full) .sidebar > .inputs { grid-template-columns: repeat(auto-fit, minmax(10em, 1fr)) }
  .wide, .device-summary, .full .sidebar gpu-occupancy-picker { grid-column: 1 / -1 }
  .device-summary { margin-top: -0.6em }
  /* The subgrid keeps the inputs aligned when a label wraps. */
  .inputs > :is(.field, gpu-occupancy-picker) { grid-row: span 2 }
  .inputs > .field { display: grid; grid-template: subgrid / minmax(0, 1fr); gap: 0 }
  .inputs > .field label { align-self: end }
  details .inputs { margin-top: 0.8em }

  [role=tablist] { display: flex; flex-wrap: wrap; gap: 0 1.2em; font-size: 0.95em; border-bottom: 1px solid var(--border); scroll-margin-bottom: 40vh }
  [role=tab] { padding: 0.55em 0; border: 0; border-radius: 0; background: none }
  [role=tab]:hover, [role=tab][aria-selected=true] { color: var(--accent) }
  [role=tab][aria-selected=true] { box-shadow: 0 2px var(--accent) }
  [role=tabpanel] { min-height: 26em }

  @container (min-width: 860px) {
    .full { display: grid; grid-template-columns: 24.6em minmax(0, 1fr); gap: 1em 2em }
    .full .sidebar { display: block; z-index: 2 }
    .full .body { min-height: var(--occupancy-answer-height, 0); gap: 0.6em; align-self: start }
    .full .output { min-height: 9.5em }
    .full .headroom { margin-top: 1em; padding-top: 1em; border-top: 1px solid var(--border) }
    .full .page-link { grid-column: 2 }
  }
`;

const verdictStyles = css`
  .verdict { display: flex; flex-wrap: wrap; gap: 0.6em 1.8em }
  .verdict > * { flex: 1 1 22em; min-width: 0 }
  .verdict .gauge { flex: none; min-width: 10em }
  .gauge b { display: block; font-size: 2.6em; line-height: 1.1; letter-spacing: -0.02em }
  .gauge svg { display: block; width: 0; min-width: 100%; height: 7px; margin: 5px 0; stroke: var(--accent) }
  .gauge strong { font-size: 1.4em; font-weight: 600 }
  .verdict.failed .gauge b, .verdict.failed .summary b { color: var(--error) }
  .summary b { font-size: 1.15em }
  .kernel-caption { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4; overflow: hidden; overflow-wrap: anywhere }
  li, .verdict .notes { margin-top: 0.45em }
  li { display: flex; flex-wrap: wrap; gap: 0.2em 0.6em; align-items: baseline }
  .apply.primary { font-weight: 600; border-color: var(--accent) }
  .code { border-color: transparent; overflow-wrap: anywhere }
  code { font: 0.86em ui-monospace, Menlo, Consolas, monospace }
`;

const chartStyles = css`
  gpu-occupancy-chart { display: flex; flex: auto; flex-direction: column; min-width: 0 }
  .caption { position: relative; display: flex; justify-content: space-between; align-items: center }
  .actions { flex: none }
  .readout { position: absolute; z-index: 1; inset: auto 0 0; display: flex; gap: 0.5em; align-items: center; min-height: 100%; padding: 0 0.5em; background: var(--surface); border-radius: var(--radius); box-shadow: 0 0 0 1px var(--border); pointer-events: none }
  .readout span { flex: auto }
  .readout button { margin-block: 0.3em; padding-block: 0.5em; pointer-events: auto }
  .readout.empty { opacity: 0 }
  .plot { position: relative; flex: 1 0 var(--occupancy-chart-height, 15em); touch-action: pan-y; border-radius: var(--radius) }
  .plot[tabindex] { cursor: crosshair }
  .plot > svg { position: absolute; width: 100%; height: 100%; overflow: visible; user-select: none }
  .curves { gap: 0.7em }
  .curves .plot { flex-basis: var(--occupancy-chart-height, 13em) }
  .secondary { display: flex; flex-wrap: wrap; gap: 0.7em 1.8em }
  .secondary > * { flex: 1 1 24em }
  .secondary .plot { flex-basis: 12em }
`;

const plotStyles = unsafeCSS(formatChartStyles('.plot', formatColor));

export const styles = [controlStyles, layoutStyles, verdictStyles, chartStyles, plotStyles];
