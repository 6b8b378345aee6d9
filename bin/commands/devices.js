// gpu-occupancy devices
import { architectures, devices, getDevice } from '../../web/lib/devices.js';
import { getVendorTerms } from '../../web/lib/messages/terms.js';
import { formatCsv } from '../../web/util/csv.js';
import { formatNumber } from '../../web/util/format.js';
import { EXIT_CODES } from '../exit.js';
import { parseLayout, writeDocument } from '../output/document.js';
import { formatJson } from '../output/streams.js';

/** @import { Device } from '../../web/lib/index.js' */
/** @import { Request } from '../flags.js' */

/** @typedef {{ title: string, numeric?: boolean, getValue: (device: Device) => string | number | null }} DeviceColumn */

/** @type {(bytes: number | null, power: number) => number | null} */
const toBinaryUnits = (bytes, power) => bytes && Math.round((10 * bytes) / 1024 ** power) / 10;

/** @type {DeviceColumn[]} */
const PRODUCT_COLUMNS = [
  { title: 'Arch', getValue: (device) => device.arch },
  { title: 'SMs', numeric: true, getValue: (device) => device.multiProcessorCount },
  {
    title: 'GiB',
    numeric: true,
    getValue: (device) => toBinaryUnits(device.globalMemCapacityBytes, 3),
  },
  {
    title: 'Name',
    getValue: ({ name, provisional }) => (provisional ? `${name} [provisional]` : name),
  },
];

/** @type {DeviceColumn[]} */
const ARCHITECTURE_COLUMNS = [
  { title: 'Arch', getValue: (device) => device.arch },
  { title: 'Vendor', getValue: (device) => getVendorTerms(device).vendor },
  { title: 'Family', getValue: ({ family }) => family.replace(/ \(.*/, '') },
  { title: 'Warps/SM', numeric: true, getValue: (device) => device.maxWarpsPerSm },
  {
    title: 'Shared KiB',
    numeric: true,
    getValue: (device) => toBinaryUnits(device.sharedMemPerSmBytes, 1),
  },
  { title: 'Limits', getValue: ({ status }) => (status === 'established' ? '' : status) },
];

/** @type {(all: Device[], query: string) => Device[]} */
function filterDevices(all, query) {
  const terms = query.toLowerCase().split(/\s+/);
  const matches = all.filter(({ name, vendor, arch, family }) => {
    const description = `${name} ${vendor} ${arch} ${family}`.toLowerCase();
    return terms.every((term) => description.includes(term));
  });
  if (matches.length) return matches;
  // The core knows aliases, and suggests a name if it finds none.
  const device = getDevice(query);
  const candidates = all.filter(({ name }) => device.candidates?.includes(name));
  return candidates.length ? candidates : [device];
}

/** @param {string | number | null} value */
const formatCell = (value) => (typeof value === 'number' ? formatNumber(value) : (value ?? '?'));

/** @param {Request} request */
export async function run({ positionals, flags }) {
  const layout = parseLayout(flags);
  const listsArchitectures = flags.has('architectures');
  const rows = filterDevices(
    listsArchitectures ? architectures() : devices(),
    positionals.join(' '),
  );
  const columns = (listsArchitectures ? ARCHITECTURE_COLUMNS : PRODUCT_COLUMNS).map((column) => ({
    ...column,
    text: (/** @type {Device} */ device) => formatCell(column.getValue(device)),
  }));
  const values = rows.map((device) => columns.map(({ getValue }) => getValue(device)));
  const document = {
    getBlocks: () => [{ columns, rows, isVerbatim: true }],
    getJson: () => [formatJson(rows)],
    getCsv: () => [formatCsv([columns.map(({ title }) => title), ...values])],
  };
  await writeDocument(document, layout);
  return EXIT_CODES.ok;
}
