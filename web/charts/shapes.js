// The drawing primitives of charts. Shapes are plain data, so rendering one never parses markup.

/**
 * `className` lists classes of styles.js. Coordinates are in pixels.
 * @typedef {{ type: 'rect', className: string, x: number, y: number, width: number, height: number }
 *   | { type: 'circle', className: string, x: number, y: number, radius: number }
 *   | { type: 'path', className: string, d: string, dashes?: string, opacity?: number }
 *   | { type: 'text', className: string, x: number, y: number, text: string, anchor: Anchor, isVertical?: boolean }
 * } Shape
 */
/** @typedef {'start' | 'middle' | 'end'} Anchor */

/**
 * Rounds to a tenth of a pixel, which keeps the markup short.
 * @param {number} coordinate
 */
export const roundPixels = (coordinate) => Math.round(coordinate * 10) / 10;

/**
 * Flattens nested arrays of shapes, and drops the falsy entries of conditional ones.
 * @param {unknown[]} groups
 */
export const flattenShapes = (...groups) => /** @type {Shape[]} */ (groups.flat(8).filter(Boolean));

/** @type {(className: string, x: number, y: number, width: number, height: number) => Shape} */
export const drawRect = (className, x, y, width, height) => ({
  type: 'rect',
  className,
  x: roundPixels(x),
  y: roundPixels(y),
  width: roundPixels(Math.max(width, 0)),
  height: roundPixels(Math.max(height, 0)),
});

/** @type {(className: string, x: number, y: number) => Shape} */
export const drawCircle = (className, x, y) => ({
  type: 'circle',
  className,
  x: roundPixels(x),
  y: roundPixels(y),
  radius: 4.5,
});

/** @type {(className: string, d: string, style?: { dashes?: string, opacity?: number }) => Shape} */
export const drawPath = (className, d, style) => ({ type: 'path', className, d, ...style });

/** @type {(className: string, x: number, y: number, text: string, anchor?: Anchor) => Shape} */
export const drawText = (className, x, y, text, anchor = 'middle') => ({
  type: 'text',
  className,
  x: roundPixels(x),
  y: roundPixels(y),
  text,
  anchor,
});

/** @type {typeof drawText} Rotated by 90°, to read from the bottom up. */
export const drawVerticalText = (...args) => ({ ...drawText(...args), isVertical: true });

/**
 * A template tag for SVG path data, which rounds the coordinates.
 * @param {TemplateStringsArray} commands
 * @param {number[]} coordinates
 */
export const formatPath = (commands, ...coordinates) =>
  commands.reduce((text, command, i) => text + roundPixels(coordinates[i - 1]) + command);

/**
 * Diagonal lines over a rectangle. Unlike a <pattern>, they need no id that could clash in a host page.
 * @type {typeof drawRect}
 */
export function drawHatch(className, x, y, width, height) {
  let lines = '';
  for (let offset = 8 - ((x + y) % 8); offset < width + height; offset += 8) {
    const [dx, dy] = [Math.min(offset, width), Math.min(offset, height)];
    lines += formatPath`M${x + dx} ${y + offset - dx}L${x + offset - dy} ${y + dy}`;
  }
  return drawPath(`hatch ${className}`, lines);
}

/**
 * In pixels, with padding. A server has no font metrics.
 * @param {string} text
 */
export const estimateWidth = (text) => 6 * text.length + 6;
