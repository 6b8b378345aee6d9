// Renders a chart at its layout size, with a cursor for the pointer, touch and the keyboard.

import { html, nothing, svg } from 'lit';
import { defineElement, LightDomElement } from './controls/define.js';
import { renderWhenLoaded } from './controls/loader.js';

/** @import { Chart, Drawing } from '../charts/chart.js' */
/** @import { Shape } from '../charts/shapes.js' */
/** @import { Kernel } from '../lib/types.js' */
/** @import { PartContext } from './context.js' */

/** @type {Record<string, [dx: number, dy: number]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const loadExporter = () => import('./chart-export.js');

/**
 * No markup is parsed, so this also works under Trusted Types.
 * @param {Shape} shape
 */
function renderShape(shape) {
  switch (shape.type) {
    case 'rect':
      return svg`<rect class=${shape.className} x=${shape.x} y=${shape.y} width=${shape.width} height=${shape.height} />`;
    case 'circle':
      return svg`<circle class=${shape.className} cx=${shape.x} cy=${shape.y} r=${shape.radius} />`;
    case 'path':
      return svg`<path class=${shape.className} d=${shape.d} stroke-dasharray=${shape.dashes ?? nothing} fill-opacity=${shape.opacity ?? nothing} />`;
    default: {
      const { className, x, y, anchor, text, isVertical } = shape;
      const rotation = isVertical ? `rotate(-90 ${x} ${y})` : nothing;
      return svg`<text class=${className} transform=${rotation} x=${x} y=${y} text-anchor=${anchor}>${text}</text>`;
    }
  }
}

