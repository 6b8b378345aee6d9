// A chart as a standalone SVG file, in fixed colors that PDF converters support.
import { checkInteger, copyOptions, createValueError } from '../util/checks.js';
import { drawRect, drawText, estimateWidth } from './shapes.js';
import { formatChartStyles } from './styles.js';

/** @import { Chart } from './chart.js' */
/** @import { Shape } from './shapes.js' */

/**
 * @typedef {object} SvgOptions
 * @property {'auto' | 'light' | 'dark'} [theme] Default `auto`, which follows `prefers-color-scheme`.
 * @property {number} [width] In pixels; default 720.
 * @property {number} [height] In pixels; default 360.
 */

const THEMES = {
  light: { background: '#ffffff', foreground: '#1b1f24' },
  dark: { background: '#14171c', foreground: '#e4e8ee' },
};
const MARGIN = 12;
const LINE_HEIGHT = 15;

/**
 * Mixes two #rrggbb colors 3:1, as the element's `color-mix()` does.
 * @param {string} color
 * @param {string} foreground
 */
function blendColors(color, foreground) {
  /** @type {(hex: string, index: number) => number} */
  const parseChannel = (hex, index) => Number(`0x${hex.slice(index, index + 2)}`);
  return `rgb(${[1, 3, 5].map((i) => Math.round((3 * parseChannel(color, i) + parseChannel(foreground, i)) / 4))})`;
}

/** @type {(scope: string, theme: typeof THEMES.light) => string} */
const formatTheme = (scope, { background, foreground }) =>
  `${scope}{color:${foreground};font-family:system-ui,Helvetica,Arial,sans-serif}${scope} .paper{fill:${background}}${formatChartStyles(scope, (color) => blendColors(color, foreground))}`;

/** @type {(text: string, width: number) => string[]} */
function wrapText(text, width) {
  const lines = [''];
  for (const word of text.trim().split(' ')) {
    if (estimateWidth(lines.at(-1) + word) > width) lines.push('');
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}

/**
 * Also valid for HTML. C0 control characters become spaces, since XML cannot represent most of them.
 * @param {string} text
 */
export const escapeXml = (text) =>
  text.replace(/[&<>"\p{Cc}]/gu, (c) => (c < ' ' ? ' ' : `&#${c.charCodeAt(0)};`));

/** @param {Shape} shape */
export function formatShape(shape) {
  const classes = `class="${shape.className}"`;
  switch (shape.type) {
    case 'rect':
      return `<rect ${classes} x="${shape.x}" y="${shape.y}" width="${shape.width}" height="${shape.height}"/>`;
    case 'circle':
      return `<circle ${classes} cx="${shape.x}" cy="${shape.y}" r="${shape.radius}"/>`;
    case 'path': {
      const dashes = shape.dashes ? ` stroke-dasharray="${shape.dashes}"` : '';
      const opacity = shape.opacity ? ` fill-opacity="${shape.opacity}"` : '';
      return `<path ${classes}${dashes}${opacity} d="${shape.d}"/>`;
    }
    default: {
      const { x, y, anchor, text, isVertical } = shape;
      const rotation = isVertical ? ` transform="rotate(-90 ${x} ${y})"` : '';
      return `<text ${classes}${rotation} x="${x}" y="${y}" text-anchor="${anchor}">${escapeXml(text)}</text>`;
    }
  }
}

/**
 * The summary and the notes, truncated to 35% of `height`. The <desc> element has them in full.
 * @type {(chart: Chart, width: number, height: number) => Shape[]}
 */
function drawHeader({ summary, notes }, width, height) {
  const lines = [summary, ...notes].flatMap((paragraph, i) =>
    wrapText(paragraph, width - 2 * MARGIN).map((text) => ({ text, className: i ? 'faint' : '' })),
  );
  const visibleLines = lines.slice(0, Math.floor((0.35 * height) / LINE_HEIGHT));
  if (visibleLines.length < lines.length) visibleLines[visibleLines.length - 1].text += '…';
  return visibleLines.map(({ text, className }, i) =>
    drawText(className, MARGIN, MARGIN + 10 + LINE_HEIGHT * i, text, 'start'),
  );
}

/** @type {(chart: Chart, options: SvgOptions) => string} */
export function formatSvgDocument(chart, options) {
  const knownKeys = ['theme', 'width', 'height'];
  const { theme = 'auto', width = 720, height = 360 } = copyOptions(options, knownKeys);
  if (!['auto', 'light', 'dark'].includes(theme))
    throw createValueError('theme', 'auto, light or dark', theme);
  for (const [key, size] of Object.entries({ width, height })) {
    if (checkInteger(key, size, 200) > 10_000) throw createValueError(key, 'at most 10,000', size);
  }
  // The class scopes the styles to this chart when the file is inlined in a page.
  const scope = `gpu-occupancy-${theme}`;
  const darkStyles = formatTheme(`.${scope}`, THEMES.dark);
  const styles =
    (theme === 'dark' ? darkStyles : formatTheme(`.${scope}`, THEMES.light)) +
    (theme === 'auto' ? `@media (prefers-color-scheme:dark){${darkStyles}}` : '');
  const header = drawHeader(chart, width, height);
  const top = MARGIN + LINE_HEIGHT * header.length + 4;
  const { shapes } = chart.createDrawing(width - 2 * MARGIN, height - top - MARGIN);
  const description = escapeXml([chart.summary, ...chart.notes].join(' '));
  return `<svg xmlns="http://www.w3.org/2000/svg" class="${scope}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="${escapeXml(chart.summary)}">
<title>${escapeXml(chart.title)}</title><desc>${description}</desc><style>${styles}</style>
${[drawRect('paper', 0, 0, width, height), ...header].map(formatShape).join('')}
<g transform="translate(${MARGIN} ${top})">${shapes.map(formatShape).join('')}</g>
</svg>
`;
}
