// gpus.html: every GPU and architecture, with its limits and where they come from.
import { escapeXml } from '../../web/charts/svg-document.js';
import { formatFragment } from '../../web/elements/state/links.js';
import { SOURCE_LABELS } from '../../web/elements/views/device.js';
import { architectures, devices } from '../../web/lib/devices.js';
import { EXAMPLE } from '../../web/page/example.js';
import { capitalize, formatNumber } from '../../web/util/format.js';
import { buildInlineScript, FOOTER, formatHeader, formatPage } from './page-template.js';

/** @import { Device } from '../../web/lib/types.js' */

/**
 * A column has either a number, which it sorts by, or text.
 * @typedef {object} Column
 * @property {string} title
 * @property {(device: Device) => number | null | undefined} [getNumber]
 * @property {(device: Device) => string} [getText]
 */

/** @type {(bytes: number | null, unit: number) => number | null} */
const convertBytes = (bytes, unit) => bytes && bytes / unit;

/** @param {(string | null | undefined)[]} sources */
const formatSources = (sources) =>
  capitalize(
    sources.map((source) => SOURCE_LABELS[source ?? ''] ?? source ?? 'unknown').join(', '),
  );

/** @type {Column[]} */
const LIMIT_COLUMNS = [
  { title: 'Warp size', getNumber: (device) => device.warpSize },
  { title: 'Warps per SM', getNumber: (device) => device.maxWarpsPerSm },
  { title: 'Blocks per SM', getNumber: (device) => device.maxBlocksPerSm },
  { title: 'Registers per SM', getNumber: (device) => device.registersPerSm },
  {
    title: 'Shared per SM, KiB',
    getNumber: (device) => convertBytes(device.sharedMemPerSmBytes, 1024),
  },
  {
    title: 'Shared per block, KiB',
    getNumber: (device) =>
      convertBytes(device.sharedMemPerBlockOptInBytes ?? device.sharedMemPerBlockBytes, 1024),
  },
];

/** @type {Column[]} */
const PRODUCT_COLUMNS = [
  {
    title: 'Architecture',
    getText: ({ arch, provisional }) => (provisional ? `${arch}, provisional` : arch),
  },
  { title: 'Family', getText: ({ family }) => family },
  { title: 'SMs', getNumber: (device) => device.multiProcessorCount },
  {
    title: 'Memory, GiB',
    getNumber: (device) => convertBytes(device.globalMemCapacityBytes, 2 ** 30),
  },
  ...LIMIT_COLUMNS,
  {
    title: 'Source of the SM count',
    getText: ({ smCountSource, note }) =>
      [smCountSource && formatSources([smCountSource]), note].filter(Boolean).join('; '),
  },
];

/** @type {Column[]} */
const ARCHITECTURE_COLUMNS = [
  { title: 'Family', getText: ({ family }) => family },
  { title: 'Status', getText: ({ status }) => status },
  { title: 'Threads per block', getNumber: (device) => device.maxThreadsPerBlock },
  { title: 'Registers per thread', getNumber: (device) => device.maxRegistersPerThread },
  ...LIMIT_COLUMNS,
  { title: 'Sources', getText: ({ sources }) => formatSources(sources) },
];

/** @type {(device: Device, column: Column) => string} */
function formatCell(device, { getNumber, getText }) {
  if (getText) return `<td class="text">${escapeXml(getText(device))}`;
  const value = getNumber?.(device);
  return value == null
    ? '<td>'
    : `<td data-value="${value}">${formatNumber(Number(value.toFixed(2)))}`;
}

/** @type {(device: Device, columns: Column[]) => string} */
function formatRow(device, columns) {
  const href = `./#${formatFragment({ device: device.id, blockSize: EXAMPLE.blockSize })}`;
  const link = `<a href="${escapeXml(href)}">${escapeXml(device.name)}</a>`;
  const cells = columns.map((column) => formatCell(device, column));
  return `<tr data-vendor="${device.vendor}"><th scope="row">${link}${cells.join('')}`;
}

/** @type {(id: string, title: string, list: Device[], columns: Column[]) => string} */
function formatSection(id, title, list, columns) {
  const headings = [{ title: 'Name' }, ...columns].map(
    (/** @type {Column} */ { title: heading, getNumber }) =>
      `<th scope="col"${getNumber ? '' : ' class="text"'}>${heading}`,
  );
  return `<h2 id="${id}">${title}</h2>
<div class="scroll" role="group" aria-labelledby="${id}" tabindex="0"><table>
<thead><tr>${headings.join('')}
<tbody>${list.map((device) => formatRow(device, columns)).join('\n')}
</table></div>`;
}

export async function buildGpusPage() {
  const [products, targets] = [devices(), architectures()];
  return formatPage({
    title: 'GPUs and their limits',
    description: 'SM counts, registers and shared memory of NVIDIA, AMD and Intel GPUs.',
    styles: ['gpus'],
    head: '',
    body: `<body>${formatHeader('gpus')}
<main><h1>GPUs and their limits</h1>
<p>These are the <a href="#products">${formatNumber(products.length)} products</a> and
<a href="#architectures">${formatNumber(targets.length)} architectures</a> that the calculator knows. A name opens it there.
An SM is a CU on AMD, a WGP on RDNA and an Xe-core on Intel. A product takes its other limits, and their sources, from its
architecture. An empty cell is unknown, or does not apply.</p>
<p id="search" hidden><label>Filter <input type="search" placeholder="4090, gfx942, intel…"></label> <span role="status"></span></p>
${formatSection('products', 'Products', products, PRODUCT_COLUMNS)}
${formatSection('architectures', 'Architectures', targets, ARCHITECTURE_COLUMNS)}
</main>${FOOTER}${await buildInlineScript('gpus.js')}`,
  });
}
