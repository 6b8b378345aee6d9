// The CSS of charts. The element supplies custom properties, and an SVG file supplies fixed colors.

/** Each is blended with the text color, which makes it readable on any background. */
const COLORS = {
  curve: '#2b7fff',
  registers: '#2b7fff',
  sharedMemory: '#e8860c',
  warps: '#12a579',
  blocksPerSm: '#9466ff',
  barriers: '#e24ba0',
  scalarRegisters: '#0fa3c4',
  tensorMemory: '#8a9a12',
  refused: '#ef4444',
};

/**
 * @param {string} scope A selector for the charts.
 * @param {(color: string, name: string) => string} formatColor Given an entry of `COLORS`.
 */
export const formatChartStyles = (scope, formatColor) =>
  [
    'text{fill:currentColor;font-size:11px}',
    '.faint{fill-opacity:.7}',
    '.strong{font-weight:600}',
    '.grid,.rule,.line,.hatch,.ring{fill:none;stroke:currentColor}',
    '.grid{stroke-opacity:.12}',
    '.rule{stroke-opacity:.5;stroke-dasharray:2 3}',
    '.line,.ring{stroke-width:2;stroke-linejoin:round}',
    '.hatch{stroke-opacity:.28}',
    '.solid,.tint,.band,.free{fill:currentColor}',
    '.tint{fill-opacity:.11}',
    '.band{fill-opacity:.28}',
    '.free{fill-opacity:.07}',
    ...Object.entries(COLORS).map(([name, color]) => `.${name}{color:${formatColor(color, name)}}`),
  ]
    .map((rule) => rule.replace(/(^|,)(?=[.t])/g, `$1${scope} `))
    .join('');