class ChartView extends LightDomElement {
  static properties = {
    chart: {},
    size: { state: true },
    cursor: { state: true },
    isTouchInput: { state: true },
    isTableOpen: { state: true },
    pendingFormat: { state: true },
  };

  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {unknown[]} */
  #shapes = [];
  #observer = new ResizeObserver(([{ contentRect }]) => {
    this.size = contentRect;
    this.performUpdate(); // Synchronously, so that the chart is in the frame about to be painted.
  });

  constructor() {
    super();
    this.chart = /** @type {Chart} */ ({});
    this.context = /** @type {PartContext} */ ({});
    this.size = { width: 0, height: 0 };
    /** @type {Kernel | null} */
    this.cursor = null;
    /** Touch has no hover, so a tap only moves the cursor, and a button applies it. */
    this.isTouchInput = false;
    this.isTableOpen = false;
    /** @type {'SVG' | 'CSV' | null} The download to start once the exporter has loaded. */
    this.pendingFormat = null;
  }

  get #plot() {
    return /** @type {HTMLElement} */ (this.querySelector('.plot'));
  }

  async connectedCallback() {
    super.connectedCallback();
    await this.updateComplete;
    if (this.isConnected) this.#observer.observe(this.#plot);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  /** @param {Map<PropertyKey, unknown>} changed */
  willUpdate(changed) {
    const { width, height } = this.size;
    if (changed.has('chart')) this.cursor = null;
    if (!width || !(changed.has('chart') || changed.has('size'))) return;
    this.#drawing = this.chart.createDrawing(width, height);
    this.#shapes = this.#drawing.shapes.map(renderShape);
  }

  /** The cursor's keys that differ from the kernel's, or null unless all of them are editable. */
  get #changes() {
    const start = this.chart.cursorControl?.start ?? {};
    const entries = Object.entries(this.cursor ?? {}).filter(
      ([key, value]) => value !== Reflect.get(start, key),
    );
    const canApply = entries.length && entries.every(([key]) => this.context.canEdit(key));
    return canApply ? Object.fromEntries(entries) : null;
  }

  /** @param {MouseEvent} event */
  #handlePointer(event) {
    // For a tap, some browsers give the click event no pointerType, or "mouse".
    if (event.type !== 'click') this.isTouchInput = Reflect.get(event, 'pointerType') !== 'mouse';
    const { left, top } = this.#plot.getBoundingClientRect();
    this.cursor = this.#drawing?.findCursor?.(event.clientX - left, event.clientY - top) ?? null;
    if (event.type === 'click' && !this.isTouchInput) this.#applyCursor();
  }

  /** The readout stays visible after a touch ends. */
  #handleLeave() {
    if (!this.isTouchInput) this.#clearCursor();
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { cursorControl } = this.chart;
    const move = MOVES[event.key];
    if (!cursorControl) return;
    if (move) this.cursor = cursorControl.moveCursor(this.cursor ?? {}, ...move);
    else if (event.key === 'Enter' || event.key === ' ') this.#applyCursor();
    else if (event.key === 'Escape') this.#clearCursor();
    else return;
    this.isTouchInput = false;
    event.preventDefault();
  }

  #clearCursor() {
    this.cursor = null;
  }

  #applyCursor() {
    const changes = this.#changes;
    if (changes) this.context.setInputs(changes);
  }

  /** @param {Awaited<ReturnType<typeof loadExporter>>} exporter */
  #runExporter({ renderTable, saveChart }) {
    if (this.pendingFormat && !this.context.isStale) saveChart(this.chart, this.pendingFormat);
    this.pendingFormat = null;
    return this.isTableOpen ? renderTable(this.chart) : '';
  }

  #renderCaption() {
    const { title, cursorControl } = this.chart;
    const buttons = /** @type {const} */ (['Table', 'SVG', 'CSV']).map((action) => {
      const runAction = () => {
        if (action === 'Table') this.isTableOpen = !this.isTableOpen;
        else this.pendingFormat = action;
      };
      return html`<button class="link" aria-label="${action}: ${title}" ?disabled=${this.context.isStale}
        aria-pressed=${action === 'Table' ? this.isTableOpen : nothing} @click=${runAction}>${action}</button>`;
    });
    const applyAndFocus = () => {
      this.#applyCursor();
      this.#plot.focus({ preventScroll: true });
    };
    return html`<div class="caption">
      <b>${title}</b><span class="actions" part="actions">${buttons}</span>
      <div class="readout ${this.cursor ? '' : 'empty'}">
        <span part="readout" aria-live="polite">${this.cursor && cursorControl?.formatReadout(this.cursor)}</span>
        ${this.isTouchInput && this.#changes ? html`<button class="apply" part="apply" @click=${applyAndFocus}>Use</button>` : ''}
        ${this.isTouchInput && this.cursor ? html`<button class="link" @click=${this.#clearCursor}>Close</button>` : ''}
      </div>
    </div>`;
  }

  render() {
    const { title, summary, cursorControl } = this.chart;
    const cursorShapes = (this.cursor && this.#drawing?.drawCursor?.(this.cursor)) || [];
    const needsExporter = this.isTableOpen || this.pendingFormat;
    return html`${this.#renderCaption()}
      <div class="plot" part="plot" role=${cursorControl ? 'application' : nothing} tabindex=${cursorControl ? 0 : nothing}
        aria-label=${cursorControl ? `${title}. Arrow keys read values, and Enter uses one.` : nothing}
        @pointerdown=${this.#handlePointer} @pointermove=${this.#handlePointer} @click=${this.#handlePointer}
        @pointerleave=${this.#handleLeave} @blur=${this.#handleLeave} @pointercancel=${this.#clearCursor} @keydown=${this.#handleKey}
      ><svg role="img" aria-label=${summary}>${this.#shapes}${cursorShapes.map(renderShape)}</svg></div>
      ${needsExporter ? renderWhenLoaded(this, loadExporter, (exporter) => this.#runExporter(exporter)) : ''}`;
  }
}

defineElement('gpu-occupancy-chart', ChartView);

/**
 * @param {Chart} chart
 * @param {PartContext} context
 * @param {string} [className] Sets its height.
 */
export const renderChart = (chart, context, className = '') =>
  html`<gpu-occupancy-chart class=${className} part="chart" .context=${context} .chart=${chart}></gpu-occupancy-chart>`;
