// A curve as SVG that fits any size without scripts: its paths scale, and its text keeps its size.
import { CURVE_MARGINS } from '../../web/charts/axes.js';
import { roundPixels } from '../../web/charts/shapes.js';
import { escapeXml, formatShape } from '../../web/charts/svg-document.js';

/** @import { Chart } from '../../web/charts/chart.js' */
/** @import { Shape } from '../../web/charts/shapes.js' */

/** The nominal size of the plot area, in pixels. */
const PLOT = { width: 400, height: 200 };
const { top, right, bottom, left } = CURVE_MARGINS;

export const SCALABLE_CURVE_STYLES = `
  .plot > .scalable { top: ${top}px; left: ${left}px; width: calc(100% - ${left + right}px); height: calc(100% - ${top + bottom}px) }
  .scalable svg { overflow: visible }
  .scalable path { vector-effect: non-scaling-stroke }`;

/**
 * A coordinate as a percentage of the plot area, and its offset in pixels outside that area.
 * @type {(coordinate: number, start: number, length: number) => { percent: string, offset: number }}
 */
function toRelative(coordinate, start, length) {
  const clamped = Math.min(Math.max(coordinate - start, 0), length);
  const percent = `${roundPixels((100 * clamped) / length)}%`;
  return { percent, offset: roundPixels(coordinate - start - clamped) };
}

/** @param {Exclude<Shape, { type: 'path' }>} shape */
function formatRelativeShape(shape) {
  const x = toRelative(shape.x, left, PLOT.width);
  const y = toRelative(shape.y, top, PLOT.height);
  const classes = `class="${shape.className}"`;
  if (shape.type === 'circle')
    return `<circle ${classes} cx="${x.percent}" cy="${y.percent}" r="${shape.radius}"/>`;
  if (shape.type === 'rect') {
    const width = toRelative(shape.width, 0, PLOT.width).percent;
    return `<rect ${classes} x="${x.percent}" y="${y.percent}" width="${width}" height="${shape.height}" transform="translate(0 ${y.offset})"/>`;
  }
  if (shape.isVertical) return '';
  return `<text ${classes} x="${x.percent}" y="${y.percent}" dx="${x.offset}" dy="${y.offset}" text-anchor="${shape.anchor}">${escapeXml(shape.text)}</text>`;
}

/** @param {Chart} chart One that is drawn within `CURVE_MARGINS`. */
export function formatScalableCurve({ createDrawing, summary }) {
  const { shapes } = createDrawing(left + PLOT.width + right, top + PLOT.height + bottom);
  const paths = shapes.filter((shape) => shape.type === 'path').map(formatShape);
  const others = shapes.filter((shape) => shape.type !== 'path').map(formatRelativeShape);
  return `<svg class="scalable" role="img" aria-label="${escapeXml(summary)}">
<svg viewBox="${left} ${top} ${PLOT.width} ${PLOT.height}" preserveAspectRatio="none">${paths.join('')}</svg>${others.join('')}</svg>`;
}
